#include "emulator/count/blocks.hpp"

#include <algorithm>
#include <cstddef>
#include <unordered_map>

#include "emulator/count/library_calls.hpp"

namespace tilecast::emulator::count {
namespace {

using Flow = Line::Flow;
using Kind = Line::Kind;

class InstructionCounts {
 public:
  explicit InstructionCounts(std::span<const Line> lines) : lines_(lines) {}

  int of(const Line& line) {
    if (!is_tilecast(line.function)) return 1 + library_cost(line).instructions;
    // Without optimisation the headers call small functions of the standard library, such as a
    // span's constructor. These count themselves, since the program may call them too.
    return -least_in_callee(line, 0);
  }

 private:
  static constexpr int never = 1 << 20;
  static constexpr int deepest = 16;

  /// What the function that a line calls is sure to count, with those that it calls in turn.
  int least_in_callee(const Line& call, int depth) {
    if (call.flow != Flow::call || !call.target || is_tilecast(call.symbol) || depth == deepest) {
      return 0;
    }
    if (least_.emplace(*call.target, 0).second) {
      const int count = shortest_path(*call.target, depth + 1);
      least_[*call.target] = count < never ? count : 0;
    }
    return least_[*call.target];
  }

  /// From a function's label to a return, by branches that lead forward.
  int shortest_path(std::size_t first, int depth) {
    std::size_t end = first;
    while (end < lines_.size() && lines_[end].function == lines_[first].function) ++end;
    std::vector<int> from(end - first + 1, never);
    for (std::size_t index = end; index-- > first;) {
      const Line& line = lines_[index];
      int rest = line.flow == Flow::jump ? never : from[index + 1 - first];
      if (line.flow == Flow::stop) rest = 0;
      if (const std::size_t to = line.target.value_or(end); line.flow != Flow::call && to < end) {
        rest = std::min(rest, to > index ? from[to - first] : never);
      }
      if (line.is_instruction()) rest += 1 + least_in_callee(line, depth);
      from[index - first] = std::min(rest, never);
    }
    return from[0];
  }

  std::span<const Line> lines_;
  std::unordered_map<std::size_t, int> least_;  ///< By the line of the function's label.
};

}  // namespace

bool is_tilecast(std::string_view function) {
  const std::size_t name = function.find_first_not_of("_ZNKRO");
  // The compiler inlines a core's whole function into the one that `program_of` makes.
  return function.starts_with("_Z") && name != std::string_view::npos &&
         function.substr(name).starts_with("8tilecast") &&
         function.find("10program_of") == std::string_view::npos;
}

std::vector<int> block_counts(std::span<const Line> lines, const std::vector<bool>& live) {
  std::vector<int> counts(lines.size());
  InstructionCounts instructions(lines);
  const std::size_t none = lines.size();
  std::size_t place = none;
  int count = 0;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const Line& line = lines[index];
    if (line.is_instruction()) count += instructions.of(line);
    if ((line.is_instruction() || line.kind == Kind::prefix) && !line.fixed &&
        (place == none || (live[place] && !live[index]))) {
      place = index;
    }
    // A call ends a block too, so that what follows it is charged after it.
    if (line.flow != Flow::next || line.kind == Kind::label || line.kind == Kind::inline_assembly) {
      if (place != none) counts[place] = count;
      place = none;
      count = 0;
    }
  }
  return counts;
}

}  // namespace tilecast::emulator::count
