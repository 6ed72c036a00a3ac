// Moves a stream that has one writer through a credit ring in remote memory. No core relays, and
// the stream needs no vote and no MPB lines. So the writer runs ahead while the readers compute,
// and a stream that is not in use costs no access.
//
// It serves the chips on which one write reaches all readers. Where cores copy from memory that is
// off the chip, the ring lies at the writer. With multicast, each reader has a copy. A block holds:
//
//   a credit for each reader, at the writer | the count of bytes written | the ring
//
// The count and the credits only rise. Each gets `last_use` added when its core has finished.
#pragma once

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
/// receiver of a point-to-point stream learns its place later.
[[nodiscard]] std::optional<RingPlace> reserve_ring(const StreamConfig& config,
                                                    std::size_t chunk_bytes);

/// What the writer and the readers share.
class RingEnd : public Transport {
 protected:
  RingEnd(const StreamConfig& config, SendBuffer& send_buffer, RecvBuffer& recv_buffer,
          RingPlace place)
      : Transport(config, send_buffer, recv_buffer), place_(place) {}
  ~RingEnd() = default;

  [[nodiscard]] Access& access() const { return backend().access(); }
  [[nodiscard]] bool multicasts() const { return backend().chip().capabilities.posted_writes; }
  [[nodiscard]] std::size_t ring_bytes() const {
    return static_cast<std::size_t>(place_.ring_bytes);
  }

  [[nodiscard]] mpb::Address credit_of(std::size_t reader) const;
  [[nodiscard]] mpb::Address count() const;
  [[nodiscard]] mpb::Address data(std::uint64_t position) const;
  /// As much of `bytes` as lies before the end of the ring.
  [[nodiscard]] std::size_t unwrapped(std::uint64_t position, std::size_t bytes) const;

  RingPlace place_;  // NOLINT(misc-non-private-member-variables-in-classes)
};

class RingWriter final : public RingEnd {
 public:
  RingWriter(const StreamConfig& config, SendBuffer& send_buffer, RecvBuffer& recv_buffer,
             RingPlace place);

  bool step(bool stalled) override;
  void attend() override;
  [[nodiscard]] bool takes_uncopied(std::size_t bytes) override;

 private:
  /// If not, it awaits the credit of a reader that is behind.
  bool has_room(std::size_t bytes);
  void write(std::span<const std::byte> bytes);
  void deliver(const mpb::Move& move);
  void finish();

  std::array<std::span<const int>, 2> rectangles_;  ///< The readers' ranks, for multicasts.
  std::uint64_t written_ = 0;
  std::size_t sent_of_chunk_ = 0;
  std::uint64_t freed_ = 0;  ///< No credit is lower.
  // A pass over the credits, which resumes where it had to wait.
  std::size_t next_reader_ = 0;
  std::uint64_t least_credit_ = UINT64_MAX;
};

class RingReader final : public RingEnd {
 public:
  RingReader(const StreamConfig& config, SendBuffer& send_buffer, RecvBuffer& recv_buffer,
             RingPlace place);

  bool step(bool stalled) override;
  void attend() override;

 private:
  // `seen` is the writer's count, as last read.
  [[nodiscard]] std::uint64_t written() const { return seen % last_use; }
  [[nodiscard]] bool closed() const { return seen >= last_use; }

  void fetch(std::size_t available);
  void publish(mpb::FlagValue credit);
  void finish();

  std::uint64_t read_ = 0;
  std::uint64_t published_ = 0;
};

}  // namespace tilecast::lib
