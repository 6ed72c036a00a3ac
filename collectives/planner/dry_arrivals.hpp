// The chunks of a dry run that have been sent and not yet received, and when each lands.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/memory/uninitialised.hpp"
#include "collectives/planner/dry_hardware.hpp"

namespace tilecast::collectives {

/// A hash table with chains, by receiver and sequence number.
class DryArrivals {
 public:
  explicit DryArrivals(int ranks) {
    std::fill_n(buckets_.data(), static_cast<std::size_t>(ranks) * buckets_per_rank, none);
  }

  [[nodiscard]] bool full() const { return free_ == none && used_ == nodes_.size(); }

  /// It must not be full.
  void add(int rank, std::int64_t sequence, mpb::Picoseconds lands) {
    const Index index = free_ != none ? free_ : used_++;
    if (index == free_) free_ = nodes_[index].next;
    Index& first = bucket(rank, sequence);
    nodes_[index] = {lands, static_cast<std::uint32_t>(sequence), first};
    first = index;
  }

  /// Removes the chunk and returns when it lands; or a negative time if it has not been sent.
  mpb::Picoseconds take(int rank, std::int64_t sequence) {
    for (Index* link = &bucket(rank, sequence); *link != none; link = &nodes_[*link].next) {
      Node& node = nodes_[*link];
      if (node.sequence != static_cast<std::uint32_t>(sequence)) continue;
      const Index index = *link;
      *link = node.next;
      node.next = free_;
      free_ = index;
      return node.lands;
    }
    return -1;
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

  Index used_ = 0;
  Index free_ = none;
  base::Uninitialised<Index, buckets_per_rank * most_dry_cores> buckets_;
  base::Uninitialised<Node, 8192> nodes_;
};

}  // namespace tilecast::collectives
