// Records this core's chunks in short collectives, so that a repeated call skips the planner and
// the schedule. On a workstation those cost more than the transfers.
//
// A replay gives the executor exactly the chunks that the iterator would, so the members of a team
// need not agree on whether they replay.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/memory/uninitialised.hpp"
#include "collectives/executor/chunk_iterator.hpp"

namespace tilecast::collectives {

/// All that a core's chunks depend on, given the team, its budget and the choice of algorithm.
struct ReplayKey {
  Signature signature;
  std::size_t bytes = 0;
  /// The input's address less the output's; a fixed value if they are too far apart to overlap.
  std::uintptr_t shift = 0;

  static ReplayKey of(const Problem& problem, const std::byte* input, const std::byte* output);
  friend bool operator==(const ReplayKey&, const ReplayKey&) = default;
};

struct Recording {
  struct RecordedSend {
    SendChunk send;
    std::span<const int> readers;
    const RecvChunk* ready = nullptr;  ///< Its data is final once the receives have come this far.
    const RecvChunk* relayed = nullptr;  ///< The receive whose chunk it forwards, if any.
    bool transient = false;
  };

  [[nodiscard]] mpb::CallBuffers call_buffers(const Buffers& buffers,
                                              const mpb::Combiner& combiner) const;

  ChunkPlan plan;
  std::span<const RecordedSend> sends;
  std::span<const RecvChunk> recvs;
};

class Replay {
 public:
  explicit Replay(const Recording& recording)
      : plan_(recording.plan),
        send_(recording.sends.data()),
        sends_end_(send_ + recording.sends.size()),
        recv_(recording.recvs.data()),
        recvs_end_(recv_ + recording.recvs.size()) {}

  [[nodiscard]] const ChunkPlan& plan() const { return plan_; }

  [[nodiscard]] bool sending() const { return send_ != sends_end_; }
  [[nodiscard]] const SendChunk& next_send() const { return send_->send; }
  [[nodiscard]] std::span<const int> readers() const { return send_->readers; }
  void pop_send() { ++send_; }

  [[nodiscard]] bool receiving() const { return recv_ != recvs_end_; }
  [[nodiscard]] const RecvChunk& next_recv() const { return *recv_; }
  void pop_recv() { ++recv_; }

  [[nodiscard]] bool send_is_ready() const { return recv_ >= send_->ready; }
  [[nodiscard]] bool send_relays_recv() const { return sending() && recv_ == send_->relayed; }
  [[nodiscard]] bool recv_is_transient() const { return send_->transient; }

 private:
  const ChunkPlan& plan_;
  const Recording::RecordedSend* send_;
  const Recording::RecordedSend* sends_end_;
  const RecvChunk* recv_;
  const RecvChunk* recvs_end_;
};

/// One team's recordings, in a direct-mapped cache. When their storage is full, all are dropped.
/// The first few calls touch only the start of this object.
class ReplayCache {
 public:
  ReplayCache() = default;
  ReplayCache(const ReplayCache&) = delete;
  ReplayCache& operator=(const ReplayCache&) = delete;

  [[nodiscard]] const Recording* find(const ReplayKey& key) const {
    const std::size_t index = index_of(key);
    if ((recorded_ >> index & 1U) == 0) return nullptr;
    const Entry& entry = *entries_[index];
    return entry.key == key ? &entry.recording : nullptr;
  }

  /// Notes a call that `find` missed. True if its entry is free, or if it was also the last call to
  /// miss that entry. So a program whose calls all differ records almost nothing.
  bool worth_recording(const ReplayKey& key);
  /// Runs the iterator to its end. Null if the storage is too small, or the call multicasts.
  const Recording* record(const ReplayKey& key, ChunkIterator& iterator);

  void clear();

 private:
  static constexpr std::size_t entry_count = 64;
  static constexpr int most_overflows = 2;

  struct Entry {
    ReplayKey key;
    Recording recording;
    /// How often it has overflowed the storage. After two, it would only keep evicting others.
    int overflows = 0;
  };

  /// Neighbouring roots get different entries, and so do most lengths.
  static std::size_t index_of(const ReplayKey& key) {
    const std::uint32_t spread = static_cast<std::uint32_t>(key.bytes) * 0x9e37'79b9U >> 26U;
    return (key.signature.hash() + spread) % entry_count;
  }

  struct Counts {
    std::size_t sends = 0;
    std::size_t readers = 0;
    std::size_t recvs = 0;

    [[nodiscard]] constexpr std::size_t bytes() const {
      // An even number of readers keeps what follows them aligned.
      return sends * sizeof(Recording::RecordedSend) + recvs * sizeof(RecvChunk) +
             (readers + readers % 2) * sizeof(int);
    }
  };

  static constexpr std::size_t storage_bytes =
      max_fan * (sizeof(Recording::RecordedSend) + 2 * sizeof(RecvChunk) + 4 * sizeof(int));
  static constexpr std::size_t first_entry_count = 3;

  static Counts count(ChunkIterator& iterator);
  Recording fill(ChunkIterator& iterator, const Counts& counts);

  // A bit for each entry.
  std::uint64_t recorded_ = 0;
  std::uint64_t keyed_ = 0;  ///< The entry has a key.

  std::size_t used_bytes_ = 0;
  std::size_t used_entries_ = 0;
  base::Uninitialised<Entry*, entry_count> entries_;  ///< Valid for those that have a key.
  base::Uninitialised<Entry, first_entry_count> first_entries_;
  alignas(std::uint64_t) base::Uninitialised<std::byte, storage_bytes> storage_;
  base::Uninitialised<Entry, entry_count - first_entry_count> later_entries_;
};

}  // namespace tilecast::collectives
