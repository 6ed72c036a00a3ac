#include "cli/plugins/plugins.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <stdexcept>

#include "cli/plugins/program_section.hpp"
#include "launcher/processes/core_process.hpp"

namespace tilecast::cli {
namespace {

namespace fs = std::filesystem;

std::string for_shell(const std::string& word) {
  const auto is_plain = [](unsigned char each) {
    return std::isalnum(each) != 0 ||
           std::string_view("_-+=.,:/").find(static_cast<char>(each)) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char each : word) quoted += each == '\'' ? "'\\''" : std::string(1, each);
  return quoted + '\'';
}

std::string existing_file(const std::string& path) {
  std::error_code error;
  const fs::path file = fs::canonical(path, error);
  if (error) {
    const std::string place = path.starts_with('/') ? "" : " in " + fs::current_path().string();
    throw UsageError("cannot find the plug-in '" + path + "'" + place + ": " + error.message());
  }
  if (!fs::is_regular_file(file)) throw UsageError("the plug-in '" + path + "' is no file");
  return file.string();
}

}  // namespace

NamedChip named_chip(const std::string& chip, const std::vector<std::string>& settings) {
  NamedChip named{"--chip " + for_shell(chip), emulator::load_chip(chip, settings)};
  for (const std::string& setting : settings) named.options += " --set " + for_shell(setting);
  return named;
}

void Plugins::declare(CommandLine& line) {
  line.option(
      "--plugin", "FILE.so", "Add the algorithms of this shared library.",
      [this](const std::string& path) { load(path); }, Occurs::any_number);
}

void Plugins::load(const std::string& path) {
  const std::string file = existing_file(path);
  if (std::ranges::count(paths_, file) != 0) return;
  const std::size_t known = algorithms_->adapters().size();
  const CrashGuard guard(file);
  algorithms_->add_plugin(file);
  paths_.push_back(file);
  options_ += " --plugin " + for_shell(path);
  std::size_t index = 0;
  for (const collectives::plugins::Adapter& adapter : algorithms_->adapters()) {
    if (index++ < known) continue;
    for (std::size_t op = 0; op < collectives::op_count; ++op) {
      if ((adapter.algorithm().serves & collectives::ops(op)) == 0) continue;
      loaded_.emplace_back(static_cast<collectives::Op>(op),
                           collectives::Choice{&adapter.algorithm()});
    }
  }
}

void Plugins::add_names_from(std::span<const std::string> command) {
  for (const std::string& word : command) {
    std::string section;
    try {
      const std::string file = launcher::find_program(word);
      // A shared library among the arguments is not what runs.
      if (!file.ends_with(".so")) section = section_in_file(file);
    } catch (const std::invalid_argument&) {
      continue;
    }
    if (!section.empty()) return algorithms_->add_names(section, word);
  }
}

void Plugins::check(const std::string& chip, const std::vector<std::string>& settings, int cores,
                    const std::vector<std::string>& specs) const {
  if (loaded_.empty()) return;
  Cases cases{.chips = {chip.empty() ? named_chip("mesh", {}) : named_chip(chip, settings)},
              .cores = {2, 3, 4, 5, 6, 7, 8},
              .quick = true,
              .plugin_options = options_};
  if (cores > 8) {
    cases.cores.push_back(static_cast<std::uint64_t>(std::min(cores, most_checked_cores)));
  }
  const auto verify = [&](collectives::Op op, const collectives::Choice& choice) {
    const Verdict verdict = verify_cases(op, choice, cases);
    if (!verdict.fault.empty()) throw std::runtime_error(verdict.fault);
  };
  for (const auto& [op, open] : loaded_) {
    verify(op, open);
    const std::string prefix = std::string(op_name(op)) + '=';
    for (const std::string& spec : specs) {
      base::Text unused;
      const auto named = parse_spec(op, spec.substr(spec.starts_with(prefix) ? prefix.size() : 0),
                                    unused, registry());
      if (named && named->algorithm == open.algorithm && *named != open) verify(op, *named);
    }
  }
}

std::unique_ptr<CrashGuard> Plugins::guard() const {
  return paths_.empty() ? nullptr : std::make_unique<CrashGuard>();
}

}  // namespace tilecast::cli
