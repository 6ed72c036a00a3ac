// Results as JSON.
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "bench/results/results.hpp"

namespace tilecast::bench {
namespace {

using Json = nlohmann::ordered_json;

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

}  // namespace tilecast::bench
