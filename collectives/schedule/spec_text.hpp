// Splitting and quoting the text of a spec, for its parser and for an algorithm's own notation.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

#include "base/text/text.hpp"

namespace tilecast::collectives {

/// The user's words in quotes, cut short so that the rest of a message still fits.
inline base::Text quoted(std::string_view words) {
  constexpr std::size_t most = 40;
  const std::size_t excess = words.size() - std::min(words.size(), most);
  words.remove_suffix(excess);
  return base::Text('\'', words, excess > 0 ? "...'" : "'");
}

struct Halves {
  std::string_view before;
  std::optional<std::string_view> after;  ///< Empty if the separator does not occur.
};

inline Halves split_at(std::string_view text, char separator) {
  const auto* const found = std::find(text.begin(), text.end(), separator);
  if (found == text.end()) return {text, std::nullopt};
  return {{text.begin(), found}, std::string_view(found + 1, text.end())};
}

/// Calls `read` for each item of a list with commas, and returns the first error that it returns.
template <class Read>
base::Text read_items(std::string_view list, const Read& read) {
  base::Text error;
  for (std::optional rest = list; rest && error.empty(); rest = split_at(*rest, ',').after) {
    error = read(split_at(*rest, ',').before);
  }
  return error;
}

}  // namespace tilecast::collectives
