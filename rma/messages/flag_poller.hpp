// Reads flags, and skips a read that would only repeat what a wait has just seen. On the SCC each
// access is a sixth of a short message's time.
#pragma once

#include <span>
#include <utility>

#include "mpb/port/port.hpp"
#include "rma/access/watch_list.hpp"

namespace tilecast::rma::messages {

template <mpb::Port P>
class FlagPoller {
 public:
  explicit FlagPoller(P& port) : port_(port) {}

  /// This core's next access must be a `read`, so that the flag's line is still in its cache.
  void wait(WatchList& watches) {
    const std::span<const mpb::Watch> flags = watches.flags();
    if (flags.empty()) return watches.wait(port_);
    const mpb::Woken woken = port_.wait_any(flags);
    seen_ = {flags[woken.index].flag, woken.value};
    watches.clear();
  }

  [[nodiscard]] mpb::FlagValue read(mpb::Address flag) {
    return std::exchange(seen_.flag, {}) == flag ? seen_.value : port_.read_flag(flag);
  }

  [[nodiscard]] bool met(const mpb::Watch& watch) { return watch.met_by(read(watch.flag)); }

 private:
  P& port_;
  mpb::Signal seen_;
};

}  // namespace tilecast::rma::messages
