// The tilecast command: its table of subcommands, and the choice among them.
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include "base/version/version.hpp"
#include "cli/bench/bench_command.hpp"
#include "cli/calibrate/calibrate_command.hpp"
#include "cli/chips/chips_command.hpp"
#include "cli/command/command.hpp"
#include "cli/export_plans/export_command.hpp"
#include "cli/manual/manual.hpp"
#include "cli/plan/plan_command.hpp"
#include "cli/report/report_command.hpp"
#include "cli/reproduce/reproduce_command.hpp"
#include "cli/run/run_command.hpp"
#include "cli/tune/tune_command.hpp"
#include "cli/validate/validate_command.hpp"
#include "cli/verify/verify_command.hpp"

namespace tilecast::cli {
namespace {

std::vector<Command> commands() {
  return {
      // One row for each subcommand, in the order of the help.
      {"run", "Run a program on many cores, natively or on an emulated chip.", run_command},
      {"bench", "Time operations, or a program, over cores, sizes and algorithms.", bench_command},
      {"plan", "Show how a collective would run: candidates, lower bound and steps.", plan_command},
      {"tune", "Measure the best algorithms on a chip, and write them as a table.", tune_command},
      {"verify", "Check algorithms, such as a plug-in's, with symbols in place of data.",
       verify_command},
      {"export-plans", "Make the plans for a port's small configuration, as a C++ file.",
       export_plans_command},
      {"report", "Draw results and statistics as a page of charts.", report_command},
      {"reproduce", "Rerun the headline experiments of five papers.", reproduce_command},
      {"chips", "List the built-in chips, or print one as a file to edit.", chips_command},
      {"calibrate", "Fit a chip file to the timings of a port.", calibrate_command},
      {"validate", "Compare the emulator with measurements of real chips.", validate_command},
  };
}

constexpr const char* summary =
    "Message passing for many-core chips: run a program natively or on an emulated chip.";

void print_help(std::ostream& out) {
  out << summary << "\n\nUsage: tilecast COMMAND [ARG]...\n\n";
  for (const Command& command : commands()) {
    out << "  " << std::left << std::setw(14) << command.name << command.summary << '\n';
  }
  out << "\n'tilecast COMMAND --help' describes a command. 'tilecast --version' names the "
         "release.\n";
}

int help_command(CommandLine& /*line*/) {
  print_help(std::cout);
  return 0;
}

int version_command(CommandLine& /*line*/) {
  std::cout << "tilecast " << base::version << '\n';
  return 0;
}

int manual_command(CommandLine& line) {
  std::string folder;
  line.operand("FOLDER", "Where to write.", text(folder));
  line.parse();
  write_manual(summary, commands(), folder);
  return 0;
}

int dispatch(std::vector<std::string> words) {
  if (words.empty()) {
    print_help(std::cerr);
    return usage_status;
  }
  if (words.size() == 2 && words.front() == "help") words = {words.back(), "--help"};
  const std::string name = words.front();
  words.erase(words.begin());

  if (name == "--help" || name == "-h" || name == "help") {
    return execute({name, "", help_command}, "tilecast", {});
  }
  if (name == "--version") return execute({name, "", version_command}, "tilecast", {});
  if (name == write_manual_option) return execute({name, "", manual_command}, "tilecast", words);
  std::vector<std::string> known = {"--help", "--version"};
  for (const Command& command : commands()) {
    if (command.name == name) return execute(command, "tilecast " + name, std::move(words));
    known.emplace_back(command.name);
  }
  std::cerr << "tilecast: there is no command '" + name + "'" +
                   suggest(name, known, "; see --help") + '\n';
  return usage_status;
}

}  // namespace
}  // namespace tilecast::cli

int main(int argc, char** argv) {
  return tilecast::cli::dispatch({argv + std::min(argc, 1), argv + argc});
}
