// rccerun: starts an RCCE program with the original's flags, natively, on the emulated SCC, or
// through a remote shell on a real one.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "base/files/files.hpp"
#include "base/version/version.hpp"
#include "cli/command/command.hpp"
#include "cli/rccerun/host_file.hpp"
#include "cli/rccerun/usage.hpp"
#include "cli/run/run_command.hpp"
#include "launcher/scc/remote_job.hpp"
#include "lib/rcce/core_ids.hpp"
#include "mpb/scc/geometry.hpp"

namespace tilecast::cli {
namespace {

struct Options {
  int cores = 0;
  std::string host_file = {};
  bool emulator = false;
  std::string text_to_print = {};  ///< For --help or --version, which start no job.
  launcher::RemoteJob job = {};
};

/// The original's flags have one dash, which `CommandLine` does not take.
Options read_options(const std::vector<std::string>& words) {
  Options options;
  const std::map<std::string, Reader> readers{{"-nue", number(options.cores, 1, most_cores)},
                                              {"-np", number(options.cores, 1, most_cores)},
                                              {"-f", text(options.host_file)},
                                              {"-clock", number(options.job.gigahertz, 0.001, 100)},
                                              {"-rsh", text(options.job.shell)}};
  auto word = words.begin();
  for (; word != words.end() && word->starts_with('-'); ++word) {
    const std::string& name = *word;
    if (name == "-h" || name == "-help" || name == "--help")
      return {.text_to_print = help_text(rccerun_usage())};
    if (name == "--version")
      return {.text_to_print = "rccerun (tilecast) " + std::string(base::version) + '\n'};
    if (name == "-emulator") {
      options.emulator = true;
      continue;
    }
    if (!readers.contains(name)) {
      std::vector<std::string> known = {"-emulator", "--help", "--version"};
      for (const auto& [option, reader] : readers) known.push_back(option);
      throw UsageError("there is no option " + name + suggest(name, known, "; see --help"));
    }
    ++word;
    if (word == words.end() || word->empty()) throw UsageError(name + " needs a value");
    try {
      readers.at(name)(*word);
    } catch (const std::invalid_argument& error) {
      throw UsageError(name + ' ' + *word + ": " + error.what());
    }
  }
  options.job.command = {word, words.end()};
  if (options.cores == 0) throw UsageError("-nue is required; see --help");
  if (options.job.command.empty()) throw UsageError("no program is named; see --help");
  if (options.emulator && !options.job.shell.empty()) throw UsageError("-emulator excludes -rsh");
  const char* shell = std::getenv("RCCE_RSH");
  if (shell != nullptr && !options.emulator && options.job.shell.empty()) options.job.shell = shell;
  return options;
}

std::vector<int> core_ids(const Options& options) {
  const bool scc = options.emulator || !options.job.shell.empty();
  if (scc && options.cores > mpb::scc::max_cores) {
    throw UsageError("-nue " + std::to_string(options.cores) + ": an SCC has 48 cores");
  }
  if (!options.host_file.empty()) {
    return parse_host_file(base::read_file(options.host_file), options.host_file, options.cores,
                           (scc ? mpb::scc::max_cores : most_cores) - 1);
  }
  std::vector<int> ids(static_cast<std::size_t>(options.cores));
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

std::string tile_of(int id) {
  const mpb::Tile tile = mpb::scc::tile_of(id);
  return std::to_string(tile.x) + ',' + std::to_string(tile.y);
}

std::string join(const std::vector<int>& ids, std::string (*spell)(int), char separator) {
  std::string joined;
  for (const int id : ids) joined += spell(id) + separator;
  joined.pop_back();
  return joined;
}

int run_here(const Options& options) {
  std::vector<std::string> words{"-n", std::to_string(options.cores)};
  if (options.emulator) words.insert(words.end(), {"--chip", "scc"});
  if (!options.host_file.empty()) {
    const auto decimal = [](int id) { return std::to_string(id); };
    setenv(rcce::core_ids_variable, join(options.job.ids, decimal, ' ').c_str(), /*replace=*/1);
    if (options.emulator)
      words.insert(words.end(), {"--tiles", join(options.job.ids, tile_of, ':')});
  }
  words.insert(words.end(), options.job.command.begin(), options.job.command.end());
  CommandLine line("rccerun", "", words);
  return run_command(line);
}

int rccerun(CommandLine& line) {
  Options options = read_options(line.words());
  if (!options.text_to_print.empty()) {
    std::cout << options.text_to_print;
    return 0;
  }
  options.job.ids = core_ids(options);
  // As in the original, a bare name means the current folder first.
  std::string& program = options.job.command.front();
  if (program.find('/') == std::string::npos && access(program.c_str(), F_OK) == 0) {
    program.insert(0, "./");
  }
  if (options.job.shell.empty()) return run_here(options);
  const launcher::JobResult ended = launch_on_scc(options.job);
  if (!ended.message.empty()) std::cerr << "rccerun: " + ended.message + '\n';
  return ended.status;
}

}  // namespace
}  // namespace tilecast::cli

int main(int argc, char** argv) {
  return tilecast::cli::execute({"rccerun", "", tilecast::cli::rccerun}, "rccerun",
                                {argv + std::min(argc, 1), argv + argc});
}
