// How messages and `tilecast plan` write a block.
#pragma once

#include "base/text/text.hpp"
#include "collectives/schedule/step.hpp"

namespace tilecast::collectives {

/// Such as "output[8, 16)", in bytes.
inline base::Text block_text(const Block& block) {
  const char* const buffer = block.buffer == Buffer::input    ? "input"
                             : block.buffer == Buffer::output ? "output"
                                                              : "scratch";
  // An offset that was computed from a negative number is shown as one.
  const auto first = static_cast<std::ptrdiff_t>(std::size_t{block.offset});
  const auto end = static_cast<std::ptrdiff_t>(block.offset + block.bytes);
  return base::Text(buffer, '[', first, ", ", end, ')');
}

}  // namespace tilecast::collectives
