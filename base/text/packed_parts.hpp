// The parts of a message as one word each, and one more word for all their kinds. A call passes
// those in registers, so a message that is seldom needed takes little code and no stack.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/text/text.hpp"

namespace tilecast::base {

enum class PartKind : std::uint8_t { characters, view, text, character, signed_number, number };
inline constexpr unsigned part_kind_bits = 3;

template <class Part>
constexpr PartKind kind_of() {
  if constexpr (std::convertible_to<const Part&, const char*>) return PartKind::characters;
  if constexpr (std::same_as<Part, std::string_view>) return PartKind::view;
  if constexpr (std::same_as<Part, Text>) return PartKind::text;
  if constexpr (std::same_as<Part, char>) return PartKind::character;
  return std::is_signed_v<Part> ? PartKind::signed_number : PartKind::number;
}

/// The first part's kind lies in the lowest bits.
template <class... Parts>
inline constexpr std::uint64_t kinds_of = [] {
  static_assert(sizeof...(Parts) * part_kind_bits <= 64);
  std::uint64_t kinds = 0;
  unsigned shift = 0;
  ((kinds |= static_cast<std::uint64_t>(kind_of<Parts>()) << shift, shift += part_kind_bits), ...);
  return kinds;
}();

/// It may point to `part`.
template <class Part>
std::uint64_t word_of(const Part& part) {
  if constexpr (kind_of<Part>() == PartKind::characters) {
    return reinterpret_cast<std::uintptr_t>(static_cast<const char*>(part));
  } else if constexpr (kind_of<Part>() <= PartKind::text) {
    return reinterpret_cast<std::uintptr_t>(&part);
  } else {
    static_assert(std::integral<Part>, "pass a string as a std::string_view");
    return static_cast<std::uint64_t>(part);
  }
}

inline Text unpack(std::uint64_t kinds, std::span<const std::uint64_t> words) {
  Text text;
  for (const std::uint64_t word : words) {
    const void* const part = reinterpret_cast<const void*>(static_cast<std::uintptr_t>(word));
    const auto kind = static_cast<PartKind>(kinds % (1U << part_kind_bits));
    kinds >>= part_kind_bits;
    if (kind == PartKind::characters) text.append(static_cast<const char*>(part));
    if (kind == PartKind::view) text.append(*static_cast<const std::string_view*>(part));
    if (kind == PartKind::text) text.append(*static_cast<const Text*>(part));
    if (kind == PartKind::character) text.append(static_cast<char>(word));
    if (kind == PartKind::signed_number) text.append(static_cast<std::int64_t>(word));
    if (kind == PartKind::number) text.append(word);
  }
  return text;
}

}  // namespace tilecast::base
