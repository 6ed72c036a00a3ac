// Reserving a resource that has other reservations ahead.
#include "emulator/network/resource.hpp"

namespace tilecast::emulator {

void Resource::save_previous(Picoseconds now) {
  // Past intervals are dropped only when the vector would have to grow, which amortises the cost.
  // `reserve_among_others` adds two more intervals after this one.
  if (earlier_.size() + 3 > earlier_.capacity()) {
    std::erase_if(earlier_, [now](const Interval& interval) { return interval.end <= now; });
  }
  earlier_.push_back(previous_);
}

Picoseconds Resource::reserve_among_others(Picoseconds now, Picoseconds arrival,
                                           Picoseconds duration) {
  if (previous_.end <= now) earlier_.clear();
  save_previous(now);
  earlier_.push_back(last_);
  const Picoseconds start = reserve_in_gap(arrival, duration);
  for (Interval* latest : {&last_, &previous_}) {
    *latest = earlier_.empty() ? Interval{} : earlier_.back();
    if (!earlier_.empty()) earlier_.pop_back();
  }
  return start;
}

Picoseconds Resource::reserve_in_gap(Picoseconds arrival, Picoseconds duration) {
  auto next = earlier_.end();
  while (next != earlier_.begin() && std::prev(next)->end > arrival) --next;
  Picoseconds start = arrival;
  for (; next != earlier_.end() && next->start < start + duration; ++next) start = next->end;

  const Picoseconds end = start + duration;
  const bool joins_previous = next != earlier_.begin() && std::prev(next)->end == start;
  const bool joins_next = next != earlier_.end() && next->start == end;
  if (joins_previous) {
    std::prev(next)->end = joins_next ? next->end : end;
    if (joins_next) earlier_.erase(next);
  } else if (joins_next) {
    next->start = start;
  } else {
    earlier_.insert(next, {start, end});
  }
  return start;
}

}  // namespace tilecast::emulator
