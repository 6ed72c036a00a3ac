// The stored formats as JSON. It is the one file here that compiles the JSON library.
#include <boost/algorithm/string/replace.hpp>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <type_traits>

#include "bench/results/results.hpp"
#include "bench/results/statistics.hpp"

namespace tilecast::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::int64_t most_routers = 1 << 20;

[[noreturn]] void refuse(const char* field, const char* expected) {
  throw std::invalid_argument(std::string("\"") + field + "\" must be " + expected);
}

/// A field that is absent leaves its target alone.
template <class T>
void read(const Json& object, const char* name, T& target) {
  if (!object.contains(name)) return;
  const Json& value = object[name];
  if constexpr (std::is_same_v<T, bool>) {
    if (!value.is_boolean()) refuse(name, "true or false");
  } else if constexpr (std::is_integral_v<T>) {
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() > std::numeric_limits<T>::max()) {
      refuse(name, "a whole number that is neither negative nor huge");
    }
  } else if constexpr (std::is_floating_point_v<T>) {
    if (!value.is_number() || value.get<double>() < 0 || value.get<double>() > 1e20) {
      refuse(name, "a number from 0 to 1e20");
    }
  } else if (!value.is_string()) {
    refuse(name, "text");
  }
  value.get_to(target);
}

template <class T>
void read(const Json& object, const char* name, std::optional<T>& target) {
  if (object.contains(name)) read(object, name, target.emplace());
}

void read(const Json& object, const char* name, Overrides& target) {
  if (!object.contains(name)) return;
  const Json& settings = object[name];
  if (!settings.is_object()) refuse(name, "an object");
  for (const auto& item : settings.items()) read(settings, item.key().c_str(), target[item.key()]);
}

void require(const Json& object, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (!object.contains(name)) refuse(name, "present");
  }
}

const Json& list_in(const Json& object, const char* name) {
  require(object, {name});
  if (!object[name].is_array()) refuse(name, "a list");
  return object[name];
}

Json parse_document(std::string_view text) {
  // The library copies nested values by recursion, so a deep file could overflow the stack.
  const auto shallow = [](int depth, Json::parse_event_t, Json&) {
    if (depth > 16) throw std::invalid_argument("it is nested too deeply");
    return true;
  };
  Json document = Json::parse(text, shallow, /*allow_exceptions=*/false);
  if (document.is_discarded()) throw std::invalid_argument("it is not JSON, or it is cut short");
  return document;
}

void require_format(const Json& document, int known_format) {
  int format = 0;
  require(document, {"format"});
  read(document, "format", format);
  if (format != known_format) {
    throw std::invalid_argument("it has format " + std::to_string(format) +
                                ", and this release reads format " + std::to_string(known_format));
  }
}

/// Fields that do not apply are left out.
Json row_object(const Row& row) {
  Json object = Json::object();
  for_each_field(row, [&](const char* name, const auto& value) {
    if constexpr (requires { value.has_value(); }) {
      if (value) object[name] = *value;
    } else if constexpr (requires { value.empty(); }) {
      if (!value.empty()) object[name] = value;
    } else {
      object[name] = value;
    }
  });
  return object;
}

template <class Thing>
void read_coordinates(const Json& object, const Statistics& run, Thing& thing) {
  require(object, {"x", "y"});
  read(object, "x", thing.x);
  read(object, "y", thing.y);
  if (thing.x >= run.columns || thing.y >= run.rows) refuse("x", "on the grid, and so must y");
}

std::vector<Statistics::Load> read_loads(const Json& list, const Statistics& run) {
  std::vector<Statistics::Load> loads;
  for (const Json& object : list) {
    Statistics::Load& load = loads.emplace_back();
    read_coordinates(object, run, load);
    read(object, "direction", load.direction);
    read(object, "bytes", load.bytes);
    read(object, "busy_us", load.busy_us);
    read(object, "queued_us", load.queued_us);
  }
  return loads;
}

}  // namespace

std::string to_json(const Results& results) {
  const Host& host = results.machine;
  Json rows = Json::array();
  for (const Row& row : results.rows) rows.push_back(row_object(row));
  const Json document = {
      {"format", Results::format},
      {"version", results.version},
      {"machine", {{"cpu", host.cpu}, {"cpus", host.cpus}, {"system", host.system}}},
      {"results", rows},
  };
  std::string text = document.dump(-1, ' ', false, Json::error_handler_t::replace);
  // One row on each line, for diff and grep. Quotes in a string are escaped, so none has this mark.
  boost::replace_all(text, R"({"op":)", "\n{\"op\":");
  return text.insert(text.rfind(']'), "\n") + '\n';
}

Results parse_results(std::string_view json, const std::string& source) try {
  const Json document = parse_document(json);
  require_format(document, Results::format);
  Results results;
  read(document, "version", results.version);
  if (document.contains("machine")) {
    read(document["machine"], "cpu", results.machine.cpu);
    read(document["machine"], "cpus", results.machine.cpus);
    read(document["machine"], "system", results.machine.system);
  }
  for (const Json& object : list_in(document, "results")) {
    require(object, {"op", "algorithm", "cores", "bytes", "time_us"});
    for_each_field(results.rows.emplace_back(),
                   [&](const char* name, auto& value) { read(object, name, value); });
  }
  return results;
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument("cannot read '" + source + "' as results: " + error.what());
}

Statistics parse_statistics(std::string_view json, const std::string& source) try {
  const Json document = parse_document(json);
  require_format(document, Statistics::format);
  Statistics run;
  require(document, {"time_us"});
  read(document, "time_us", run.time_us);
  read(document, "cycles", run.cycles);
  if (!run.cycles) return run;

  require(document, {"chip", "columns", "rows"});
  read(document, "chip", run.chip);
  read(document, "columns", run.columns);
  read(document, "rows", run.rows);
  if (std::int64_t{run.columns} * run.rows > most_routers || run.columns == 0 || run.rows == 0) {
    refuse("columns", "such that the grid has from 1 to 1048576 routers");
  }
  for (const Json& object : list_in(document, "cores")) {
    Statistics::Core& core = run.cores.emplace_back();
    read_coordinates(object, run, core);
    for (std::size_t index = 0; index < core.split.size(); ++index) {
      read(object, (std::string(Statistics::activities[index]) + "_us").c_str(), core.split[index]);
    }
  }
  run.links = read_loads(list_in(document, "links"), run);
  run.controllers = read_loads(list_in(document, "controllers"), run);
  return run;
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument("cannot read '" + source + "' as statistics: " + error.what());
}

bool holds_statistics(std::string_view json) try {
  const Json document = parse_document(json);
  return document.contains("time_us") && !document.contains("results");
} catch (const std::invalid_argument&) {
  return false;
}

}  // namespace tilecast::bench
