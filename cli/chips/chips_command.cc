// A built-in chip's file is printed verbatim, with its units and sources. Any other chip is printed
// from its parsed keys.
#include "cli/chips/chips_command.hpp"

#include <iomanip>
#include <iostream>

#include "emulator/chip/description.hpp"
#include "emulator/chip/presets.hpp"

namespace tilecast::cli {

int chips_command(CommandLine& line) {
  std::string name;
  std::vector<std::string> settings;
  line.operand("NAME|FILE", "The chip to print. Without one, list the built-in chips.", text(name),
               Occurs::at_most_once);
  line.option("--set", "KEY=VALUE", "Override a key, and print every key with its value.",
              append(settings), Occurs::any_number);
  line.epilogue(R"(Examples:
  tilecast chips scc > mine.toml    a file to edit, for --chip mine.toml
  tilecast chips mine.toml          check it, and print every key with its value
)");
  line.parse();

  if (name.empty()) {
    if (!settings.empty()) throw UsageError("--set needs a chip to change");
    for (const emulator::Preset& preset : emulator::presets()) {
      const std::string_view comment = preset.file.substr(0, preset.file.find('\n'));
      std::cout << std::left << std::setw(10) << preset.name << comment.substr(1) << '\n';
    }
  } else if (const auto* preset = emulator::find_preset(name);
             preset != nullptr && settings.empty()) {
    std::cout << preset->file;
  } else {
    std::cout << emulator::print_chip(emulator::load_chip(name, settings));
  }
  return 0;
}

}  // namespace tilecast::cli
