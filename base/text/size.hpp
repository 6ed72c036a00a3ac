// Reads a count of bytes as users write it: 4096, 4K, 4 KiB, 1m, 2GB. Units are powers of 1,024.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tilecast::base {

/// Empty if the text is no size, or if the size does not fit in 64 bits.
constexpr std::optional<std::uint64_t> parse_size(std::string_view text) {
  const auto skip = [&text](char lower, char upper) {
    const bool found = !text.empty() && (text.front() == lower || text.front() == upper);
    if (found) text.remove_prefix(1);
    return found;
  };
  const std::size_t length = text.size();
  std::uint64_t size = 0;
  for (; !text.empty() && text.front() >= '0' && text.front() <= '9'; text.remove_prefix(1)) {
    const auto digit = static_cast<std::uint64_t>(text.front() - '0');
    if (size > (UINT64_MAX - digit) / 10) return std::nullopt;
    size = size * 10 + digit;
  }
  if (text.size() == length) return std::nullopt;

  skip(' ', ' ');
  unsigned shift = 0;
  if (skip('k', 'K')) {
    shift = 10;
  } else if (skip('m', 'M')) {
    shift = 20;
  } else if (skip('g', 'G')) {
    shift = 30;
  }
  if (shift != 0) skip('i', 'I');
  skip('b', 'B');
  if (!text.empty() || size > UINT64_MAX >> shift) return std::nullopt;
  return size << shift;
}

}  // namespace tilecast::base
