// Finds the name that a mistyped one was meant to be, without a heap or a C library. Letter case,
// leading dashes, and `-` against `_` make no difference.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include "base/text/text.hpp"

namespace tilecast::base {

inline constexpr std::size_t longest_suggestion = 64;

/// How many letters must be added, removed, replaced, or swapped with a neighbour. `typed` is no
/// longer than `longest_suggestion`.
inline std::size_t edit_distance(std::string_view typed, std::string_view name) {
  const auto fold = [](char letter) -> int {
    if (letter >= 'A' && letter <= 'Z') return letter - 'A' + 'a';
    return letter == '_' ? '-' : letter;
  };
  const auto same = [&](std::size_t i, std::size_t j) {
    return fold(name[i - 1]) == fold(typed[j - 1]);
  };
  // Row i % 3 holds the distances from the first i letters of `name` to each prefix of `typed`.
  std::array<std::array<std::size_t, longest_suggestion + 1>, 3> rows{};
  for (std::size_t j = 0; j <= typed.size(); ++j) rows[0][j] = j;
  for (std::size_t i = 1; i <= name.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i - 1) % 3];
    row[0] = i;
    for (std::size_t j = 1; j <= typed.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
      }
    }
  }
  return rows[name.size() % 3][typed.size()];
}

/// The edit distance, or `SIZE_MAX` if `typed` is too far from `name` to be meant for it.
inline std::size_t typo_distance(std::string_view typed, std::string_view name) {
  while (!typed.empty() && typed.front() == '-') typed.remove_prefix(1);
  while (!name.empty() && name.front() == '-') name.remove_prefix(1);
  const std::size_t shorter = std::min(typed.size(), name.size());
  const std::size_t longer = std::max(typed.size(), name.size());
  if (shorter == 0 || longer > longest_suggestion) return SIZE_MAX;
  const std::size_t edits = edit_distance(typed, name);
  // Letters were only left out, or only added: "bcast", "benchmark".
  const bool abridged = edits == longer - shorter && shorter >= 3 && longer <= 4 * shorter;
  return edits <= longer / 3 || abridged ? edits : SIZE_MAX;
}

/// The end of a message: "; did you mean 'x'?" with the first of the nearest names, or nothing.
template <class Things, class NameOf = std::identity>
Text did_you_mean(std::string_view typed, const Things& things, NameOf name_of = {}) {
  Text question;
  std::size_t least = SIZE_MAX;
  for (const auto& thing : things) {
    const std::string_view name = std::invoke(name_of, thing);
    if (const std::size_t distance = typo_distance(typed, name); distance < least) {
      least = distance;
      question = Text("; did you mean '", name, "'?");
    }
  }
  return question;
}

}  // namespace tilecast::base
