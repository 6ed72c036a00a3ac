// Where a core of a dry run is in its schedule. The executor keeps two steps for its one core. A
// dry run keeps two for all cores together, and computes a step again when it needs it.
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

using Tick = std::int64_t;

/// A core's next send, or its next receive.
struct DryCursor {
  Tick tick = 0;
  std::size_t index = 0;   ///< Of the step.
  std::size_t offset = 0;  ///< Of the chunk in its block.
  std::size_t item = 0;
};

/// Some evenly spread runs of a schedule's steps. Each step is complete in itself, so they are a
/// schedule too, though one that computes nothing of use.
struct StepWindows {
  std::size_t count = 1;
  std::size_t length = 0;  ///< Zero stands for all steps.
};

/// Its indices count only the steps in the windows.
class DrySteps {
 public:
  /// The arguments must outlive it.
  DrySteps(const Problem& problem, const Schedule& schedule, const Shape& shape,
           StepWindows windows)
      : problem_(problem),
        schedule_(schedule),
        window_(windows.length != 0 ? windows.length : shape.steps),
        period_(shape.steps / windows.count),
        steps_(window_ * windows.count),
        chunk_(std::min(schedule.parameters.chunk, shape.longest)),
        ticks_per_step_(chunk_ == 0 ? 1 : ceil_div(shape.longest, chunk_)) {}

  [[nodiscard]] std::size_t chunk() const { return chunk_; }
  /// Also the tick of a cursor that is past its last item.
  [[nodiscard]] Tick ticks() const { return static_cast<Tick>(steps_ * ticks_per_step_); }
  /// A measure of the time that computing steps has taken.
  [[nodiscard]] std::size_t effort() const { return effort_; }

  /// Valid until two other steps have been asked for.
  const Step& step(int rank, std::size_t index) {
    if (!loaded_[latest_].is(rank, index)) latest_ = 1 - latest_;
    Loaded& loaded = loaded_[latest_];
    if (!loaded.is(rank, index)) {
      schedule_.step(problem_, rank, first_of(index / window_) + index % window_, loaded.step);
      loaded.rank = rank;
      loaded.index = index;
      effort_ += 1 + (loaded.step.sends().size() + loaded.step.receives().size()) / 8;
    }
    return loaded.step;
  }

  /// The next step after that one in which its core may have work.
  [[nodiscard]] std::size_t next(const Step& step, std::size_t index) const {
    std::size_t next = step.next();
    if (period_ != window_) {
      const std::size_t window = std::min(next / period_, steps_ / window_);
      next = window * window_ + std::min(next - std::min(next, first_of(window)), window_);
    }
    return std::min(std::max(next, index + 1), steps_);
  }

  /// Moves a cursor on to the first `Send` or `Receive`, from where it is, that has a chunk.
  template <class Item>
  void seek(int rank, DryCursor& cursor) {
    while (cursor.index < steps_) {
      const Step& current = step(rank, cursor.index);
      const std::span<const Item> all = items<Item>(current);
      for (; cursor.item < all.size(); ++cursor.item) {
        if (cursor.offset == 0 || cursor.offset < length(all[cursor.item])) return;
      }
      const auto goes_on = [&](const Item& item) { return length(item) > cursor.offset + chunk_; };
      if (std::ranges::any_of(all, goes_on)) {
        cursor = {cursor.tick + 1, cursor.index, cursor.offset + chunk_};
      } else {
        const std::size_t index = next(current, cursor.index);
        cursor = {static_cast<Tick>(index * ticks_per_step_), index};
      }
    }
  }

 private:
  struct Loaded {
    int rank = -1;
    std::size_t index = 0;
    Step step;

    [[nodiscard]] bool is(int of, std::size_t number) const {
      return rank == of && index == number;
    }
  };

  [[nodiscard]] std::size_t first_of(std::size_t window) const {
    return window * period_ + (period_ - window_) / 2;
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
  std::size_t window_;
  std::size_t period_;
  std::size_t steps_;
  std::size_t chunk_;
  std::size_t ticks_per_step_;
  std::size_t effort_ = 0;
  std::size_t latest_ = 0;
  std::array<Loaded, 2> loaded_;
};

}  // namespace tilecast::collectives
