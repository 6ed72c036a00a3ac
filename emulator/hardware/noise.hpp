// Operating-system noise. Each core is interrupted once in each period, at a time that depends only
// on the seed, the core and the period's number, and not on what the core does.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/hash/scramble.hpp"
#include "mpb/port/costs.hpp"

namespace tilecast::emulator {

using mpb::Picoseconds;

/// Pseudo-random bits that depend only on the arguments: number `index` of one of a seed's streams.
constexpr std::uint64_t scramble(std::uint64_t seed, std::uint64_t stream, std::uint64_t index) {
  const auto mix = [](std::uint64_t bits) { return base::scramble(bits + base::golden_step); };
  return mix(mix(mix(seed) + stream) + index);
}

struct Noise {
  Picoseconds period = 0;
  Picoseconds length = 0;  ///< Less than the period; 0 for no noise.
};

/// One core's share of the noise.
class Interruptions {
 public:
  Interruptions() = default;
  Interruptions(Noise noise, std::uint64_t seed, int core)
      : noise_(noise),
        key_(scramble(seed, static_cast<std::uint64_t>(core), 0)),
        phase_(noise.length == 0 ? 0 : draw(0, 0, noise.period)) {}

  /// When `work` that could begin at `start` is done. With no work, when the core can next run.
  [[nodiscard]] Picoseconds finish(Picoseconds start, Picoseconds work) const {
    return noise_.length == 0 ? start + work : finish_with_noise(start, work);
  }

 private:
  [[nodiscard, gnu::noinline]] Picoseconds finish_with_noise(Picoseconds start,
                                                             Picoseconds work) const {
    // Convert to uninterrupted time, add the work, and convert back.
    const Picoseconds usable = noise_.period - noise_.length;
    const Picoseconds number = (start + phase_) / noise_.period;
    const Picoseconds within = (start + phase_) % noise_.period;
    const Picoseconds begins = start_in_period(number);
    const Picoseconds used = within < begins ? within : std::max(begins, within - noise_.length);
    const Picoseconds last = number + (used + work) / usable;
    const Picoseconds rest = (used + work) % usable;
    return last * noise_.period + rest + (rest < start_in_period(last) ? 0 : noise_.length) -
           phase_;
  }

  [[nodiscard]] Picoseconds draw(std::uint64_t stream, Picoseconds index, Picoseconds limit) const {
    return static_cast<Picoseconds>(scramble(key_, stream, static_cast<std::uint64_t>(index)) %
                                    static_cast<std::uint64_t>(limit));
  }
  [[nodiscard]] Picoseconds start_in_period(Picoseconds number) const {
    return draw(1, number, noise_.period - noise_.length);
  }

  Noise noise_;
  std::uint64_t key_ = 0;
  Picoseconds phase_ = 0;  ///< The cores' periods are not in step.
};

}  // namespace tilecast::emulator
