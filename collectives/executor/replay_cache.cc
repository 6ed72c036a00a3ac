#include "collectives/executor/replay_cache.hpp"

#include <algorithm>
#include <utility>

namespace tilecast::collectives {

ReplayKey ReplayKey::of(const Problem& problem, const std::byte* input, const std::byte* output) {
  constexpr std::uintptr_t apart = UINTPTR_MAX / 2;
  ReplayKey pattern{Signature(problem), problem.bytes};
  // A core that lacks one of the two sides may as well work in place.
  if (input == nullptr || output == nullptr) return pattern;
  const auto shift =
      reinterpret_cast<std::uintptr_t>(input) - reinterpret_cast<std::uintptr_t>(output);
  const std::uint64_t reach = std::uint64_t{problem.bytes} * static_cast<unsigned>(problem.size());
  pattern.shift = std::min(shift, 0 - shift) <= reach ? shift : apart;
  return pattern;
}

bool ReplayCache::worth_keeping(const ReplayKey& pattern) {
  const std::size_t index = index_of(pattern);
  const std::uint64_t bit = std::uint64_t{1} << index;
  Place& place = places_[index];
  const bool free = (named_ & bit) == 0;
  if (!free && place.pattern == pattern) return place.overflows < most_overflows;
  place = {.pattern = pattern, .shortcut = {}};
  named_ |= bit;
  kept_ &= ~bit;
  return free;
}

const Recording* ReplayCache::keep(const ReplayKey& pattern, ChunkIterator& walk) {
  const std::size_t index = index_of(pattern);
  Place& place = places_[index];
  if (walk.course().ticks > offers_.size()) {
    place.overflows = most_overflows;
    return nullptr;
  }
  if (!record(walk, place.shortcut)) {
    ++place.overflows;
    kept_ = offer_count_ = reader_count_ = take_count_ = 0;
    return nullptr;
  }
  kept_ |= std::uint64_t{1} << index;
  return &place.shortcut;
}

void ReplayCache::clear() { kept_ = named_ = offer_count_ = reader_count_ = take_count_ = 0; }

bool ReplayCache::record(ChunkIterator& walk, Recording& shortcut) {
  const Recording::RecordedSend* const first_offer = offers_.data() + offer_count_;
  const RecvChunk* const first_take = takes_.data() + take_count_;
  Recording::RecordedSend next;
  while (walk.sending() || walk.receiving()) {
    const RecvChunk* const take = takes_.data() + take_count_;
    if (offer_is_due(walk) || (walk.sending() && walk.offer_is_early())) {
      const std::span<const Send> readers = walk.readers();
      if (offer_count_ == offers_.size() || reader_count_ + readers.size() > readers_.size()) {
        return false;
      }
      next.offer = walk.offer();
      next.readers = {readers_.data() + reader_count_, readers.size()};
      next.ready = take;
      for (const Send& reader : readers) readers_[reader_count_++] = rank_of(reader);
      offers_[offer_count_++] = std::exchange(next, {});
      walk.offered();
    } else {
      if (take_count_ == takes_.size()) return false;
      if (walk.offer_relays_take()) {
        next.relayed = take;
        next.transient = walk.take_is_transient();
      }
      takes_[take_count_++] = walk.take();
      walk.taken();
    }
  }
  shortcut = {walk.course(),
              {first_offer, offers_.data() + offer_count_},
              {first_take, takes_.data() + take_count_}};
  return true;
}

}  // namespace tilecast::collectives
