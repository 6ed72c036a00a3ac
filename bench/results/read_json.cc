// Reads results, statistics and profiles. A syntax error is refused with its line, and a bad value
// with its row.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <type_traits>

#include "bench/results/file_kind.hpp"
#include "bench/results/printed_figure.hpp"
#include "bench/results/profile.hpp"
#include "bench/results/results.hpp"
#include "bench/results/statistics.hpp"

namespace tilecast::bench {
namespace {

// With `ordered_json`, or with a callback for the parser, the library takes quadratic time.
using Json = nlohmann::json;

constexpr int most_routers = 1 << 20;

/// A pass over a text that stores nothing, so that a huge file of the wrong kind costs little.
class Prescan final : public nlohmann::json_sax<Json> {
 public:
  enum class Extent : std::uint8_t { whole, up_to_results };

  Prescan(std::string_view text, Extent extent) : text_(text), extent_(extent) {
    Json::sax_parse(text, this);
  }

  /// Empty if the text is JSON that may be one of our files.
  [[nodiscard]] const std::string& fault() const { return fault_; }
  [[nodiscard]] FileKind kind() const {
    if (has_results_ || !has_statistics_) return FileKind::results;
    return has_profile_ ? FileKind::profile : FileKind::statistics;
  }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return descend(); }
  bool end_object() override { return ascend(); }
  bool start_array(std::size_t /*size*/) override {
    return depth_ == 0 ? stop(R"(it is a list, and not an object with a "format")") : descend();
  }
  bool end_array() override { return ascend(); }

  bool key(string_t& name) override {
    if (depth_ != 1) return true;
    if (name == "traceEvents") {
      return stop("it is a trace, for Perfetto; a run's statistics come from --stats");
    }
    has_results_ |= name == "results";
    has_profile_ |= name == "elapsed_us" || name == "sites";
    has_statistics_ |= name == "time_us" || name == "chip" || name == "cores";
    return extent_ == Extent::whole || !has_results_;
  }

  /// `position` counts the bytes up to the wrong one, and the end of the text as one more.
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view before = text_.substr(0, std::min(position, text_.size()) - 1);
    const auto line = std::count(before.begin(), before.end(), '\n') + 1;
    if (position > text_.size()) return stop(fmt::format("it is cut short at line {}", line));
    // The library's message is "[id] place - cause; last read: 'token'", or "[id] cause 'token'".
    std::string_view cause = error.what();
    cause = cause.substr(0, std::min(cause.find("; last read"), cause.find(" parsing '")));
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find(' ') + 1);
    return stop(fmt::format("line {}, column {} is not JSON: {}, near '{}'", line,
                            before.size() - before.rfind('\n'), cause, excerpt(before.size())));
  }

 private:
  /// Some of the line round a byte, safe for a terminal.
  [[nodiscard]] std::string excerpt(std::size_t at) const {
    constexpr std::size_t reach = 12;
    const std::size_t first =
        std::max(text_.substr(0, at).rfind('\n') + 1, at - std::min(at, reach));
    std::string text(
        text_.substr(first, std::min(text_.find_first_of("\r\n", at), at + reach) - first));
    std::replace_if(
        text.begin(), text.end(), [](char byte) { return byte < ' ' || byte > '~'; }, '?');
    return text;
  }

  bool descend() { return ++depth_ <= 16 || stop("it is nested too deeply"); }
  bool ascend() {
    --depth_;
    return true;
  }
  bool stop(std::string fault) {
    fault_ = std::move(fault);
    return false;
  }

  std::string_view text_;
  Extent extent_;
  int depth_ = 0;
  bool has_results_ = false;
  bool has_statistics_ = false;
  bool has_profile_ = false;
  std::string fault_;
};

Json parse_document(std::string_view text) {
  if (text.empty()) throw std::invalid_argument("it is empty");
  // The library would take a zero byte for the end of the text.
  if (text.find('\0') != std::string_view::npos) {
    throw std::invalid_argument("it is UTF-16 or binary, and must be UTF-8 text");
  }
  if (text.starts_with("op,")) {
    throw std::invalid_argument("it is CSV; 'tilecast bench --output' saves JSON");
  }
  const Prescan prescan(text, Prescan::Extent::whole);
  if (!prescan.fault().empty()) throw std::invalid_argument(prescan.fault());
  return Json::parse(text);
}

/// Quoted and escaped, and cut short.
std::string spell(const Json& value) {
  if (value.is_structured()) return value.is_array() ? "a list" : "an object";
  constexpr std::size_t longest = 40;
  const std::string text = value.dump(-1, ' ', /*ensure_ascii=*/true);
  return text.size() > longest ? text.substr(0, longest) + "..." : text;
}

