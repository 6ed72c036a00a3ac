// Builds a message without a heap or a C library. What does not fit is cut off.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/configuration/configuration.hpp"

namespace tilecast::base {

class Text {
 public:
  template <class... Parts>
  explicit Text(const Parts&... parts) {
    (append(parts), ...);
  }

  void append(std::string_view words) {
    for (const char character : words) append(character);
  }

  void append(const Text& other) { append(other.view()); }

  void append(char character) {
    if (length_ < characters_.size()) characters_[length_++] = character;
  }

  template <std::integral Number>
  void append(Number number) {
    auto magnitude = static_cast<std::uint64_t>(number);
    if constexpr (std::signed_integral<Number>) {
      if (number < 0) {
        append('-');
        magnitude = 0 - magnitude;
      }
    }
    std::uint64_t unit = 1;
    while (magnitude / unit >= 10) unit *= 10;
    for (; unit > 0; unit /= 10) append(static_cast<char>('0' + magnitude / unit % 10));
  }

  [[nodiscard]] std::string_view view() const { return {characters_.data(), length_}; }
  [[nodiscard]] bool empty() const { return length_ == 0; }

 private:
  std::array<char, configuration::small ? 152 : 320> characters_{};
  std::size_t length_ = 0;
};

}  // namespace tilecast::base
