// Finds a number in a program's output by the text around it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tilecast::bench {

/// No figure is larger, so that arithmetic on figures stays finite.
inline constexpr double largest_figure = 1e100;

class PrintedFigure {
 public:
  /// `pattern` is the text before the number, or has {} in the number's place. Throws
  /// std::invalid_argument if it has no text, or {} twice.
  explicit PrintedFigure(std::string_view pattern);

  /// The pattern's text, without the punctuation next to the number.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// The last match in a line. Blanks, colons and equals signs may come before the number, and
  /// blanks after it.
  [[nodiscard]] std::optional<double> find_in(std::string_view line) const;

 private:
  std::string before_;
  std::string after_;
  std::string name_;
};

}  // namespace tilecast::bench
