// Reads flags, and skips the reads that a wait makes needless. On the SCC each access is a quarter
// of a short message's time.
#pragma once

#include <optional>
#include <span>

#include "mpb/port/port.hpp"
#include "rma/access/watch_list.hpp"

namespace tilecast::rma::messages {

template <mpb::Port P>
class FlagPoller {
 public:
  explicit FlagPoller(P& port) : port_(port) {}

  /// The flag's value, if it meets the watch.
  [[nodiscard]] std::optional<mpb::FlagValue> poll(const mpb::Watch& watch) {
    mpb::FlagValue value = seen_.value;
    if (seen_.flag == watch.flag) {
      seen_.flag = {};
    } else if (only_waits_) {
      return std::nullopt;
    } else {
      value = port_.read_flag(watch.flag);
    }
    return watch.met_by(value) ? std::optional(value) : std::nullopt;
  }

  /// The same, but a watch that is not met is added to `watches`.
  [[nodiscard]] std::optional<mpb::FlagValue> poll(const mpb::Watch& watch, WatchList& watches) {
    const std::optional<mpb::FlagValue> value = poll(watch);
    if (!value) watches.add(watch);
    return value;
  }

  void wait(WatchList& watches) {
    const std::span<const mpb::Watch> flags = watches.flags();
    if (flags.empty()) return watches.wait(port_);
    const mpb::Woken woken = port_.wait_any(flags);
    remember({flags[woken.index].flag, woken.value});
    watches.clear();
  }

  /// The next poll of that flag finds this.
  void remember(mpb::Signal seen) { seen_ = seen; }

  /// For a caller that will wait for whatever is not met: polls read nothing, and the wait does.
  void leave_reads_to_waits() { only_waits_ = true; }
  void reset() {
    only_waits_ = false;
    seen_ = {};
  }

 private:
  P& port_;
  mpb::Signal seen_;
  bool only_waits_ = false;
};

}  // namespace tilecast::rma::messages
