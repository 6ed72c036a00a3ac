// Operating-system noise. Each kind interrupts each core once in each of its periods, at a time
// that depends only on the seed, the core and the period's number, and not on what the core does.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/hash/scramble.hpp"
#include "mpb/port/costs.hpp"

namespace tilecast::emulator {

using mpb::Picoseconds;

/// Pseudo-random bits that depend only on the arguments: number `index` of one of a seed's streams.
constexpr std::uint64_t scramble(std::uint64_t seed, std::uint64_t stream, std::uint64_t index) {
  const auto mix = [](std::uint64_t bits) { return base::scramble(bits + base::golden_step); };
  return mix(mix(mix(seed) + stream) + index);
}

struct NoiseKind {
  Picoseconds period = 0;
  Picoseconds length = 0;  ///< Less than the period.
};

/// It holds no pointer, because it is copied between processes.
struct Noise {
  std::array<NoiseKind, 8> storage = {};
  std::size_t count = 0;

  /// The longest first. A kind's clock stands still during the interruptions of those before it.
  [[nodiscard]] std::span<const NoiseKind> kinds() const { return {storage.data(), count}; }

  /// The part of a long time in which a core can work.
  [[nodiscard]] double usable_share() const {
    double share = 1;
    for (const auto [period, length] : kinds()) {
      share *= static_cast<double>(period - length) / static_cast<double>(period);
    }
    return share;
  }
};

/// One core's share of the noise.
class Interruptions {
 public:
  Interruptions() = default;
  /// `noise` must outlive it.
  Interruptions(const Noise& noise, std::uint64_t seed, int core)
      : kinds_(noise.kinds()), key_(scramble(seed, static_cast<std::uint64_t>(core), 0)) {}

  /// When `work` that could begin at `start` is done. With no work, when the core can next run.
  [[nodiscard]] Picoseconds finish(Picoseconds start, Picoseconds work) const {
    return kinds_.empty() ? start + work : finish_with_noise(0, start, work);
  }

 private:
  /// Converts to the time that this kind leaves, does the work there under the later kinds, and
  /// converts back.
  [[nodiscard, gnu::noinline]] Picoseconds finish_with_noise(std::size_t kind, Picoseconds start,
                                                             Picoseconds work) const {
    if (kind == kinds_.size()) return start + work;
    const auto [period, length] = kinds_[kind];
    const Picoseconds usable = period - length;
    const Picoseconds phase = draw(2 * kind, 0, period);  // The cores' periods are not in step.
    const Picoseconds first = (start + phase) / period;
    const Picoseconds within = (start + phase) % period;
    const Picoseconds begins = draw(2 * kind + 1, first, usable);
    const Picoseconds used = within < begins ? within : std::max(begins, within - length);

    const Picoseconds end = finish_with_noise(kind + 1, first * usable + used, work);
    const Picoseconds last = end / usable;
    const Picoseconds rest = end % usable;
    return last * period + rest + (rest < draw(2 * kind + 1, last, usable) ? 0 : length) - phase;
  }

  [[nodiscard]] Picoseconds draw(std::uint64_t stream, Picoseconds index, Picoseconds limit) const {
    return static_cast<Picoseconds>(scramble(key_, stream, static_cast<std::uint64_t>(index)) %
                                    static_cast<std::uint64_t>(limit));
  }

  std::span<const NoiseKind> kinds_;
  std::uint64_t key_ = 0;
};

}  // namespace tilecast::emulator
