// Virtual time: the queue of all that is yet to happen.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "mpb/port/costs.hpp"

namespace tilecast::emulator {

using mpb::Picoseconds;

class Agent {
 public:
  virtual void act() = 0;

 protected:
  ~Agent() = default;
};

/// Orders what happens at the same time: writes land, then DMA sends, then processors act. No rank
/// depends on when its event was scheduled, so a step that takes no time changes nothing.
struct Rank {
  static constexpr std::uint64_t landing(std::uint64_t serial) { return serial; }
  static constexpr std::uint64_t channel(std::size_t index) { return 1ULL << 62 | index; }
  static constexpr std::uint64_t actor(int core, int context) {
    return 1ULL << 63 | static_cast<std::uint64_t>(core) << 32 |
           static_cast<std::uint64_t>(context);
  }
};

/// A timing wheel. Time is cut into periods of about a nanosecond, and an event of the next few
/// thousand is only dropped into its period's list, which is sorted when that period comes. The
/// rare events that are further off, or that fall into the current period, go into a heap.
class EventQueue {
 public:
  [[nodiscard]] const Picoseconds& now() const { return now_; }

  /// An agent has at most one event at a time.
  void schedule(Agent& agent, Picoseconds time, std::uint64_t rank) {
    const std::uint64_t period = period_of(time);
    if (period - current_ - 1 >= periods - 1) [[unlikely]] {
      return schedule_off_wheel({time, rank, &agent});
    }
    if (spare_ == nullptr) [[unlikely]] {
      add_spare();
    }
    Node*& list = lists_[period % periods];
    Node* const node = std::exchange(spare_, spare_->next);
    *node = {{time, rank, &agent}, list};
    list = node;
    occupied_[period % periods / word_bits] |= std::uint64_t{1} << period % word_bits;
    ++on_wheel_;
  }

  /// For the agent that acts now. True if `time` has come; otherwise it is scheduled for then.
  bool proceed(Agent& agent, Picoseconds time, std::uint64_t rank) {
    if (time <= now_) return true;
    schedule(agent, time, rank);
    return false;
  }

  /// Until nothing is left to happen.
  void run();

 private:
  static constexpr std::uint64_t periods = 4096;
  static constexpr std::uint64_t word_bits = 64;
  static std::uint64_t period_of(Picoseconds time) {
    return static_cast<std::uint64_t>(time) >> 10;
  }

  struct Event {
    Picoseconds time = 0;
    std::uint64_t rank = 0;
    Agent* agent = nullptr;

    /// One wide comparison, which needs no branch.
    bool operator>(const Event& other) const { return key() > other.key(); }
    [[nodiscard]] __uint128_t key() const { return static_cast<__uint128_t>(time) << 64 | rank; }
  };

  struct Node {
    Event event;
    Node* next = nullptr;
  };

  void schedule_off_wheel(const Event& event);
  void add_spare();
  [[nodiscard]] std::uint64_t next_on_wheel() const;
  void begin_period(std::uint64_t period);
  void sort_due();
  Event take_earliest();

  Picoseconds now_ = 0;
  std::uint64_t current_ = 0;
  /// The current period's list, with the earliest last. It has room for all nodes.
  std::vector<Event> due_;
  std::size_t due_count_ = 0;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> off_wheel_;

  std::size_t on_wheel_ = 0;
  Node* spare_ = nullptr;
  std::deque<Node> nodes_;
  std::array<std::uint64_t, periods / word_bits> occupied_{};  ///< A bit for each list.
  std::array<Node*, periods> lists_{};
};

}  // namespace tilecast::emulator
