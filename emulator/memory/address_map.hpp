// Gives a core's private buffers model addresses in order of first use, each starting a line, so
// that neither a host address nor its alignment reaches the caches.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace tilecast::emulator {

class AddressMap {
 public:
  explicit AddressMap(std::uint64_t line_bytes) : line_bytes_(line_bytes) {}

  /// The model line of the byte at `host`. `end` is that of the move's buffer: bytes that are new
  /// get their addresses together, up to there.
  std::uint64_t line_of(std::uint64_t host, std::uint64_t end) {
    if (host < recent_.host || host >= recent_.end) recent_ = piece_at(host, end);
    return (recent_.model + host - recent_.host) >> __builtin_ctzll(line_bytes_);
  }

  /// From now on every buffer is new, and so in no cache.
  void forget() {
    pieces_.clear();
    recent_ = {};
  }

 private:
  struct Piece {
    std::uint64_t host = 0;
    std::uint64_t end = 0;
    std::uint64_t model = 0;
  };

  Piece piece_at(std::uint64_t host, std::uint64_t end) {
    // Bounds the map of a program that streams through ever new memory.
    constexpr std::size_t most_pieces = 1 << 16;
    const auto next = pieces_.upper_bound(host);
    if (next != pieces_.end()) {
      if (next->second.host <= host) return next->second;
      end = std::min(end, next->second.host);
    }
    if (pieces_.size() == most_pieces) forget();
    const Piece piece = {host, end, unused_};
    unused_ += (end - host + line_bytes_ - 1) / line_bytes_ * line_bytes_;
    pieces_.emplace(end, piece);
    return piece;
  }

  std::uint64_t line_bytes_;
  std::uint64_t unused_ = 0;
  Piece recent_;
  std::map<std::uint64_t, Piece> pieces_;  ///< By their ends on the host.
};

}  // namespace tilecast::emulator
