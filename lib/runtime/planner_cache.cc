#include "lib/runtime/planner_cache.hpp"

#include <new>

namespace tilecast::lib {

PlannerCache::Entry& PlannerCache::find(std::uint64_t members) {
  std::size_t count = 0;
  Entry** unused = nullptr;
  Entry** link = &first_;
  for (; *link != nullptr && (*link)->members != members; link = &(*link)->next) {
    if ((*link)->users == 0) unused = link;
    ++count;
  }
  const bool found = *link != nullptr;
  if (!found && count >= capacity && unused != nullptr) link = unused;

  Entry* entry = *link;
  if (entry != nullptr) *link = entry->next;
  if (!found) {
    entry = new (entry != nullptr ? entry : reserve_private(backend_, sizeof(Entry))) Entry;
    entry->members = members;
    entry->planner.never_offload();
  }
  entry->next = first_;
  first_ = entry;
  return *entry;
}

}  // namespace tilecast::lib
