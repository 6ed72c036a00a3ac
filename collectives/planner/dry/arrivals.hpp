// The chunks of a dry run that have been sent and not yet received, and when each lands.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/memory/uninitialised.hpp"
#include "collectives/planner/dry/ranks.hpp"
#include "collectives/schedule/step.hpp"
#include "mpb/port/costs.hpp"

namespace tilecast::collectives {

/// A hash table with chains, by receiver and sequence number.
class DryArrivals {
 public:
  explicit DryArrivals(int ranks) {
    std::fill_n(buckets_.data(), static_cast<std::size_t>(ranks) * buckets_per_rank, none);
  }

  /// True if it may lack room for all the readers of one more chunk.
  [[nodiscard]] bool nearly_full() const { return count_ + max_fan > nodes_.size(); }

  /// It must not be full. Returns the place for the time at which the chunk lands.
  mpb::Picoseconds& add(int rank, std::int64_t sequence) {
    const Index index = free_ != none ? free_ : used_++;
    ++count_;
    if (index == free_) free_ = nodes_[index].next;
    Index& first = bucket(rank, sequence);
    nodes_[index] = {0, static_cast<std::uint32_t>(sequence), first};
    first = index;
    return nodes_[index].lands;
  }

  /// Null if the chunk has not been sent.
  const mpb::Picoseconds* find(int rank, std::int64_t sequence) {
    const Index index = link_to(rank, sequence);
    return index == none ? nullptr : &nodes_[index].lands;
  }

  /// It must be there.
  void remove(int rank, std::int64_t sequence) {
    Index& link = link_to(rank, sequence);
    const Index index = link;
    link = nodes_[index].next;
    nodes_[index].next = free_;
    free_ = index;
    --count_;
  }

 private:
  using Index = std::uint16_t;
  static constexpr Index none = UINT16_MAX;
  static constexpr std::size_t buckets_per_rank = 16;

  struct Node {
    mpb::Picoseconds lands = 0;
    std::uint32_t sequence = 0;
    Index next = none;
  };

  Index& bucket(int rank, std::int64_t sequence) {
    return buckets_[static_cast<std::size_t>(rank) * buckets_per_rank +
                    static_cast<std::size_t>(sequence) % buckets_per_rank];
  }

  Index& link_to(int rank, std::int64_t sequence) {
    Index* link = &bucket(rank, sequence);
    while (*link != none && nodes_[*link].sequence != static_cast<std::uint32_t>(sequence)) {
      link = &nodes_[*link].next;
    }
    return *link;
  }

  std::size_t count_ = 0;
  Index used_ = 0;
  Index free_ = none;
  base::Uninitialised<Index, buckets_per_rank * most_dry_cores> buckets_;
  base::Uninitialised<Node, 8192> nodes_;
};

}  // namespace tilecast::collectives
