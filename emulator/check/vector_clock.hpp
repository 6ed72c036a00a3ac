// Vector clocks (Fidge, 1988; Mattern, 1989). A core's tick rises each time that it publishes its
// clock, so a core that has heard of a tick has heard of all that came before it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace tilecast::emulator::check {

using Tick = std::uint64_t;

/// Copies are cheap: they share what they know of other cores until one of them learns more.
class Clock {
 public:
  /// Knows nothing, and teaches nothing.
  Clock() = default;
  Clock(int core, std::size_t cores)
      : core_(core), tick_(1), heard_(std::make_shared<std::vector<Tick>>(cores)) {}

  [[nodiscard]] Tick tick() const { return tick_; }
  [[nodiscard]] bool has_heard_of(int core, Tick tick) const {
    return tick <= (core == core_ ? tick_ : (*heard_)[static_cast<std::size_t>(core)]);
  }

  [[nodiscard]] Clock publish() {
    Clock published = *this;
    ++tick_;
    return published;
  }

  void learn(const Clock& other) {
    if (has_heard_of(other.core_, other.tick_)) return;
    if (heard_.use_count() > 1) heard_ = std::make_shared<std::vector<Tick>>(*heard_);
    std::vector<Tick>& heard = *heard_;
    std::transform(heard.begin(), heard.end(), other.heard_->begin(), heard.begin(),
                   [](Tick own, Tick theirs) { return std::max(own, theirs); });
    heard[static_cast<std::size_t>(other.core_)] = other.tick_;
  }

 private:
  int core_ = 0;
  Tick tick_ = 0;
  std::shared_ptr<std::vector<Tick>> heard_;
};

}  // namespace tilecast::emulator::check
