// A command as its help, its manual page and bash's completion describe it.
#pragma once

#include <string>
#include <vector>

namespace tilecast::cli {

struct Usage {
  struct Entry {
    std::vector<std::string> names;  ///< An option's spellings, or the name of an operand.
    std::string value;               ///< What stands for an option's value. Empty for a flag.
    std::string help;
    std::vector<std::string> choices = {};  ///< Its values, if they are few words.

    [[nodiscard]] bool is_option() const { return names.front().starts_with('-'); }
  };

  std::string name;  ///< As the user spells it, such as "tilecast run".
  std::string summary;
  std::string arguments;  ///< What follows the name in a synopsis.
  std::vector<Entry> entries;
  std::string epilogue = {};  ///< Lines that start with a space keep their layout.
};

/// What --help prints.
std::string help_text(const Usage& usage);

}  // namespace tilecast::cli
