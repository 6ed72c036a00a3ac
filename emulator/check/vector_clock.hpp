// Vector clocks (Fidge, 1988; Mattern, 1989). A core's tick rises each time that it publishes its
// clock, so a core that has heard of a tick has heard of all that came before it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace tilecast::emulator::check {

using Epoch = std::uint64_t;

/// Copies are cheap: they share what they know of other cores until one of them learns more.
class VectorClock {
 public:
  /// Knows nothing, and teaches nothing.
  VectorClock() = default;
  VectorClock(int core, std::size_t cores)
      : core_(core), epoch_(1), others_(std::make_shared<std::vector<Epoch>>(cores)) {}

  [[nodiscard]] Epoch epoch() const { return epoch_; }
  [[nodiscard]] bool covers(int core, Epoch epoch) const {
    return epoch <= (core == core_ ? epoch_ : (*others_)[static_cast<std::size_t>(core)]);
  }

  [[nodiscard]] VectorClock publish() {
    VectorClock published = *this;
    ++epoch_;
    return published;
  }

  void merge(const VectorClock& other) {
    if (covers(other.core_, other.epoch_)) return;
    if (others_.use_count() > 1) others_ = std::make_shared<std::vector<Epoch>>(*others_);
    std::vector<Epoch>& others = *others_;
    std::transform(others.begin(), others.end(), other.others_->begin(), others.begin(),
                   [](Epoch own, Epoch theirs) { return std::max(own, theirs); });
    others[static_cast<std::size_t>(other.core_)] = other.epoch_;
  }

 private:
  int core_ = 0;
  Epoch epoch_ = 0;
  std::shared_ptr<std::vector<Epoch>> others_;
};

}  // namespace tilecast::emulator::check
