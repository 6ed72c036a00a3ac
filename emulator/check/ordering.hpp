// The happens-before order. Flags and locks carry their writer's clock to whoever reads them, and
// collectives and messages are made of flags. A core and its offload engine share one clock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "emulator/check/vector_clock.hpp"
#include "emulator/job/observer.hpp"

namespace tilecast::emulator::check {

class Ordering {
 public:
  explicit Ordering(std::size_t cores) : locks_(cores) {
    while (clocks_.size() < cores) clocks_.emplace_back(static_cast<int>(clocks_.size()), cores);
  }

  [[nodiscard]] const VectorClock& clock(int core) const { return clocks_[index(core)]; }

  /// For an order that passes through something other than a flag or a lock.
  [[nodiscard]] VectorClock publish(int core) { return clocks_[index(core)].publish(); }
  void merge(int core, const VectorClock& published) { clocks_[index(core)].merge(published); }

  void unlock(int core, int lock) { locks_[index(lock)] = clocks_[index(core)].publish(); }
  void lock(int core, int lock) { clocks_[index(core)].merge(locks_[index(lock)]); }

  /// Begins a flag write. With `counts`, it adds one signal for the flag's owner to consume.
  void begin_write(int core, Serial serial, mpb::Address flag, bool counts) {
    in_flight_.emplace(serial, Write{flag, clocks_[index(core)].publish(), counts});
  }

  /// Does nothing unless that write was begun for that flag.
  void land(Serial serial, mpb::Address flag) {
    const auto found = in_flight_.find(serial);
    if (found == in_flight_.end() || found->second.flag != flag) return;
    Write& write = found->second;
    Flag& state = flags_[key(flag)];
    if (!write.counts) {
      state = {.last = std::move(write.clock), .signals = {}, .additions = {}};
    } else if (state.signals == nullptr) {
      state.signals = std::make_unique<Signals>(1, Signal{std::move(write.clock)});
    } else if (state.signals->size() < max_signals) {
      state.signals->push_back({std::move(write.clock)});
    } else {
      state.signals->back() = {std::move(write.clock), state.signals->back().count + 1};
    }
    in_flight_.erase(found);
  }

  /// An atomic addition to a flag, which only the flag's owner reads.
  void add(int core, mpb::Address flag) { flags_[key(flag)].additions[core] = publish(core); }

  /// Merges the flag's clock into the reader's. A counter orders its reader only after the one
  /// signal that is consumed, even if more have arrived. Returns true if this read consumed one.
  bool read(int core, mpb::Address flag, bool may_consume) {
    const auto found = flags_.find(key(flag));
    if (found == flags_.end()) return false;
    Signals* const signals = found->second.signals.get();
    clocks_[index(core)].merge(found->second.last);
    for (const auto& [adder, clock] : std::exchange(found->second.additions, {})) {
      clocks_[index(core)].merge(clock);
    }
    if (signals == nullptr || signals->empty() || !may_consume) return false;
    clocks_[index(core)].merge(signals->front().clock);
    if (--signals->front().count == 0) signals->pop_front();
    return true;
  }

 private:
  /// Beyond so many unconsumed signals, the latest share a clock. That can only hide a race.
  static constexpr std::size_t max_signals = 1024;

  struct Write {
    mpb::Address flag;
    VectorClock clock;
    bool counts = false;
  };
  struct Signal {
    VectorClock clock;
    std::uint64_t count = 1;
  };
  using Signals = std::deque<Signal>;
  struct Flag {
    VectorClock last;  ///< Of the last write that was not a counter's signal.
    std::unique_ptr<Signals> signals;
    std::map<int, VectorClock> additions;  ///< Each core's latest, since the last read.
  };

  static std::size_t index(int core) { return static_cast<std::size_t>(core); }
  static std::uint64_t key(mpb::Address flag) {
    return static_cast<std::uint64_t>(flag.core) << 32U | flag.offset;
  }

  std::vector<VectorClock> clocks_;
  std::vector<VectorClock> locks_;
  std::unordered_map<Serial, Write> in_flight_;
  std::unordered_map<std::uint64_t, Flag> flags_;
};

}  // namespace tilecast::emulator::check
