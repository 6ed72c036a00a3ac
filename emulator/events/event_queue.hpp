// The event queue, which defines virtual time.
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

class EventHandler {
 public:
  virtual void handle_event() = 0;

 protected:
  ~EventHandler() = default;
};

/// Orders events of the same time, lowest first: writes land, transactions go on, DMA sends, actors
/// run, and then the routers move flits. No priority depends on when its event was scheduled, so a
/// command that takes no time changes nothing.
struct Priority {
  static constexpr std::uint64_t landing(std::uint64_t serial) { return serial; }
  static constexpr std::uint64_t transaction(std::uint64_t serial) { return 1ULL << 61 | serial; }
  static constexpr std::uint64_t routers = UINT64_MAX;
  static constexpr std::uint64_t dma(std::size_t index) { return 1ULL << 62 | index; }
  static constexpr std::uint64_t actor(int core, int context) {
    return 1ULL << 63 | static_cast<std::uint64_t>(core) << 32 |
           static_cast<std::uint64_t>(context);
  }
};

/// A timing wheel of 4,096 buckets, each about a nanosecond wide. An event is added to its bucket's
/// list, which is sorted when that bucket comes due. The rare events that lie beyond the wheel, or
/// in the current bucket, go into a heap.
class EventQueue {
 public:
  [[nodiscard]] const Picoseconds& now() const { return now_; }

  /// An event cannot be taken back.
  void schedule(EventHandler& handler, Picoseconds time, std::uint64_t priority) {
    const std::uint64_t bucket = bucket_of(time);
    if (bucket - current_ - 1 >= buckets - 1) [[unlikely]] {
      return schedule_overflow({time, priority, &handler});
    }
    if (free_list_ == nullptr) [[unlikely]] {
      grow_pool();
    }
    Node*& list = lists_[bucket % buckets];
    Node* const node = std::exchange(free_list_, free_list_->next);
    *node = {{time, priority, &handler}, list};
    list = node;
    occupied_[bucket % buckets / word_bits] |= std::uint64_t{1} << bucket % word_bits;
    ++on_wheel_;
  }

  /// For the running handler. True if `time` has come; otherwise it is scheduled for then.
  bool proceed(EventHandler& handler, Picoseconds time, std::uint64_t priority) {
    if (time <= now_) return true;
    schedule(handler, time, priority);
    return false;
  }

  /// Handles events until the queue is empty.
  void run();

 private:
  static constexpr std::uint64_t buckets = 4096;
  static constexpr std::uint64_t word_bits = 64;
  static std::uint64_t bucket_of(Picoseconds time) {
    return static_cast<std::uint64_t>(time) >> 10;
  }

  struct Event {
    Picoseconds time = 0;
    std::uint64_t priority = 0;
    EventHandler* handler = nullptr;

    /// One wide comparison, which needs no branch.
    bool operator>(const Event& other) const { return key() > other.key(); }
    [[nodiscard]] __uint128_t key() const {
      return static_cast<__uint128_t>(time) << 64 | priority;
    }
  };

  struct Node {
    Event event;
    Node* next = nullptr;
  };

  void schedule_overflow(const Event& event);
  void grow_pool();
  [[nodiscard]] std::uint64_t next_on_wheel() const;
  void open_bucket(std::uint64_t bucket);
  void sort_due();
  Event pop_earliest();

  Picoseconds now_ = 0;
  std::uint64_t current_ = 0;
  /// The current bucket's events, with the earliest last. It is as long as `nodes_`.
  std::vector<Event> due_;
  std::size_t due_count_ = 0;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> overflow_;

  std::size_t on_wheel_ = 0;
  Node* free_list_ = nullptr;
  std::deque<Node> nodes_;
  std::array<std::uint64_t, buckets / word_bits> occupied_{};  ///< A bit for each list.
  std::array<Node*, buckets> lists_{};
};

}  // namespace tilecast::emulator
