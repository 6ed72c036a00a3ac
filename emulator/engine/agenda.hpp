// Virtual time: the queue of all that is yet to happen.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "mpb/costs.hpp"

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

class Agenda {
 public:
  [[nodiscard]] const Picoseconds& now() const { return now_; }

  /// An agent has at most one event at a time.
  void schedule(Agent& agent, Picoseconds time, std::uint64_t rank) {
    const Event event = {time, rank, &agent};
    if (std::exchange(top_is_spent_, false)) return sink(event);
    std::size_t place = heap_.size();
    heap_.push_back(event);
    for (; place > 0 && event < heap_[(place - 1) / 2]; place = (place - 1) / 2) {
      heap_[place] = heap_[(place - 1) / 2];
    }
    heap_[place] = event;
  }

  /// For the agent that acts now. True if it may go on at `time`, because nothing comes sooner;
  /// otherwise it is scheduled for then.
  bool proceed(Agent& agent, Picoseconds time, std::uint64_t rank) {
    if (time <= now_) return true;
    if (comes_first({time, rank, &agent})) {
      now_ = time;
      return true;
    }
    schedule(agent, time, rank);
    return false;
  }

  /// Until nothing is left to happen.
  void run() {
    while (!heap_.empty()) {
      now_ = heap_.front().time;
      top_is_spent_ = true;
      prefetch_next();
      heap_.front().agent->act();
      if (!std::exchange(top_is_spent_, false)) continue;
      const Event last = heap_.back();
      heap_.pop_back();
      if (!heap_.empty()) sink(last);
    }
  }

 private:
  struct Event {
    Picoseconds time = 0;
    std::uint64_t rank = 0;
    Agent* agent = nullptr;

    /// One wide comparison, which needs no branch.
    bool operator<(const Event& other) const { return key() < other.key(); }
    [[nodiscard]] __uint128_t key() const { return static_cast<__uint128_t>(time) << 64 | rank; }
  };

  [[nodiscard]] bool comes_first(const Event& event) const {
    if (!top_is_spent_) return heap_.empty() || event < heap_[0];
    return (heap_.size() < 2 || event < heap_[1]) && (heap_.size() < 3 || event < heap_[2]);
  }

  /// On a large chip an agent has left the host's cache since it last acted.
  void prefetch_next() const {
    if (heap_.size() < 3) return;
    const auto* const next =
        reinterpret_cast<const char*>(heap_[heap_[2] < heap_[1] ? 2 : 1].agent);
    for (std::size_t at = 0; at < 256; at += 64) __builtin_prefetch(next + at);
  }

  /// Puts the event in place of the top.
  void sink(const Event& event) {
    std::size_t place = 0;
    for (std::size_t child = 1; child < heap_.size(); child = 2 * place + 1) {
      if (child + 1 < heap_.size()) child += heap_[child + 1] < heap_[child] ? 1U : 0U;
      if (event < heap_[child]) break;
      heap_[place] = heap_[child];
      place = child;
    }
    heap_[place] = event;
  }

  Picoseconds now_ = 0;
  // A binary heap. Nearly every event schedules another, which takes its place at the top in one
  // pass; `std::priority_queue` would need two.
  std::vector<Event> heap_;
  bool top_is_spent_ = false;
};

}  // namespace tilecast::emulator
