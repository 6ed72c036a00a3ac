// The marks in a program's arguments that stand for a point's values: {cores}, {size}, {chip}, and
// products such as {cores*64}. Other text in braces is the program's own.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tilecast::bench {

inline constexpr std::string_view cores_mark = "cores";
inline constexpr std::string_view size_mark = "size";

struct MarkValues {
  std::uint64_t cores = 1;
  std::uint64_t size = 0;
  std::string chip = {};
};

/// Whether `name` is a mark of the text, or a factor of one.
bool has_mark(std::string_view text, std::string_view name);

/// Throws std::invalid_argument if a product does not fit 64 bits.
std::string fill_marks(std::string_view text, const MarkValues& values);

}  // namespace tilecast::bench
