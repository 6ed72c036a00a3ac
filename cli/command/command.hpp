// How a subcommand declares its options and reads them. A subcommand is one function:
//
//   int greet_command(CommandLine& line) {
//     int times = 1;
//     std::string name;
//     line.option("-t,--times", "N", "How often (default 1).", number(times, 1, 99));
//     line.operand("NAME", "Whom to greet.", text(name));
//     line.parse();
//     ...
//     return 0;
//   }
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command/usage.hpp"

namespace tilecast::cli {

inline constexpr int usage_status = 2;
/// What any command reads as a count of cores. Each machine has a lower limit of its own.
inline constexpr int most_cores = 1 << 20;

/// A wrong call, or a wrong input file: it ends the command with `usage_status`. So does any other
/// `std::invalid_argument`, and every other exception ends it with status 1.
class UsageError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// The end of a message about a wrong word: the nearest of the known ones, or else `otherwise`.
std::string suggest(const std::string& typed, const std::vector<std::string>& known,
                    const std::string& otherwise = "");

/// Takes one value as typed, and throws to refuse it. The caller adds the option and the value to
/// the message.
using Reader = std::function<void(const std::string&)>;

Reader text(std::string& target);
Reader append(std::vector<std::string>& target);
Reader choice(std::string& target, std::vector<std::string> allowed);
Reader number(int& target, int least, int most);
Reader number(std::uint64_t& target);
Reader number(double& target, double least, double most);
/// A count of bytes, such as 4096 or 4K.
Reader size(std::uint64_t& target);
/// Gives each part of a value such as "2,8,48" to `part`.
Reader comma_separated(Reader part);

enum class Occurs : std::uint8_t { at_most_once, once, any_number, at_least_once };

/// An option that one command took for another.
struct PassedOption {
  std::string name;  ///< The long one.
  std::optional<std::string> value;
};

struct Command;

class CommandLine {
 public:
  using Action = int (*)(CommandLine& line);

  /// `name` is the command as the user spells it, such as "tilecast run".
  CommandLine(std::string name, std::string summary, std::vector<std::string> words);

  void flag(std::string names, std::string help, bool& target);
  /// `names` is like "--long", "-s,--long" or "-n,-np,--long"; `value` stands for the value in the
  /// help.
  void option(std::string names, std::string value, std::string help, Reader reader,
              Occurs occurs = Occurs::at_most_once);
  /// A word that is no option. Only the last operand may repeat.
  void operand(std::string name, std::string help, Reader reader, Occurs occurs = Occurs::once);
  /// In place of operands: the first word that is no option, and all after it exactly as typed.
  void program(std::string help, std::vector<std::string>& target);
  /// Declares the options of `other` that this command does not have yet, each with `prefix` before
  /// its help. Their values go to `target` unread.
  void pass_on(Action other, const std::string& prefix, std::vector<PassedOption>& target);
  /// Values for bash to offer for the latest operand. Without them it gets the words of the help
  /// that the reader accepts, as it does for an option.
  void operand_choices(std::vector<std::string> choices);
  /// Ends the help, unchanged: examples, exit statuses.
  void epilogue(std::string text);

  /// Runs the readers, in the order of their declaration. It does not return from a wrong call or
  /// from --help.
  void parse();

  /// Runs `action` only until it has parsed this line, so it must do nothing before that.
  void parse_for(Action action);

  /// Runs the action only until it would parse. `name` is the command as the user spells it.
  static Usage usage_of(const Command& command, const std::string& name);

  /// The words after the command's name, as typed.
  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }

 private:
  struct Parameter {
    std::string names;
    std::string value;  ///< Empty for a flag or an operand.
    std::string help;
    Reader reader;
    Occurs occurs = Occurs::at_most_once;
    std::vector<std::string> choices = {};

    [[nodiscard]] std::vector<std::string> find_choices() const;
    [[nodiscard]] std::vector<std::string> spellings() const;
    void read(std::span<const std::string> values) const;
  };

  [[nodiscard]] const Parameter* find_option(const std::string& name) const;
  [[noreturn]] void refuse_option(const std::string& word) const;
  [[nodiscard]] std::vector<std::string> words_for_parser() const;
  void read_option(const Parameter& option, const std::vector<std::string>& values) const;
  void drop_separator(std::vector<std::string>& words) const;
  [[nodiscard]] Usage usage(bool with_choices) const;
  void read_operands(std::vector<std::string> words) const;

  std::string name_;
  std::string summary_;
  std::string epilogue_;
  std::vector<std::string> words_;
  std::vector<Parameter> options_;
  std::vector<Parameter> operands_;
  bool runs_program_ = false;
  bool only_parses_ = false;
  Usage* described_ = nullptr;  ///< If set, `parse` only fills this.
};

struct Command {
  std::string_view name;
  std::string_view summary;
  int (*action)(CommandLine& line) = nullptr;  ///< Returns the exit status.
};

/// Runs the action, and turns what it throws into one line on stderr and an exit status. Output
/// that stdout did not take is an error too. `name` is the command as the user spells it.
int execute(const Command& command, const std::string& name, std::vector<std::string> words);

}  // namespace tilecast::cli
