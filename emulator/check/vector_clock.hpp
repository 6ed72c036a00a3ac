// Vector clocks (Fidge, 1988; Mattern, 1989). A core's own entry, its epoch, rises each time that
// it publishes its clock. A clock that covers an epoch is ordered after all accesses made in it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace tilecast::emulator::check {

using Epoch = std::uint64_t;

/// Copies are cheap: the entries of other cores are copied on write.
class VectorClock {
 public:
  /// An empty clock. Merging it changes nothing.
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
