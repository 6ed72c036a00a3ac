// The contents of the MPBs and of remote memory, and the actors that read or wait for flags in
// them. A waiting actor sleeps until a store meets one of its watches, and then pays what its
// polling loop would on average: half the time to poll its other flags, and one round trip for the
// flag that changed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "emulator/kernel/kernel_state.hpp"

namespace tilecast::emulator {

class Flags final : public MpbContents {
 public:
  Flags(KernelState& state, Host& host)
      : state_(state),
        host_(host),
        mpbs_(host.mpbs()),
        stride_(mpb_stride(state.chip.mpb)),
        sleepers_(state.cores) {}

  [[nodiscard]] const std::byte* contents(mpb::Address address) const override {
    return at(address);
  }
  [[nodiscard]] mpb::FlagValue value(mpb::Address flag) const {
    return load<mpb::FlagValue>(at(mpb::word_of(flag)));
  }
  void store(mpb::Address address, std::span<const std::byte> bytes) override;
  /// Stores without waking anybody; `changed` must follow.
  void overwrite(mpb::Address address, std::span<const std::byte> bytes) {
    std::memcpy(at(address), bytes.data(), bytes.size());
  }
  void changed(int core) {
    if (!sleepers_[static_cast<std::size_t>(core)].empty()) wake_sleepers(core);
  }

  void read(Actor& actor, mpb::Address flag);
  /// Waits until one of the actor's `watches` is met.
  void wait(Actor& actor);
  /// An atomic takes as long as reading a line, and takes effect halfway.
  void send_atomic(Actor& actor, const mpb::Atomic& atomic);
  void apply_atomic(Actor& actor, const mpb::Atomic& atomic);

 private:
  /// It is stale once its actor has been woken, perhaps through another MPB.
  struct Sleeper {
    Actor* actor = nullptr;
    std::uint64_t wait = 0;
    mpb::Watch watch;
    std::size_t index = 0;  ///< Among the actor's watches.

    [[nodiscard]] bool stale() const { return actor->waits != wait; }
  };

  [[nodiscard]] std::byte* at(mpb::Address address) const {
    const auto core = static_cast<std::size_t>(address.core);
    if (address.in_remote_memory()) return host_.remote_memory().part(core) + address.offset;
    return mpbs_ + core * stride_ + address.offset;
  }
  [[nodiscard]] Picoseconds poll_issue(const Actor& actor, mpb::Address flag) const;
  [[nodiscard]] Picoseconds poll_time(const Actor& actor, mpb::Address flag) const;
  void poll(Actor& actor, mpb::Address flag);
  void sleep(Actor& actor);
  void wake_sleepers(int core);
  void stop_polling(Actor& actor);
  void wake(Actor& actor, std::size_t met);
  void reply_with_line(Actor& actor, mpb::Address flag, std::size_t index);

  KernelState& state_;
  Host& host_;
  std::byte* mpbs_;
  std::size_t stride_;
  std::vector<std::vector<Sleeper>> sleepers_;  ///< By the core whose memory they watch.
  std::vector<Sleeper> waking_;
};

}  // namespace tilecast::emulator
