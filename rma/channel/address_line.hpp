// Tells a team's members where this core's buffers lie, in a zero-copy call.
//
// The line's flag is twice the number of the team's zero-copy calls, plus one if this core offers
// its buffers. A core that does must not go on to its next call before all that need the addresses
// have read them. A core that does not may go on at once. So a flag beyond this call means no.
#pragma once

#include <cstdint>
#include <optional>

#include "rma/access/access.hpp"
#include "rma/channel/channel.hpp"

namespace tilecast::rma {

/// Offsets in a core's remote memory.
struct BufferOffsets {
  std::uint64_t input = 0;
  std::uint64_t output = 0;
};

template <mpb::Port P>
class AddressLine {
 public:
  enum class Answer : std::uint8_t { not_yet, no, yes };

  explicit AddressLine(Channel<P>& channel) : channel_(channel) {}

  /// Once the line has been cleared on all members.
  void restart() { calls_ = 0; }

  /// Begins the next call.
  void publish(const std::optional<BufferOffsets>& offer) {
    P& port = channel_.port();
    const mpb::Signal signal{line_of(port.core()), 2 * ++calls_ + (offer ? 1 : 0)};
    if (!offer) return port.write_flag(signal);
    move(port, {.from_private = reinterpret_cast<const std::byte*>(&*offer),
                .to_address = signal.flag + mpb::flag_bytes,
                .bytes = sizeof *offer,
                .then = signal,
                .registers = mpb::Registers::source});
  }

  Answer await(int rank, const WaitMode& mode) {
    const mpb::Watch watch{line_of(channel_.group().core(rank)), 2 * calls_};
    const mpb::FlagValue seen = channel_.credits().await(watch, mode);
    if (!watch.met_by(seen)) return Answer::not_yet;
    return seen == 2 * calls_ + 1 ? Answer::yes : Answer::no;
  }

  /// After a yes, which on a chip without coherence must be the last flag that was read.
  [[nodiscard]] BufferOffsets offer_of(int rank) const {
    BufferOffsets offer;
    move_payload(channel_.port(),
                 {.from_address = line_of(channel_.group().core(rank)) + mpb::flag_bytes,
                  .to_private = reinterpret_cast<std::byte*>(&offer),
                  .bytes = sizeof offer,
                  .registers = mpb::Registers::target});
    return offer;
  }

 private:
  [[nodiscard]] mpb::Address line_of(int core) const {
    return {core, channel_.layout().line(channel_.layout().cells)};
  }

  Channel<P>& channel_;
  mpb::FlagValue calls_ = 0;
};

}  // namespace tilecast::rma
