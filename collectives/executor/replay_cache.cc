#include "collectives/executor/replay_cache.hpp"

#include <algorithm>
#include <cstdint>
#include <new>
#include <utility>

namespace tilecast::collectives {

ReplayKey ReplayKey::of(const Problem& problem, const std::byte* input, const std::byte* output) {
  constexpr std::uintptr_t apart = UINTPTR_MAX / 2;
  ReplayKey key{Signature(problem), problem.bytes};
  // A core that lacks one of the two sides may as well work in place.
  if (input == nullptr || output == nullptr) return key;
  const auto shift =
      reinterpret_cast<std::uintptr_t>(input) - reinterpret_cast<std::uintptr_t>(output);
  const std::uint64_t reach = std::uint64_t{problem.bytes} * static_cast<unsigned>(problem.size());
  key.shift = std::min(shift, 0 - shift) <= reach ? shift : apart;
  return key;
}

bool ReplayCache::worth_recording(const ReplayKey& key) {
  const std::size_t index = index_of(key);
  const std::uint64_t bit = std::uint64_t{1} << index;
  const bool free = (keyed_ & bit) == 0;
  if (free) {
    const std::size_t next = used_entries_++;
    entries_[index] = next < first_entry_count ? &first_entries_[next]
                                               : &later_entries_[next - first_entry_count];
  }
  Entry& entry = *entries_[index];
  if (!free && entry.key == key) return entry.overflows < most_overflows;
  entry = {.key = key, .recording = {}};
  keyed_ |= bit;
  recorded_ &= ~bit;
  return free;
}

const Recording* ReplayCache::record(const ReplayKey& key, ChunkIterator& iterator) {
  const std::size_t index = index_of(key);
  Entry& entry = *entries_[index];
  if (iterator.plan().ticks > std::uint64_t{max_fan} || iterator.plan().multicasts) {
    entry.overflows = most_overflows;
    return nullptr;
  }
  const Counts counts = count(iterator);
  if (counts.bytes() > storage_bytes - used_bytes_) {
    ++entry.overflows;
    recorded_ = used_bytes_ = 0;
    return nullptr;
  }
  iterator.rewind();
  entry.recording = fill(iterator, counts);
  recorded_ |= std::uint64_t{1} << index;
  return &entry.recording;
}

void ReplayCache::clear() { recorded_ = keyed_ = used_bytes_ = used_entries_ = 0; }

ReplayCache::Counts ReplayCache::count(ChunkIterator& iterator) {
  Counts counts;
  while (iterator.sending() || iterator.receiving()) {
    if (send_is_due(iterator)) {
      ++counts.sends;
      counts.readers += iterator.readers().size();
      iterator.pop_send();
    } else {
      ++counts.recvs;
      iterator.pop_recv();
    }
  }
  return counts;
}

Recording ReplayCache::fill(ChunkIterator& iterator, const Counts& counts) {
  auto* send = reinterpret_cast<Recording::RecordedSend*>(storage_.data() + used_bytes_);
  auto* recv = reinterpret_cast<RecvChunk*>(send + counts.sends);
  auto* reader = reinterpret_cast<int*>(recv + counts.recvs);
  used_bytes_ += counts.bytes();
  const Recording recording{iterator.plan(), {send, counts.sends}, {recv, counts.recvs}};
  Recording::RecordedSend next;
  while (iterator.sending() || iterator.receiving()) {
    if (send_is_due(iterator) || (iterator.sending() && iterator.send_is_ready())) {
      next.send = iterator.next_send();
      next.readers = {reader, iterator.readers().size()};
      next.ready = recv;
      for (const Send& each : iterator.readers()) new (reader++) int(rank_of(each));
      new (send++) Recording::RecordedSend(std::exchange(next, {}));
      iterator.pop_send();
    } else {
      if (iterator.send_relays_recv()) {
        next.relayed = recv;
        next.transient = iterator.recv_is_transient();
      }
      new (recv++) RecvChunk(iterator.next_recv());
      iterator.pop_recv();
    }
  }
  return recording;
}

}  // namespace tilecast::collectives
