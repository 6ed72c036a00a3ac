#include "collectives/executor/replay_cache.hpp"

#include <algorithm>
#include <cstdint>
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
  Entry& entry = entries_[index];
  const bool free = (keyed_ & bit) == 0;
  if (!free && entry.key == key) return entry.overflows < most_overflows;
  entry = {.key = key, .recording = {}};
  keyed_ |= bit;
  recorded_ &= ~bit;
  return free;
}

const Recording* ReplayCache::record(const ReplayKey& key, ChunkIterator& iterator) {
  const std::size_t index = index_of(key);
  Entry& entry = entries_[index];
  if (iterator.plan().ticks > sends_.size() || iterator.plan().multicasts) {
    entry.overflows = most_overflows;
    return nullptr;
  }
  if (!fill(iterator, entry.recording)) {
    ++entry.overflows;
    recorded_ = send_count_ = reader_count_ = recv_count_ = 0;
    return nullptr;
  }
  recorded_ |= std::uint64_t{1} << index;
  return &entry.recording;
}

void ReplayCache::clear() { recorded_ = keyed_ = send_count_ = reader_count_ = recv_count_ = 0; }

bool ReplayCache::fill(ChunkIterator& iterator, Recording& recording) {
  const Recording::RecordedSend* const first_send = sends_.data() + send_count_;
  const RecvChunk* const first_recv = recvs_.data() + recv_count_;
  Recording::RecordedSend next;
  while (iterator.sending() || iterator.receiving()) {
    const RecvChunk* const recv = recvs_.data() + recv_count_;
    if (send_is_due(iterator) || (iterator.sending() && iterator.send_is_ready())) {
      const std::span<const Send> readers = iterator.readers();
      if (send_count_ == sends_.size() || reader_count_ + readers.size() > readers_.size()) {
        return false;
      }
      next.send = iterator.next_send();
      next.readers = {readers_.data() + reader_count_, readers.size()};
      next.ready = recv;
      for (const Send& reader : readers) readers_[reader_count_++] = rank_of(reader);
      sends_[send_count_++] = std::exchange(next, {});
      iterator.pop_send();
    } else {
      if (recv_count_ == recvs_.size()) return false;
      if (iterator.send_relays_recv()) {
        next.relayed = recv;
        next.transient = iterator.recv_is_transient();
      }
      recvs_[recv_count_++] = iterator.next_recv();
      iterator.pop_recv();
    }
  }
  recording = {iterator.plan(),
               {first_send, sends_.data() + send_count_},
               {first_recv, recvs_.data() + recv_count_}};
  return true;
}

}  // namespace tilecast::collectives
