// Tells a multicast's sender that all its receivers have got to some point. Each of them adds one
// to a counter in the sender's MPB, so the sender watches one flag in place of all their credits.
//
// Such a count is a round. A call's rounds alternate between two counters, which only rise. A
// counter shows that round i is complete provided that nobody can have begun round i + 2, or the
// next call's first round.
#pragma once

#include <array>
#include <cstdint>

#include "rma/channel/channel.hpp"

namespace tilecast::rma {

template <mpb::Port P>
class Counters {
 public:
  explicit Counters(Channel<P>& channel) : channel_(channel) {}

  /// Once the lines have been cleared on all members.
  void restart() { totals_ = {}; }

  /// A receiver's part in a round.
  void add_at(int sender, std::uint64_t round) {
    if constexpr (P::capabilities.atomics) {
      channel_.port().atomic({.word = counter(channel_.group().core(sender), round), .operand = 1});
    }
  }

  /// The sender's part. It need not await a round, but must begin each one, in order.
  void begin(std::uint64_t round) {
    totals_[round % multicast_counters] += static_cast<mpb::FlagValue>(channel_.group().size - 1);
  }

  /// `round` is the last that was begun.
  bool complete(std::uint64_t round, const WaitMode& mode) {
    const mpb::Watch watch{counter(channel_.port().core(), round),
                           totals_[round % multicast_counters]};
    return watch.met_by(channel_.credits().await(watch, mode));
  }

 private:
  [[nodiscard]] mpb::Address counter(int core, std::uint64_t round) const {
    return {core,
            channel_.layout().counter(static_cast<std::uint32_t>(round % multicast_counters))};
  }

  Channel<P>& channel_;
  std::array<mpb::FlagValue, multicast_counters> totals_{};
};

}  // namespace tilecast::rma
