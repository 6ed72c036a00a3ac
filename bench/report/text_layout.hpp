// Fits text into a chart. No font is at hand, so widths are estimates that err on the wide side.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tilecast::bench {

inline constexpr double font_size = 12;
inline constexpr double line_height = 15;

/// Cut to at most so many characters, with an ellipsis.
std::string shorten(std::string_view text, std::size_t characters);

double text_width(std::string_view text, double size = font_size);

/// At least one line, each at most `width` wide. Only a text of over 400 characters is cut.
std::vector<std::string> wrap(std::string_view text, double width, double size = font_size);

/// The width of the widest, and the height of all.
double width_of(const std::vector<std::string>& lines);
double height_of(const std::vector<std::string>& lines);

}  // namespace tilecast::bench
