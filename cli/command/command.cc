// Reads a command line with CLI11. No other file includes it, because it is slow to compile.
#include "cli/command/command.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <iostream>
#include <sstream>
#include <system_error>
#include <utility>

namespace tilecast::cli {
namespace {

/// Unwinds a command whose help has been printed.
struct HelpShown {};
/// Unwinds a command that was only to parse its line.
struct Parsed {};

bool repeats(Occurs occurs) {
  return occurs == Occurs::any_number || occurs == Occurs::at_least_once;
}

bool required(Occurs occurs) { return occurs == Occurs::once || occurs == Occurs::at_least_once; }

bool is_option(const std::string& word) { return word.size() > 1 && word.front() == '-'; }

/// CLI11 wants two dashes before a name of several letters, such as -np.
std::string parser_name(const std::string& name) {
  return name.size() > 2 && name[1] != '-' ? '-' + name : name;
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

void CommandLine::pass_on(Action other, const std::string& prefix,
                          std::vector<PassedOption>& target) {
  CommandLine theirs("", "", {"PROGRAM"});
  theirs.parse_for(other);
  for (const Parameter& their : theirs.options_) {
    const std::string name = their.spellings().back();
    if (find_option(name) != nullptr) continue;
    const auto keep = [&target, name, is_flag = their.value.empty()](const std::string& value) {
      target.push_back({name, is_flag ? std::nullopt : std::optional(value)});
    };
    option(their.names, their.value, prefix + their.help, keep, their.occurs);
  }
}

void CommandLine::parse_for(Action action) {
  only_parses_ = true;
  try {
    action(*this);
  } catch (const Parsed&) {
    only_parses_ = false;
  }
}

Usage CommandLine::usage_of(const Command& command, const std::string& name) {
  Usage usage;
  CommandLine line(name, std::string(command.summary), {});
  line.described_ = &usage;
  line.parse_for(command.action);
  return usage;
}

void CommandLine::operand_choices(std::vector<std::string> choices) {
  operands_.back().choices = std::move(choices);
}

void CommandLine::epilogue(std::string text) { epilogue_ = std::move(text); }

void CommandLine::parse() {
  if (described_ != nullptr) {
    *described_ = usage(/*with_choices=*/true);
    throw Parsed{};
  }
  CLI::App app;
  // Operands bypass CLI11, which would split a word in brackets at its commas.
  app.allow_extras()->prefix_command(runs_program_);
  std::vector<const CLI::Option*> found;
  for (const Parameter& option : options_) {
    std::string names;
    for (const std::string& name : option.spellings()) {
      names += (names.empty() ? "" : ",") + parser_name(name);
    }
    found.push_back(option.value.empty() ? app.add_flag(names)->disable_flag_override()
                                         : app.add_option(names)->take_all());
  }
  const std::vector<std::string> words = words_for_parser();
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    std::cout << help_text(usage(/*with_choices=*/false));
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
  drop_separator(rest);
  for (std::size_t i = 0; i < options_.size(); ++i) read_option(options_[i], found[i]->results());
  read_operands(std::move(rest));
  if (only_parses_) throw Parsed{};
}

const CommandLine::Parameter* CommandLine::find_option(const std::string& name) const {
  for (const Parameter& option : options_) {
    const std::vector<std::string> names = option.spellings();
    if (std::find(names.begin(), names.end(), name) != names.end()) return &option;
  }
  return nullptr;
}

void CommandLine::refuse_option(const std::string& word) const {
  std::vector<std::string> known;
  for (const Parameter& option : options_) {
    for (const std::string& name : option.spellings()) known.push_back(name);
  }
  known.emplace_back("--help");
  throw UsageError("there is no option " + word +
                   suggest(word.substr(0, word.find('=')), known, "; see --help"));
}

// CLI11 would read "-np" as "-n p", and "-output" as "-o utput".
std::vector<std::string> CommandLine::words_for_parser() const {
  std::vector<std::string> words = words_;
  for (std::size_t at = 0; at < words.size() && words[at] != "--"; ++at) {
    std::string& word = words[at];
    if (!is_option(word) && runs_program_) break;
    const std::string name = word.substr(0, word.find('='));
    if (!is_option(name)) continue;
    const Parameter* const option = find_option(name);
    if (option == nullptr) {
      if (find_option('-' + name) != nullptr) refuse_option(word);
      continue;
    }
    if (word == name && !option->value.empty()) ++at;
    word.replace(0, name.size(), parser_name(name));
  }
  return words;
}

void CommandLine::read_option(const Parameter& option, const std::vector<std::string>& values) const
    try {
  option.read(values);
} catch (const UsageError&) {
  // A word such as "-nodes" is a wrong option, and not -n with a wrong value.
  for (const std::string& value : values) {
    const std::string word = option.spellings().front() + value;
    const bool named = !value.empty() && std::isalpha(static_cast<unsigned char>(value[0])) != 0;
    if (named && std::find(words_.begin(), words_.end(), word) != words_.end()) refuse_option(word);
  }
  throw;
}

// Removes the "--" that ends the options, and refuses an unknown option before it.
void CommandLine::drop_separator(std::vector<std::string>& words) const {
  const auto end = runs_program_ && !words.empty() ? words.begin() + 1 : words.end();
  const auto dashed = std::find_if(words.begin(), end, is_option);
  if (dashed == end) return;
  if (*dashed != "--") refuse_option(*dashed);
  words.erase(dashed);
}

std::vector<std::string> CommandLine::Parameter::spellings() const {
  std::vector<std::string> each;
  comma_separated(append(each))(names);
  return each;
}

void CommandLine::Parameter::read(std::span<const std::string> values) const {
  const std::string name = spellings().front();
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

// A reader that takes any word, or a file's name, has no choices.
std::vector<std::string> CommandLine::Parameter::find_choices() const {
  const auto accepts = [this](const std::string& word) {
    try {
      reader(word);
    } catch (const std::exception&) {
      return false;
    }
    return true;
  };
  if (!choices.empty() || (names + value).find("FILE") != std::string::npos || accepts("?")) {
    return choices;
  }
  std::string text = help;
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, ' ');
  std::vector<std::string> found;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const bool is_name = std::islower(static_cast<unsigned char>(word[0])) != 0;
    if (is_name && std::ranges::count(found, word) == 0 && accepts(word)) found.push_back(word);
  }
  return found;
}

Usage CommandLine::usage(bool with_choices) const {
  Usage usage = {name_, summary_, options_.empty() ? "" : " [OPTION]...", {}, epilogue_};
  const auto add = [&](const Parameter& parameter, const std::string& help) {
    usage.entries.push_back({parameter.spellings(), parameter.value, help});
    if (with_choices) usage.entries.back().choices = parameter.find_choices();
  };
  for (const Parameter& operand : operands_) {
    usage.arguments += required(operand.occurs) ? ' ' + operand.names : " [" + operand.names + ']';
    if (repeats(operand.occurs)) usage.arguments += "...";
    add(operand, operand.help);
  }
  for (const Parameter& option : options_) {
    add(option, option.help + (repeats(option.occurs) ? " May be repeated." : ""));
  }
  usage.entries.push_back({{"-h", "--help"}, "", "Show this help."});
  return usage;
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
