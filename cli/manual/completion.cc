// What a value may be follows from the word that stands for it in the help, such as NAME|FILE.
#include "cli/manual/completion.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "collectives/operations/operations.hpp"
#include "collectives/registry/registry.hpp"
#include "emulator/chip/keys.hpp"
#include "emulator/chip/presets.hpp"

namespace tilecast::cli {
namespace {

using Words = std::vector<std::string>;

std::string quoted(const std::string& word) {
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? "'\\''" : std::string(1, letter);
  return text + '\'';
}

std::string row(const std::string& key, const std::string& kind, const Words& words) {
  std::string list;
  for (const std::string& word : words) list += (list.empty() ? "" : " ") + quoted(word);
  return "    " + quoted(key) + ") kind=" + quoted(kind) + " words=(" + list + ") ;;\n";
}

Words collectives_and(bool with_algorithms) {
  Words words;
  for (std::size_t index = 0; index < collectives::op_count; ++index) {
    const auto op = static_cast<collectives::Op>(index);
    const std::string name(collectives::op_name(op));
    words.push_back(with_algorithms ? name + "=auto" : name);
    for (const collectives::Algorithm* algorithm : collectives::builtin_registry.algorithms(op)) {
      if (with_algorithms) words.push_back(name + '=' + std::string(algorithm->name));
    }
  }
  return words;
}

/// `value` is like FILE, or "core|engine".
std::string value_row(const std::string& key, const std::string& value, Words words) {
  std::string kind = value.ends_with(",...") ? "list" : "";
  std::istringstream alternatives(value.substr(0, value.find(',')));
  for (std::string name; std::getline(alternatives, name, '|');) {
    if (name == "NAME" && value.starts_with("NAME|FILE")) {
      for (const emulator::Preset& preset : emulator::presets()) words.emplace_back(preset.name);
    } else if (name.starts_with("KEY")) {
      const std::string equals = name == "KEY" ? "" : "=";
      for (const std::string& chip_key : emulator::key_names()) words.push_back(chip_key + equals);
    } else if ((name == "OP" && words.empty()) || name.starts_with("OP[")) {
      words = collectives_and(false);
    } else if (name == "SPEC" || name == "OP=SPEC") {
      words = collectives_and(true);
      if (name == "SPEC") kind += " algorithms";
    } else if (name == "WHAT") {
      words = collectives_and(false);
      kind += " files";
    } else if (name == "FOLDER") {
      kind += " folders";
    } else if (name == "PROGRAM") {
      kind += " program files";
    } else if (name.find("FILE") != std::string::npos ||
               (key.ends_with(" operand") && words.empty())) {
      kind += " files";
    } else if (std::islower(static_cast<unsigned char>(name[0])) != 0 &&
               std::ranges::count(words, name) == 0) {
      words.push_back(name);
    }
  }
  return row(key, kind, words);
}

}  // namespace

std::string completion_table(const std::vector<Usage>& usages) {
  Words commands;
  std::string rows;
  for (const Usage& usage : usages) {
    const std::string& command = commands.emplace_back(usage.name.substr(usage.name.find(' ') + 1));
    const std::string prefix = command + ' ';
    Words options;
    for (const Usage::Entry& entry : usage.entries) {
      if (entry.is_option()) options.insert(options.end(), entry.names.begin(), entry.names.end());
      for (const std::string& name : entry.value.empty() ? Words{} : entry.names) {
        rows += value_row(prefix + name, entry.value, entry.choices);
      }
    }
    rows += row(prefix + "options", "", options);
    if (const Usage::Entry& first = usage.entries.front(); !first.is_option()) {
      rows += value_row(prefix + "operand", first.names.front(), first.choices);
    }
  }
  return "_tilecast_table() {\n  case $1 in\n" + row("commands", "", commands) + rows +
         "    *) return 1 ;;\n  esac\n}\n";
}

}  // namespace tilecast::cli