[[noreturn]] void refuse(const std::string& name, std::string_view expected, const Json& value) {
  throw std::invalid_argument(
      fmt::format("{} must be {}, not {}", spell(name), expected, spell(value)));
}

/// Null if it is absent. Tools that rewrite tables put a JSON null there.
const Json* find(const Json& object, const char* name) {
  const auto field = object.find(name);
  return field == object.end() || field->is_null() ? nullptr : &*field;
}

void require(const Json& object, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (find(object, name) == nullptr) throw std::invalid_argument(spell(name) + " is missing");
  }
}

/// Such tools also write 48 as 48.0.
std::uint64_t whole_number(const Json& value, const char* name, std::uint64_t least,
                           std::uint64_t most) {
  const double real = value.is_number_float() ? value.get<double>() : -1;
  if (value.is_number_unsigned() || (real >= 0 && real <= 0x1p53 && real == std::floor(real))) {
    const auto number = value.get<std::uint64_t>();
    if (number >= least && number <= most) return number;
  }
  refuse(name, fmt::format("a whole number from {} to {}", least, most), value);
}

template <class T>
void convert(const Json& value, const char* name, T& target) {
  if constexpr (std::is_same_v<T, bool>) {
    if (!value.is_boolean()) refuse(name, "true or false", value);
  } else if constexpr (std::is_integral_v<T>) {
    whole_number(value, name, 0, std::numeric_limits<T>::max());
  } else if constexpr (std::is_floating_point_v<T>) {
    if (!value.is_number() || value.get<double>() < 0 || value.get<double>() > 1e20) {
      refuse(name, "a number from 0 to 1e20", value);
    }
  } else if (!value.is_string()) {
    refuse(name, "text", value);
  }
  value.get_to(target);
}

template <class T>
void convert(const Json& value, const char* name, std::optional<T>& target) {
  convert(value, name, target.emplace());
}

void convert(const Json& value, const char* name, Overrides& target) {
  if (!value.is_object()) refuse(name, "an object", value);
  for (const auto& item : value.items()) {
    if (!item.value().is_null()) convert(item.value(), item.key().c_str(), target[item.key()]);
  }
}

void convert(const Json& value, const char* name, Amounts& target) {
  if (!value.is_object()) refuse(name, "an object", value);
  const bool times = std::string_view(name).ends_with("_us");
  for (const auto& item : value.items()) {
    if (item.value().is_null()) continue;
    if (times) {
      convert(item.value(), item.key().c_str(), target[item.key()]);
    } else if (item.value().is_number() && std::abs(item.value().get<double>()) <= largest_figure) {
      item.value().get_to(target[item.key()]);
    } else {
      refuse(item.key(), "a number from -1e100 to 1e100", item.value());
    }
  }
}

/// A field that is absent leaves its target alone.
template <class T>
void read(const Json& object, const char* name, T& target) {
  if (const Json* value = find(object, name)) convert(*value, name, target);
}

int read_within(const Json& object, const char* name, int least, int most) {
  require(object, {name});
  return static_cast<int>(whole_number(object[name], name, static_cast<std::uint64_t>(least),
                                       static_cast<std::uint64_t>(most)));
}

/// What `read_row` makes of each object in the list `name`. A refusal gets the row, counted from 1.
template <class ReadRow>
auto read_rows(const Json& document, const char* name, ReadRow read_row) {
  require(document, {name});
  const Json& list = document[name];
  if (!list.is_array()) refuse(name, "a list", list);
  std::vector<decltype(read_row(list))> rows;
  try {
    for (const Json& row : list) {
      if (!row.is_object()) throw std::invalid_argument("it must be an object, not " + spell(row));
      rows.push_back(read_row(row));
    }
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(
        fmt::format("row {} of {}: {}", rows.size() + 1, spell(name), error.what()));
  }
  return rows;
}

void require_format(const Json& document, int known_format) {
  if (find(document, "format") == nullptr) {
    throw std::invalid_argument(
        R"(it has no "format", so it is not from 'tilecast bench' or 'tilecast run --stats')");
  }
  int format = 0;
  read(document, "format", format);
  if (format != known_format) {
    throw std::invalid_argument("it has format " + std::to_string(format) +
                                ", and this release reads format " + std::to_string(known_format));
  }
}

Row read_result(const Json& object) {
  require(object, {"op", "algorithm", "cores", "bytes", "time_us"});
  read_within(object, "cores", 1, std::numeric_limits<int>::max());
  Row row;
  for_each_field(row, [&](const char* name, auto& value) { read(object, name, value); });
  return row;
}

