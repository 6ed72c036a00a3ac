// `--set`, one KEY=VALUE on each line: refused with a message, or a chip that prints as a file
// which reads back the same, and that a job can be laid out on.
#include <stdexcept>
#include <string>
#include <vector>

#include "emulator/chip/description.hpp"
#include "emulator/chip/floorplan.hpp"
#include "tests/fuzz/target.hpp"

namespace emulator = tilecast::emulator;

void fuzz(std::string_view text) {
  std::vector<std::string> settings(1);
  for (const char letter : text) {
    if (letter == '\n') {
      settings.emplace_back();
    } else {
      settings.back() += letter;
    }
  }
  std::string file;
  try {
    const emulator::Description chip = emulator::load_chip("mesh", settings);
    file = emulator::print_chip(chip);
    require(emulator::Floorplan(chip, 2).chip().cores == 2, "a layout has the cores asked for");
  } catch (const std::invalid_argument& refusal) {
    require(*refusal.what() != 0, "a refusal has a reason");
  }
  if (file.empty()) return;
  require(emulator::print_chip(emulator::parse_chip(file, "printed")) == file,
          "a printed chip reads back the same");
}
