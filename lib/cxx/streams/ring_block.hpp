// The block of remote memory in which a stream's ring lies:
//
//   a credit for each reader | where the reader's block lies | two flags for staging | count | ring
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "lib/runtime/services.hpp"
#include "mpb/port/chip.hpp"
#include "mpb/port/move.hpp"

namespace tilecast::lib {

/// Where the block lies in remote memory.
struct RingPlace {
  std::uint64_t offset = 0;
  std::uint64_t ring_bytes = 0;
};

/// What of a stream lies in its writer's MPB (staging.hpp). A spill must raise the count, so
/// `nothing` comes last.
enum class Staged : std::uint8_t {
  as_before,  ///< Its last bytes, with the length and the place of the range before.
  as_listed,  ///< What `staged_range` says.
  nothing,
};

/// A count gets one of these added when no more will come into its ring: `last_use` at the end of
/// the stream, or this if the rest goes to the reader's block.
inline constexpr mpb::FlagValue rest_forwarded = last_use / 2;

constexpr mpb::FlagValue count_of(std::uint64_t written, Staged staged) {
  return 4 * written + static_cast<unsigned>(staged);
}
constexpr std::uint64_t written_in(mpb::FlagValue count) { return count % rest_forwarded / 4; }
constexpr Staged staged_in(mpb::FlagValue count) { return static_cast<Staged>(count % 4); }

/// The addresses in one core's block.
class RingBlock {
 public:
  RingBlock() = default;
  RingBlock(int core, RingPlace place, std::size_t readers)
      : start_(core, static_cast<std::size_t>(place.offset), mpb::Space::remote),
        ring_bytes_(static_cast<std::size_t>(place.ring_bytes)),
        readers_(readers) {}

  [[nodiscard]] static std::size_t whole_lines(std::size_t bytes) {
    return (bytes + mpb::max_line_bytes - 1) / mpb::max_line_bytes * mpb::max_line_bytes;
  }
  [[nodiscard]] static std::size_t bytes_for(std::size_t ring_bytes, std::size_t readers) {
    return count_offset(readers) + mpb::max_line_bytes + ring_bytes;
  }

  [[nodiscard]] int core() const { return start_.core; }
  [[nodiscard]] std::size_t offset() const { return start_.offset; }
  [[nodiscard]] std::size_t ring_bytes() const { return ring_bytes_; }
  [[nodiscard]] mpb::Address credit(std::size_t reader) const {
    return start_ + reader * mpb::flag_bytes;
  }
  /// The offset of the reader's block, or 0 until that is known.
  [[nodiscard]] mpb::Address readers_offset() const { return credit(readers_); }
  // As staging.hpp describes them.
  [[nodiscard]] mpb::Address staged_range() const { return credit(readers_ + 1); }
  [[nodiscard]] mpb::Address progress() const { return credit(readers_ + 2); }

  [[nodiscard]] mpb::Address count() const { return start_ + count_offset(readers_); }
  [[nodiscard]] mpb::Address data(std::uint64_t position) const {
    return count() + mpb::max_line_bytes + static_cast<std::size_t>(position % ring_bytes_);
  }
  /// As much of `bytes` as lies before the end of the ring.
  [[nodiscard]] std::size_t unwrapped(std::uint64_t position, std::size_t bytes) const {
    return std::min(bytes, ring_bytes_ - static_cast<std::size_t>(position % ring_bytes_));
  }

 private:
  [[nodiscard]] static std::size_t count_offset(std::size_t readers) {
    return whole_lines((readers + 3) * mpb::flag_bytes);
  }

  mpb::Address start_;
  std::size_t ring_bytes_ = 0;
  std::size_t readers_ = 0;
};

}  // namespace tilecast::lib
