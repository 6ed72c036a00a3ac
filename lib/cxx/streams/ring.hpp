// Moves a stream that has one writer through a credit ring in remote memory. No core relays, and
// the stream needs no vote and no MPB lines. So the writer runs ahead while the readers compute,
// and a stream that is not in use costs no access.
//
// The writer publishes a count of what it has written, and each reader a credit (ring_block.hpp).
// Both only rise. The readers read
//
// - without DMA, the writer's ring, which lies off the chip, or what is staged (staging.hpp);
// - in a broadcast with multicast, their own rings, which all lie at one offset;
// - from point to point with DMA, the writer's ring, until the writer knows the reader's.
//
// So a writer never waits for its reader to open the stream, or to finish it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "lib/cxx/streams/ring_block.hpp"
#include "lib/cxx/streams/staging.hpp"
#include "lib/cxx/streams/transport.hpp"

namespace tilecast::lib {

/// The same on all members.
[[nodiscard]] bool suits_ring(const StreamConfig& config);

/// Collective for a broadcast, and then empty on all members if remote memory has no room. The
/// receiver of a point-to-point stream gets a block of its own, or one of no bytes.
[[nodiscard]] std::optional<RingPlace> reserve_ring(const StreamConfig& config,
                                                    std::size_t chunk_bytes);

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
  /// Returns the bytes that are left for the ring.
  std::span<const std::byte> stage(std::span<const std::byte> bytes);
  [[nodiscard]] mpb::FlagValue count() const;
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
  std::optional<StagingWriter> staging_;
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
  StagingReader staging_;
  std::uint64_t read_ = 0;
  std::uint64_t published_ = 0;
};

}  // namespace tilecast::lib
