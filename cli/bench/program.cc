#include "cli/bench/program.hpp"

#include <algorithm>
#include <filesystem>

#include "bench/results/marks.hpp"
#include "bench/results/wording.hpp"
#include "launcher/processes/core_process.hpp"

namespace tilecast::cli {
namespace {

bool names_output(const PassedOption& option) {
  return option.name == "--stats" || option.name == "--profile" || option.name == "--trace";
}

bool only_observes(const PassedOption& option) {
  return names_output(option) || option.name.starts_with("--trace") ||
         option.name.starts_with("--profile") || option.name == "--timeout" ||
         option.name == "--tag-output";
}

std::string filled(const std::string& word, const bench::Point& point) {
  return bench::fill_marks(word, {.cores = static_cast<std::uint64_t>(point.cores),
                                  .size = point.bytes,
                                  .chip = chip_name_of(bench::Row{point})});
}

/// The parts of OP=SPEC+OP=SPEC.
std::vector<std::string> algorithm_choices(const std::string& all) {
  std::vector<std::string> choices;
  for (std::size_t begin = 0; all != "auto" && begin <= all.size();) {
    begin += choices.emplace_back(all.substr(begin, all.find('+', begin) - begin)).size() + 1;
  }
  return choices;
}

}  // namespace

bool Program::has_option(const std::string& name) const {
  return std::any_of(options.begin(), options.end(),
                     [&](const PassedOption& option) { return option.name == name; });
}

std::string Program::options_that_change_time() const {
  std::vector<std::string> words;
  for (const PassedOption& option : options) {
    if (only_observes(option)) continue;
    words.push_back(option.name);
    if (option.value) words.push_back(*option.value);
  }
  return bench::join(words, " ");
}

std::vector<std::string> Program::words_for(const bench::Point& point, std::uint64_t seed) const {
  std::vector<std::string> words;
  const auto pass = [&](const std::string& option, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {option, value});
  };
  pass("--cores", std::to_string(point.cores));
  pass("--progress", point.progress);
  pass("--chip", point.chip);
  pass("--tiles", point.tiles);
  pass("--noise", point.noise);
  if (seeded || !point.noise.empty()) pass("--seed", std::to_string(seed));
  for (const std::string& setting : bench::assignments(point.settings)) pass("--set", setting);
  for (const std::string& choice : algorithm_choices(point.algorithm)) {
    words.insert(words.end(), {"--algo", choice});
  }
  for (const PassedOption& option : options) {
    if (option.name == "--stats" || option.name == "--profile" || option.name == profile_table)
      continue;
    words.push_back(option.name);
    if (option.value) words.push_back(filled(*option.value, point));
  }
  words.emplace_back("--");
  for (const std::string& word : command) words.push_back(filled(word, point));
  return words;
}

std::string Program::file_for(const bench::Point& point, const std::string& option) const {
  for (const PassedOption& given : options) {
    if (given.name == option) return filled(given.value.value(), point);
  }
  return "";
}

std::vector<std::string> Program::outputs_for(const bench::Point& point) const {
  std::vector<std::string> files;
  for (const PassedOption& option : options) {
    if (names_output(option)) files.push_back(filled(option.value.value(), point));
  }
  return files;
}

std::vector<std::string> Program::inputs_for(const bench::Point& point) const {
  std::vector<std::string> files = {launcher::find_program(filled(command.front(), point))};
  for (const PassedOption& option : options) {
    if (!option.value || only_observes(option)) continue;
    const std::string file = filled(*option.value, point);
    if (std::error_code absent; std::filesystem::is_regular_file(file, absent)) {
      files.push_back(file);
    }
  }
  return files;
}

}  // namespace tilecast::cli
