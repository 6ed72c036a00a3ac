// One core's part of a profile, the same on both hosted ports. It keeps sums and no history.
//
// The critical path is found as the job runs (Hollingsworth's online method). Each core keeps the
// sums of the path that ends at itself. A core that has waited for a write takes over the writer's
// sums, so those of the core that ends last are the job's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mpb/profile/profile.hpp"

namespace tilecast::mpb::profile {

/// The chain of work that has led to some core's present state.
struct Path {
  /// By id. The `before` of `whole_job` is what no call has claimed yet.
  std::vector<Share> shares = std::vector<Share>(reserved_ids);
  Picoseconds end = 0;
  // Where its next stretch will lie.
  Id site = whole_job;
  std::vector<Id> regions;  ///< Each open one once.

  Share& share(Id id);
  void extend_to(Picoseconds time);
  /// From here on it is `other`'s continuation.
  void follow(const Path& other) {
    shares = other.shares;
    end = other.end;
  }
};

/// One core's totals for one id.
struct Tally {
  std::uint64_t count = 0;
  Times times;
  Picoseconds own = 0;  ///< As in `Row`.
};

class Recorder {
 public:
  Recorder() { tallies_[whole_job].count = 1; }

  /// Charges the time since the last advance. `spent` is all of the core's time so far. It must
  /// precede each of the next four.
  void advance(const Times& spent, Picoseconds now);
  /// A call inside another is part of the outer one.
  void enter(Id site);
  void leave();
  void begin_region(Id region);
  void end_region();
  /// The call just entered continues an earlier one, and must not be counted again.
  void resume_call() { tallies_[path_.site].count -= calls_ == 1 ? 1 : 0; }

  [[nodiscard]] bool in_call() const { return calls_ > 0; }
  [[nodiscard]] Path& path() { return path_; }
  [[nodiscard]] std::span<const Tally> tallies() const { return tallies_; }

 private:
  Tally& tally(Id id);

  std::vector<Tally> tallies_ = std::vector<Tally>(reserved_ids);
  Path path_;
  int calls_ = 0;
  std::vector<Id> open_;        ///< Regions, the innermost last.
  std::uint64_t too_deep_ = 0;  ///< Open regions beyond `max_region_depth`.
};

/// Sums the tallies of all cores. `critical` is the path of the one that ended last.
Profile combine(std::span<const Name> names, std::span<const std::span<const Tally>> cores,
                std::span<const Share> critical);

}  // namespace tilecast::mpb::profile
