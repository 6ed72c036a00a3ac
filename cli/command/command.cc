// Reads a command line with CLI11. No other file includes it, because it is slow to compile.
#include "cli/command/command.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <iostream>
#include <sstream>
#include <system_error>
#include <utility>

#include "cli/command/paragraph.hpp"

namespace tilecast::cli {
namespace {

/// Unwinds a command whose help has been printed.
struct HelpShown {};

bool repeats(Occurs occurs) {
  return occurs == Occurs::any_number || occurs == Occurs::at_least_once;
}

bool required(Occurs occurs) { return occurs == Occurs::once || occurs == Occurs::at_least_once; }

std::string help_entry(const std::string& term, const std::string& description) {
  return paragraph(term, description, /*indent=*/26);
}

/// Removes the "--" that ends the options, and refuses an unknown option before it.
void drop_separator(std::vector<std::string>& words, bool only_first_word) {
  const auto end = only_first_word && !words.empty() ? words.begin() + 1 : words.end();
  const auto dashed = std::find_if(words.begin(), end, [](const std::string& word) {
    return word.size() > 1 && word.front() == '-';
  });
  if (dashed == end) return;
  if (*dashed != "--") throw UsageError("there is no option " + *dashed + "; see --help");
  words.erase(dashed);
}

/// A file that is opened later must not pass for stdin, stdout or stderr. Writes still fail.
void fill_closed_standard_descriptors() {
  for (int descriptor = 0; descriptor <= STDERR_FILENO; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

void flush_output() {
  errno = 0;
  if (std::cout.flush() && std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  throw std::system_error(errno != 0 ? errno : EIO, std::generic_category(),
                          "cannot write to standard output");
}

}  // namespace

CommandLine::CommandLine(std::string name, std::string summary, std::vector<std::string> words)
    : name_(std::move(name)), summary_(std::move(summary)), words_(std::move(words)) {}

void CommandLine::flag(std::string names, std::string help, bool& target) {
  option(std::move(names), "", std::move(help),
         [&target](const std::string& /*value*/) { target = true; });
}

void CommandLine::option(std::string names, std::string value, std::string help, Reader reader,
                         Occurs occurs) {
  options_.push_back(
      {std::move(names), std::move(value), std::move(help), std::move(reader), occurs});
}

void CommandLine::operand(std::string name, std::string help, Reader reader, Occurs occurs) {
  operands_.push_back({std::move(name), "", std::move(help), std::move(reader), occurs});
}

void CommandLine::program(std::string help, std::vector<std::string>& target) {
  runs_program_ = true;
  operand("PROGRAM", std::move(help), append(target));
  operand("ARG", "Its arguments, which arrive as typed.", append(target), Occurs::any_number);
}

void CommandLine::epilogue(std::string text) { epilogue_ = std::move(text); }

void CommandLine::parse() {
  CLI::App app;
  // Operands bypass CLI11, which would split a word in brackets at its commas.
  app.allow_extras()->prefix_command(runs_program_);
  std::vector<const CLI::Option*> found;
  for (const Parameter& option : options_) {
    found.push_back(option.value.empty() ? app.add_flag(option.names)->disable_flag_override()
                                         : app.add_option(option.names)->take_all());
  }
  try {
    app.parse(std::vector<std::string>(words_.rbegin(), words_.rend()));
  } catch (const CLI::CallForHelp&) {
    std::cout << help();
    flush_output();
    throw HelpShown{};
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string_view message = error.what();
    if (!message.ends_with("missing")) throw UsageError(error.what());
    throw UsageError(std::string(message.substr(0, message.find(':'))) + " needs a value");
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  std::vector<std::string> rest = app.remaining();
  drop_separator(rest, runs_program_);
  for (std::size_t i = 0; i < options_.size(); ++i) options_[i].read(found[i]->results());
  read_operands(std::move(rest));
}

void CommandLine::Parameter::read(std::span<const std::string> values) const {
  const std::string name = names.substr(0, names.find(','));
  if (values.empty() && required(occurs)) throw UsageError(name + " is missing; see --help");
  if (values.size() > 1 && !repeats(occurs)) throw UsageError(name + " is given more than once");
  for (const std::string& typed : values) {
    try {
      reader(typed);
    } catch (const std::exception& error) {
      throw UsageError(
          (std::ostringstream() << name << " '" << typed << "': " << error.what()).str());
    }
  }
}

void CommandLine::read_operands(std::vector<std::string> words) const {
  std::span<const std::string> rest = words;
  for (const Parameter& operand : operands_) {
    const std::size_t count = repeats(operand.occurs) || rest.empty() ? rest.size() : 1;
    operand.read(rest.first(count));
    rest = rest.subspan(count);
  }
  if (!rest.empty()) throw UsageError("unexpected '" + rest.front() + "'; see --help");
}

std::string CommandLine::help() const {
  std::string usage = "Usage: " + name_ + (options_.empty() ? "" : " [OPTION]...");
  std::string entries;
  for (const Parameter& operand : operands_) {
    usage += required(operand.occurs) ? ' ' + operand.names : " [" + operand.names + ']';
    if (repeats(operand.occurs)) usage += "...";
    entries += help_entry(operand.names, operand.help);
  }
  for (const Parameter& option : options_) {
    std::string term = option.names;
    if (const std::size_t comma = term.find(','); comma != std::string::npos) {
      term.insert(comma + 1, " ");
    }
    if (!option.value.empty()) term += ' ' + option.value;
    entries += help_entry(term, option.help + (repeats(option.occurs) ? " May be repeated." : ""));
  }
  entries += help_entry("-h, --help", "Show this help.");
  return summary_ + "\n\n" + usage + "\n\n" + entries + (epilogue_.empty() ? "" : '\n' + epilogue_);
}

int execute(const Command& command, const std::string& name, std::vector<std::string> words) {
  const auto report = [&name](const std::exception& error, int status) {
    std::cerr << name + ": " + error.what() + '\n';
    return status;
  };
  fill_closed_standard_descriptors();
  try {
    CommandLine line(name, std::string(command.summary), std::move(words));
    const int status = command.action(line);
    flush_output();
    return status;
  } catch (const HelpShown&) {
    return 0;
  } catch (const std::invalid_argument& error) {
    return report(error, usage_status);
  } catch (const std::exception& error) {
    return report(error, 1);
  }
}

}  // namespace tilecast::cli
