// Moves a stream that has one writer through a credit ring in remote memory. No core relays, and
// the stream needs no vote and no MPB lines. So the writer runs ahead while the readers compute,
// and a stream that is not in use costs no access.
//
// A block of remote memory holds a credit for each reader, where the reader's block lies, the count
// of bytes written, and then the ring. Counts and credits only rise. The readers read
//
// - without DMA, the writer's ring, which lies off the chip;
// - in a broadcast with multicast, their own rings, which all lie at one offset;
// - from point to point with DMA, the writer's ring, until the writer knows the reader's.
//
// So a writer never waits for its reader to open the stream, or to finish it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "lib/cxx/streams/transport.hpp"

namespace tilecast::lib {

/// Where the block lies in remote memory.
struct RingPlace {
  std::uint64_t offset = 0;
  std::uint64_t ring_bytes = 0;
};

/// The same on all members.
[[nodiscard]] bool suits_ring(const StreamConfig& config);

/// Collective for a broadcast, and then empty on all members if remote memory has no room. The
/// receiver of a point-to-point stream gets a block of its own, or one of no bytes.
[[nodiscard]] std::optional<RingPlace> reserve_ring(const StreamConfig& config,
                                                    std::size_t chunk_bytes);

/// The addresses in one core's block.
class RingBlock {
 public:
  RingBlock() = default;
  RingBlock(int core, RingPlace place, std::size_t readers);

  [[nodiscard]] static std::size_t bytes_for(std::size_t ring_bytes, std::size_t readers);

  [[nodiscard]] std::size_t offset() const { return start_.offset; }
  [[nodiscard]] std::size_t ring_bytes() const { return ring_bytes_; }
  [[nodiscard]] mpb::Address credit(std::size_t reader) const {
    return start_ + reader * mpb::flag_bytes;
  }
  /// The offset of the reader's block, or 0 until that is known.
  [[nodiscard]] mpb::Address readers_offset() const { return credit(readers_); }
  [[nodiscard]] mpb::Address count() const { return start_ + count_offset(readers_); }
  [[nodiscard]] mpb::Address data(std::uint64_t position) const {
    return count() + mpb::max_line_bytes + static_cast<std::size_t>(position % ring_bytes_);
  }
  /// As much of `bytes` as lies before the end of the ring.
  [[nodiscard]] std::size_t unwrapped(std::uint64_t position, std::size_t bytes) const {
    return std::min(bytes, ring_bytes_ - static_cast<std::size_t>(position % ring_bytes_));
  }

 private:
  [[nodiscard]] static std::size_t count_offset(std::size_t readers);

  mpb::Address start_;
  std::size_t ring_bytes_ = 0;
  std::size_t readers_ = 0;
};

class RingWriter final : public Transport {
 public:
  RingWriter(const StreamConfig& config, SendBuffer& send_buffer, RecvBuffer& recv_buffer,
             RingPlace place);

  bool step(bool stalled) override;
  bool attend() override;
  [[nodiscard]] bool takes_uncopied(std::size_t bytes) override;

 private:
  /// If not, it awaits the credit of a reader that is behind.
  bool has_room(std::size_t bytes);
  /// `stays` says that the bytes will still be there during the next write.
  void write(std::span<const std::byte> bytes, bool stays);
  void multicast(const mpb::Move& move);
  /// True once the reader's block is known.
  bool forwards();
  void complete_put();
  void finish();

  RingPlace place_;
  RingBlock own_;
  std::optional<RingBlock> readers_;                ///< The block to which it forwards.
  Pending* put_ = nullptr;                          ///< The last one there.
  std::array<std::span<const int>, 2> rectangles_;  ///< The readers' ranks, for multicasts.
  std::uint64_t written_ = 0;
  std::size_t sent_of_chunk_ = 0;
  std::uint64_t freed_ = 0;  ///< No credit is lower.
  // A pass over the credits, which resumes where it had to wait.
  std::size_t next_reader_ = 0;
  std::uint64_t least_credit_ = UINT64_MAX;
};

class RingReader final : public Transport {
 public:
  RingReader(const StreamConfig& config, SendBuffer& send_buffer, RecvBuffer& recv_buffer,
             RingPlace place);

  bool step(bool stalled) override;
  bool attend() override;

 private:
  void meet_writer();
  void fetch(std::size_t available);
  void publish(mpb::FlagValue credit);
  void finish();

  RingPlace own_place_;
  RingPlace writers_place_;
  RingBlock writers_;
  RingBlock source_;  ///< The writer's, or this core's own. `seen` is its count, as last read.
  std::uint64_t read_ = 0;
  std::uint64_t published_ = 0;
};

}  // namespace tilecast::lib
