#include "emulator/count/blocks.hpp"

#include <cstddef>

#include "emulator/count/library_calls.hpp"

namespace tilecast::emulator::count {
namespace {

using Flow = Line::Flow;
using Kind = Line::Kind;

/// The instructions of the function that a line calls, with those that it calls in turn, as far as
/// they are executed on every call.
int certain_count(std::span<const Line> lines, const Line& call, int& budget) {
  if (call.flow != Flow::call || !call.target || is_tilecast(call.symbol)) return 0;
  int count = 0;
  for (const Line& line : lines.subspan(*call.target)) {
    if (--budget < 0 || line.function != call.symbol) break;
    if (!line.is_instruction()) continue;
    count += 1 + certain_count(lines, line, budget);
    if (line.flow != Flow::next && line.flow != Flow::call) break;
  }
  return count;
}

int count_of(std::span<const Line> lines, const Line& line) {
  if (!is_tilecast(line.function)) return 1 + library_cost(line).instructions;
  // Without optimisation the headers call small functions of the standard library, such as a
  // span's constructor. These count themselves, since the program may call them too.
  int lines_to_read = 4096;
  return -certain_count(lines, line, lines_to_read);
}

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
  const std::size_t none = lines.size();
  std::size_t place = none;
  int count = 0;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const Line& line = lines[index];
    if (line.is_instruction()) count += count_of(lines, line);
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
