// The built-in chips: the files of presets/, which the build compiles in.
#pragma once

#include <span>
#include <string_view>

namespace tilecast::emulator {

struct Preset {
  std::string_view name;
  std::string_view file;  ///< Its first line is a comment that describes the chip.
};

std::span<const Preset> presets();
/// In any letter case. Null if there is none.
const Preset* find_preset(std::string_view name);

}  // namespace tilecast::emulator