/// A core or a load, with only its place read.
template <class Thing>
Thing read_place(const Json& object, const Statistics& run) {
  Thing thing;
  thing.x = read_within(object, "x", 0, run.columns - 1);
  thing.y = read_within(object, "y", 0, run.rows - 1);
  return thing;
}

Statistics::Core read_core(const Json& object, const Statistics& run) {
  auto core = read_place<Statistics::Core>(object, run);
  for (std::size_t index = 0; index < core.split.size(); ++index) {
    read(object, (std::string(Statistics::activities[index]) + "_us").c_str(), core.split[index]);
  }
  return core;
}

Statistics::Load read_load(const Json& object, const Statistics& run) {
  auto load = read_place<Statistics::Load>(object, run);
  read(object, "bytes", load.bytes);
  read(object, "busy_us", load.busy_us);
  read(object, "queued_us", load.queued_us);
  return load;
}

Statistics::Load read_link(const Json& object, const Statistics& run) {
  Statistics::Load link = read_load(object, run);
  require(object, {"direction"});
  read(object, "direction", link.direction);
  const auto& known = Statistics::directions;
  if (std::find(known.begin(), known.end(), link.direction) == known.end()) {
    refuse("direction", "east, south, west or north", object["direction"]);
  }
  return link;
}

Amounts read_activities(const Json& object) {
  Amounts times;
  for (const std::string_view activity : Statistics::activities) {
    const std::string key = std::string(activity) + "_us";
    if (find(object, key.c_str())) read(object, key.c_str(), times[std::string(activity)]);
  }
  return times;
}

Profile::Site read_site(const Json& object) {
  require(object, {"call", "time_us"});
  Profile::Site site;
  read(object, "call", site.call);
  read(object, "file", site.file);
  read(object, "line", site.line);
  read(object, "time_us", site.time_us);
  return site;
}

Profile::Region read_region(const Json& object) {
  require(object, {"name", "self_us", "max_us"});
  Profile::Region region{{}, read_activities(object)};
  read(object, "name", region.name);
  read(object, "self_us", region.self_us);
  read(object, "max_us", region.max_us);
  return region;
}

}  // namespace

Results parse_results(std::string_view json, const std::string& source) try {
  const Json document = parse_document(json);
  require_format(document, Results::format);
  Results results;
  read(document, "version", results.version);
  if (const Json* machine = find(document, "machine")) {
    if (!machine->is_object()) refuse("machine", "an object", *machine);
    read(*machine, "cpu", results.machine.cpu);
    read(*machine, "cpus", results.machine.cpus);
    read(*machine, "system", results.machine.system);
  }
  results.rows = read_rows(document, "results", read_result);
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
  if (const Json* cores = find(document, "cores"); cores != nullptr && cores->is_array()) {
    run.core_count = static_cast<int>(cores->size());
  }
  // Only an emulated run has a grid and cycles.
  if (find(document, "cycles") == nullptr && find(document, "columns") == nullptr) return run;

  require(document, {"cycles", "chip"});
  read(document, "cycles", run.cycles);
  read(document, "chip", run.chip);
  run.columns = read_within(document, "columns", 1, most_routers);
  run.rows = read_within(document, "rows", 1, most_routers / run.columns);
  run.cores = read_rows(document, "cores", [&](const Json& row) { return read_core(row, run); });
  run.links = read_rows(document, "links", [&](const Json& row) { return read_link(row, run); });
  run.controllers =
      read_rows(document, "controllers", [&](const Json& row) { return read_load(row, run); });
  return run;
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument("cannot read '" + source + "' as statistics: " + error.what());
}

Profile parse_profile(std::string_view json, const std::string& source) try {
  const Json document = parse_document(json);
  require_format(document, Profile::format);
  require(document, {"elapsed_us"});
  Profile profile;
  read(document, "chip", profile.chip);
  if (profile.chip == "native") profile.chip.clear();
  profile.cores = read_within(document, "cores", 0, std::numeric_limits<int>::max());
  read(document, "elapsed_us", profile.elapsed_us);
  profile.activities = read_activities(document);
  profile.sites = read_rows(document, "sites", read_site);
  profile.regions = read_rows(document, "regions", read_region);
  return profile;
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument("cannot read '" + source + "' as a profile: " + error.what());
}

FileKind kind_of_file(std::string_view json) {
  return json.empty() ? FileKind::results : Prescan(json, Prescan::Extent::up_to_results).kind();
}

}  // namespace tilecast::bench
