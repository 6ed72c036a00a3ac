// The list of instructions that read the codes must be complete. One that is missing from the list
// of those that overwrite them only makes counting slower.
#include "emulator/count/condition_codes.hpp"

#include <algorithm>
#include <cstdint>
#include <initializer_list>

namespace tilecast::emulator::count {
namespace {

using Codes = std::uint8_t;
/// The carry is apart because `inc` and `dec` leave it alone.
constexpr Codes carry = 1;
constexpr Codes others = 2;
constexpr Codes all = carry | others;

struct Effect {
  Codes reads = 0;
  Codes overwrites = 0;
};

/// With or without a suffix for the operands' size.
bool is_one_of(std::string_view mnemonic, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [mnemonic](std::string_view name) {
    return mnemonic == name || (mnemonic.size() == name.size() + 1 && mnemonic.starts_with(name) &&
                                std::string_view("bwlq").find(mnemonic.back()) < 4);
  });
}

Codes codes_for(std::string_view condition) {
  if (condition.starts_with('n')) condition.remove_prefix(1);
  return condition.find_first_of("ezslgop") == 0 ? others : all;
}

Effect effect_of(const Line& line) {
  if (line.kind == Line::Kind::inline_assembly) return {.reads = all};
  if (!line.is_instruction()) return {};
  if (line.flow == Line::Flow::call || line.flow == Line::Flow::stop) return {.overwrites = all};
  if (line.flow == Line::Flow::jump) return {};

  const std::string_view name = line.name;
  for (const std::string_view start : {"j", "set", "cmov"}) {
    if (name.starts_with(start)) return {.reads = codes_for(name.substr(start.size()))};
  }
  for (const std::string_view start : {"adc", "sbb", "adox", "rcl", "rcr", "fcmov", "lahf", "pushf",
                                       "cmc", "loop", "ccmp", "ctest", "cfcmov", "{"}) {
    if (name.starts_with(start)) return {.reads = all};
  }
  if (is_one_of(name, {"inc", "dec"})) return {.overwrites = others};
  // A shift by 0 changes nothing, and only a register can hold that count.
  const bool shifts = is_one_of(name, {"shl", "sal", "shr", "sar"}) &&
                      line.operands.find("cl") == std::string_view::npos;
  if (shifts ||
      is_one_of(name, {"add",    "sub",     "cmp",     "test",     "and",      "or",      "xor",
                       "neg",    "imul",    "mul",     "div",      "idiv",     "andn",    "blsr",
                       "popcnt", "xadd",    "cmpxchg", "comisd",   "comiss",   "ucomisd", "ucomiss",
                       "ptest",  "vcomisd", "vcomiss", "vucomisd", "vucomiss", "vptest"})) {
    return {.overwrites = all};
  }
  return {};
}

}  // namespace

std::vector<bool> live_condition_codes(std::span<const Line> lines) {
  std::vector<Effect> effects(lines.size());
  std::ranges::transform(lines, effects.begin(), effect_of);
  std::vector<Codes> live(lines.size() + 1);
  const auto at_target = [&live](const Line& line) -> Codes {
    if (line.target) return live[*line.target];
    // No function expects codes from its caller. A register may hold any label's address, and in
    // Intel's syntax it looks like a short name.
    const bool names_function = !line.symbol.empty() && !is_local(line.symbol) &&
                                (!line.intel_syntax || line.symbol.size() > 3);
    return names_function ? 0 : all;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t index = lines.size(); index-- > 0;) {
      const Line& line = lines[index];
      Codes after = line.flow == Line::Flow::jump ? 0 : live[index + 1];
      if (line.flow == Line::Flow::jump || line.flow == Line::Flow::branch)
        after |= at_target(line);
      const auto before =
          static_cast<Codes>((after & ~effects[index].overwrites) | effects[index].reads);
      changed |= before != live[index];
      live[index] = before;
    }
  }
  return {live.begin(), live.end() - 1};
}

}  // namespace tilecast::emulator::count
