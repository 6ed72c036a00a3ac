// When a matched message goes straight from its sender's buffer to its receiver's, and who copies.
#pragma once

#include <cstddef>

#include "mpb/port/port.hpp"

namespace tilecast::rma::messages {

/// A buffer's address in remote memory, if it is long enough to gain from that; else nowhere. DMA
/// always gains. In coherent memory the handshake takes as long as copying some KiB.
template <mpb::Port P>
mpb::Address zero_copy_address(P& port, const std::byte* buffer, std::size_t bytes) {
  constexpr std::size_t shortest = P::capabilities.coherent ? 16 << 10 : 1;
  if constexpr (P::capabilities.zero_copy) {
    if (bytes >= shortest && mpb::has<&mpb::Capabilities::zero_copy>(port)) {
      return port.expose(buffer);
    }
  }
  return {};
}

struct Part {
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

/// What one end copies in coherent memory. The lower core takes the first half whichever way the
/// message goes, so that data which goes back and forth stays in one cache.
constexpr Part half_of(std::size_t total, bool first) {
  const std::size_t middle = total / 2 / mpb::max_line_bytes * mpb::max_line_bytes;
  return first ? Part{0, middle} : Part{middle, total - middle};
}

}  // namespace tilecast::rma::messages
