// One core's way through a schedule, chunk by chunk, with no thought of how chunks travel.
//
// A step is cut into ticks, in each of which every transfer moves one chunk. Two cursors walk the
// ticks, one over sends and one over receives. A tick's sends come before its receives; sends may
// also run ahead, but never past a receive that has yet to write their data.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "collectives/task.hpp"

namespace tilecast::collectives {

/// One chunk, for one or more readers.
struct Offer {
  std::span<const Send> sends;
  const std::byte* data = nullptr;
  std::size_t bytes = 0;
  std::uint64_t tick = 0;  ///< From the start of the schedule; the same on every core.
};

struct Take {
  const Receive* receive = nullptr;
  std::byte* into = nullptr;
  std::size_t bytes = 0;
  std::size_t offset = 0;  ///< Of this chunk within its blocks.
  std::uint64_t tick = 0;
};

class Walk {
 public:
  /// With `shared`, the sends of one block make one offer. The arguments must outlive the walk.
  void begin(const Schedule& schedule, const Problem& problem, const Shape& shape,
             const Buffers& buffers, int rank, bool shared);

  [[nodiscard]] std::uint64_t ticks() const { return std::uint64_t{steps_} * ticks_per_step_; }

  [[nodiscard]] bool sending() const { return sends_.index < steps_; }
  [[nodiscard]] bool receiving() const { return receives_.index < steps_; }
  [[nodiscard]] const Offer& offer() const { return offer_; }
  [[nodiscard]] const Take& take() const { return take_; }
  void offered();
  void taken();

  /// True if the next offer must go before the next take.
  [[nodiscard]] bool offer_is_due() const {
    return sending() && (!receiving() || offer_.tick <= take_.tick);
  }
  /// True if the next offer is not due, but its data is final.
  [[nodiscard]] bool offer_is_early() const { return sending() && !awaits_receive(receives_.item); }
  /// True if the next offer is the very chunk that the next take finishes.
  [[nodiscard]] bool offer_relays_take() const {
    return sending() && offer_.data == take_.into && offer_.bytes == take_.bytes &&
           sends_.index > receives_.index && !awaits_receive(receives_.item + 1);
  }
  /// True if, after such a relay, nothing would read the chunk from private memory.
  [[nodiscard]] bool take_is_transient() const;

  /// Only while no walk is under way.
  [[nodiscard]] Step& spare_step() { return storage_.front(); }

 private:
  struct Cursor {
    const Step* step = nullptr;
    std::size_t index = 0;
    std::uint64_t tick = 0;   ///< From the start of the schedule.
    std::size_t offset = 0;   ///< Of this tick's chunks within their blocks.
    std::size_t longest = 0;  ///< Among this side's blocks in the step.
    std::size_t item = 0;
  };

  template <class Item>
  void load(Cursor& cursor, const Cursor& other, std::size_t index);
  template <class Item>
  const Item* seek(Cursor& cursor, const Cursor& other);
  void find_offer();
  void find_take();
  /// Whether the offer overlaps a chunk that is still to come, from `item` of this tick onwards.
  [[nodiscard]] bool awaits_receive(std::size_t item) const;

  const Schedule* schedule_ = nullptr;
  const Problem* problem_ = nullptr;
  const Buffers* buffers_ = nullptr;
  int rank_ = 0;
  bool shared_ = false;
  std::size_t steps_ = 0;
  std::size_t chunk_ = 0;
  std::size_t ticks_per_step_ = 1;

  Cursor sends_;
  Cursor receives_;
  Offer offer_;
  Take take_;
  std::array<Step, 2> storage_;
};

}  // namespace tilecast::collectives
