#include "collectives/executor/replay_cache.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <new>
#include <utility>

namespace tilecast::collectives {
namespace {

/// The offsets in a buffer from the first byte that some blocks touch to the last.
struct Hull {
  std::size_t first = SIZE_MAX;
  std::size_t end = 0;

  void add(const Block& block) {
    if (block.bytes == 0) return;
    first = std::min(first, block.offset);
    end = std::max(end, block.offset + block.bytes);
  }
  template <class Byte>
  [[nodiscard]] std::span<Byte> in(Byte* buffer) const {
    return end == 0 ? std::span<Byte>() : std::span(buffer + first, end - first);
  }
};

}  // namespace

mpb::CallBuffers Recording::call_buffers(const Buffers& buffers,
                                         const mpb::Combiner& combiner) const {
  std::array<Hull, 3> used;  // By `Buffer`.
  const auto use = [&](const Block& block) {
    used[static_cast<std::size_t>(block.buffer)].add(block);
  };
  Hull result;
  bool folds = false;
  for (const RecordedSend& each : sends) use(each.send.block);
  for (const RecvChunk& recv : recvs) {
    use(recv.into);
    if (recv.into.buffer == Buffer::output) result.add(recv.into);
    if (recv.peer == Receive::local) use(recv.source);
    if (recv.combine != Combine::none) use(recv.operand);
    folds |= recv.combine != Combine::none;
  }
  return {{used[0].in(buffers.input), used[1].in(buffers.output), used[2].in(buffers.scratch)},
          result.in(buffers.output),
          folds ? &combiner : nullptr};
}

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
