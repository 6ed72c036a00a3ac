// Remembers this core's chunks in the short collectives that a program repeats, so that the next
// one skips the planner and the schedule. Those cost a host more than the transfers themselves.
//
// A replay answers the conveyor exactly as the walk would, so each core decides for itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/memory/uninitialised.hpp"
#include "collectives/executor/chunk_iterator.hpp"

namespace tilecast::collectives {

/// All that a core's chunks depend on, within one team, room and choice of algorithm.
struct ReplayKey {
  Signature signature;
  std::size_t bytes = 0;
  /// The input's address less the output's; one value for all that cannot overlap.
  std::uintptr_t shift = 0;

  static ReplayKey of(const Problem& problem, const std::byte* input, const std::byte* output);
  friend bool operator==(const ReplayKey&, const ReplayKey&) = default;
};

struct Recording {
  struct RecordedSend {
    SendChunk offer;
    std::span<const int> readers;
    const RecvChunk* ready = nullptr;    ///< Its data is final once the takes have come this far.
    const RecvChunk* relayed = nullptr;  ///< The take that it relays, if any.
    bool transient = false;
  };

  ChunkPlan course;
  std::span<const RecordedSend> offers;
  std::span<const RecvChunk> takes;
};

class Replay {
 public:
  explicit Replay(const Recording& shortcut)
      : course_(shortcut.course),
        offer_(shortcut.offers.data()),
        offers_end_(offer_ + shortcut.offers.size()),
        take_(shortcut.takes.data()),
        takes_end_(take_ + shortcut.takes.size()) {}

  [[nodiscard]] const ChunkPlan& course() const { return course_; }

  [[nodiscard]] bool sending() const { return offer_ != offers_end_; }
  [[nodiscard]] const SendChunk& offer() const { return offer_->offer; }
  [[nodiscard]] std::span<const int> readers() const { return offer_->readers; }
  void offered() { ++offer_; }

  [[nodiscard]] bool receiving() const { return take_ != takes_end_; }
  [[nodiscard]] const RecvChunk& take() const { return *take_; }
  void taken() { ++take_; }

  [[nodiscard]] bool offer_is_early() const { return take_ >= offer_->ready; }
  [[nodiscard]] bool offer_relays_take() const { return sending() && take_ == offer_->relayed; }
  [[nodiscard]] bool take_is_transient() const { return offer_->transient; }

 private:
  const ChunkPlan& course_;
  const Recording::RecordedSend* offer_;
  const Recording::RecordedSend* offers_end_;
  const RecvChunk* take_;
  const RecvChunk* takes_end_;
};

/// One team's shortcuts. When their room runs out, all are forgotten.
class ReplayCache {
 public:
  ReplayCache() = default;
  ReplayCache(const ReplayCache&) = delete;
  ReplayCache& operator=(const ReplayCache&) = delete;

  [[nodiscard]] const Recording* find(const ReplayKey& pattern) const {
    const std::size_t index = index_of(pattern);
    const Place& place = places_[index];
    return (kept_ >> index & 1U) != 0 && place.pattern == pattern ? &place.shortcut : nullptr;
  }

  /// Notes a call that `find` did not know. True if it is worth keeping: its place is free, or it
  /// was the last to want that place. So a program whose calls all differ records next to nothing.
  bool worth_keeping(const ReplayKey& pattern);
  /// Follows the walk to its end. Null if that is too far.
  const Recording* keep(const ReplayKey& pattern, ChunkIterator& walk);

  void clear();

 private:
  static constexpr std::size_t place_count = 64;
  static constexpr int most_overflows = 2;

  struct Place {
    ReplayKey pattern;
    Recording shortcut;
    /// How often it has run out of room. After a second time it would only keep evicting others.
    int overflows = 0;
  };

  /// Neighbouring roots have different places, and so do most lengths.
  static std::size_t index_of(const ReplayKey& pattern) {
    const std::uint32_t spread = static_cast<std::uint32_t>(pattern.bytes) * 0x9e37'79b9U >> 26U;
    return (pattern.signature.hash() + spread) % place_count;
  }

  /// False if the room has run out.
  bool record(ChunkIterator& walk, Recording& shortcut);

  // A bit for each place.
  std::uint64_t kept_ = 0;
  std::uint64_t named_ = 0;  ///< It has a pattern.

  std::size_t offer_count_ = 0;
  std::size_t reader_count_ = 0;
  std::size_t take_count_ = 0;
  base::Uninitialised<Place, place_count> places_;
  base::Uninitialised<Recording::RecordedSend, max_fan> offers_;
  base::Uninitialised<int, std::size_t{4} * max_fan> readers_;
  base::Uninitialised<RecvChunk, std::size_t{2} * max_fan> takes_;
};

}  // namespace tilecast::collectives
