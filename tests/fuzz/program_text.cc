// The marks in a program's arguments, and a figure in its output. The text before the first | is
// the figure's pattern.
#include <cmath>
#include <stdexcept>

#include "bench/results/marks.hpp"
#include "bench/results/printed_figure.hpp"
#include "tests/fuzz/target.hpp"

void fuzz(std::string_view text) try {
  using namespace tilecast::bench;
  const bool marked =
      has_mark(text, cores_mark) || has_mark(text, size_mark) || has_mark(text, "chip");
  require(marked == (fill_marks(text, {3, 5, "c"}) != text), "only marks are replaced");

  const std::size_t bar = text.find('|');
  const auto number = PrintedFigure(text.substr(0, bar)).find_in(text.substr(bar + 1));
  require(std::abs(number.value_or(0)) <= largest_figure, "a figure is finite");
} catch (const std::invalid_argument&) {
  return;
}
