// The steps of a dry run's schedule, and cursors over their chunks. The executor keeps the current
// steps of its one core. A dry run has no room for those of all cores, so it keeps the few that
// were used last, and computes others again.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/schedule.hpp"

namespace tilecast::collectives {

/// Counted from the start of the call, so those of the call before are negative.
using Tick = std::int64_t;

/// Points to one chunk among a core's sends, or among its receives.
struct DryCursor {
  Tick tick = 0;
  std::size_t step = 0;
  std::size_t offset = 0;  ///< Of the chunk in its block.
  std::size_t item = 0;    ///< Among the step's sends or receives.
};

/// A sample of a schedule: `count` windows of consecutive steps, evenly spread. Each step's sends
/// meet its receives, so the windows can run as a schedule of their own.
struct StepWindows {
  std::size_t count = 1;
  std::size_t length = 0;  ///< Zero stands for all steps.
};

/// It numbers only the steps in the windows.
class DrySteps {
 public:
  /// The arguments must outlive it.
  DrySteps(const Problem& problem, const Schedule& schedule, const Shape& shape,
           StepWindows windows)
      : problem_(problem),
        schedule_(schedule),
        window_length_(windows.length != 0 ? windows.length : shape.steps),
        window_spacing_(shape.steps / windows.count),
        steps_(window_length_ * windows.count),
        chunk_(std::min(schedule.parameters.chunk, shape.longest)),
        ticks_per_step_(chunk_ == 0 ? 1 : ceil_div(shape.longest, chunk_)) {}

  [[nodiscard]] std::size_t chunk() const { return chunk_; }
  /// Also the tick of a cursor that is past its last chunk.
  [[nodiscard]] Tick ticks() const { return static_cast<Tick>(steps_ * ticks_per_step_); }
  /// One for each step that it has computed, and more for a wide one.
  [[nodiscard]] std::size_t effort() const { return effort_; }

  /// Valid while no more than two other steps are asked for.
  const Step& step(int rank, std::size_t index) {
    Cached* found = cache_.data();
    for (Cached& cached : cache_) {
      if (cached.rank == rank && cached.index == index) {
        cached.last_use = ++uses_;
        return cached.step;
      }
      if (cached.last_use < found->last_use) found = &cached;
    }
    schedule_.step(problem_, rank, start_of(index / window_length_) + index % window_length_,
                   found->step);
    found->rank = rank;
    found->index = index;
    found->last_use = ++uses_;
    effort_ += 1 + (found->step.sends().size() + found->step.receives().size()) / 8;
    return found->step;
  }

  /// The first step after `index` in which the core may have work.
  [[nodiscard]] std::size_t next_busy(int rank, std::size_t index) {
    std::size_t next = step(rank, index).next();
    if (window_spacing_ != window_length_) {
      const std::size_t window = std::min(next / window_spacing_, steps_ / window_length_);
      const std::size_t within = next - std::min(next, start_of(window));
      next = window * window_length_ + std::min(within, window_length_);
    }
    return std::min(std::max(next, index + 1), steps_);
  }

  // `Item` is `Send` or `Receive`.

  template <class Item>
  DryCursor first(int rank) {
    DryCursor cursor;
    advance<Item>(rank, cursor, 0);
    return cursor;
  }

  template <class Item>
  const Item& at(int rank, const DryCursor& cursor) {
    return items<Item>(step(rank, cursor.step))[cursor.item];
  }

  /// Passes over `count` items, and then over those that have no chunk in their tick.
  template <class Item>
  void advance(int rank, DryCursor& cursor, std::size_t count = 1) {
    cursor.item += count;
    while (cursor.step < steps_) {
      const std::span<const Item> all = items<Item>(step(rank, cursor.step));
      for (; cursor.item < all.size(); ++cursor.item) {
        if (cursor.offset == 0 || cursor.offset < length(all[cursor.item])) return;
      }
      const auto goes_on = [&](const Item& item) { return length(item) > cursor.offset + chunk_; };
      if (std::ranges::any_of(all, goes_on)) {
        cursor = {cursor.tick + 1, cursor.step, cursor.offset + chunk_};
      } else {
        const std::size_t index = next_busy(rank, cursor.step);
        cursor = {static_cast<Tick>(index * ticks_per_step_), index};
      }
    }
  }

 private:
  struct Cached {
    int rank = -1;
    std::size_t index = 0;
    std::size_t last_use = 0;
    Step step;
  };

  /// The schedule's own number of a window's first step.
  [[nodiscard]] std::size_t start_of(std::size_t window) const {
    return window * window_spacing_ + (window_spacing_ - window_length_) / 2;
  }

  static std::size_t length(const Send& send) { return send.block.bytes; }
  static std::size_t length(const Receive& receive) { return receive.into.bytes; }

  template <class Item>
  static std::span<const Item> items(const Step& step) {
    if constexpr (std::is_same_v<Item, Send>) {
      return step.sends();
    } else {
      return step.receives();
    }
  }

  const Problem& problem_;
  const Schedule& schedule_;
  std::size_t window_length_;
  std::size_t window_spacing_;
  std::size_t steps_;
  std::size_t chunk_;
  std::size_t ticks_per_step_;
  std::size_t effort_ = 0;
  std::size_t uses_ = 0;
  std::array<Cached, 3> cache_;
};

}  // namespace tilecast::collectives
