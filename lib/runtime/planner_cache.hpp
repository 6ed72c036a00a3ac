// The planners of the teams that own no lines. Teams with the same members share one, and an idle
// team has none.
#pragma once

#include <cstddef>
#include <cstdint>

#include "collectives/planner/planner.hpp"
#include "lib/runtime/backend.hpp"

namespace tilecast::lib {

class PlannerCache {
 public:
  struct Entry {
    std::uint64_t members = 0;  ///< A digest of the cores, by rank.
    int users = 0;              ///< It is not evicted while it has any.
    Entry* next = nullptr;
    collectives::Planner planner;
  };

  explicit PlannerCache(Backend& backend) : backend_(backend) {}

  /// Without users, it is valid until the next call.
  Entry& find(std::uint64_t members);

 private:
  /// Beyond so many entries, the least recently used one that has no users is evicted.
  static constexpr std::size_t capacity = 16;

  Backend& backend_;
  Entry* first_ = nullptr;  ///< The most recently used.
};

}  // namespace tilecast::lib
