// Merges what many cores write into one stream of whole lines.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tilecast::launcher {

/// A line that is longer is passed on in pieces, and other cores' lines may come between them.
inline constexpr std::size_t longest_whole_line = std::size_t{16} << 20;

/// What one core writes to one stream.
struct LineSource {
  std::string tag;   ///< Goes before each of its lines.
  std::string held;  ///< The start of a line whose end has not come.
};

/// Each function returns what to write now. Without tags, the bytes of a lone source stay exactly
/// as they are.
class LineMerger {
 public:
  [[nodiscard]] std::string add(LineSource& source, std::string_view bytes);
  /// Gives up waiting for the end of the source's line.
  [[nodiscard]] std::string flush(LineSource& source);
  /// Ends an unfinished line, so that other output can follow.
  [[nodiscard]] std::string end_line();

 private:
  const LineSource* unfinished_ = nullptr;  ///< Whose line the stream ends in the middle of.
};

}  // namespace tilecast::launcher
