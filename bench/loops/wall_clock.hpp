// Times rounds on a real machine. All cores read one clock, so a stretch of work lasts from the
// first core's start to the last core's end.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <vector>

#include "bench/loops/rounds.hpp"

namespace tilecast::bench {

inline double microseconds_now() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::micro>(now).count();
}

/// Collective. Every core gets the same time, in microseconds.
template <Library L, class Work>
double time_together(L& library, Work work) {
  std::array<double, 2> limits{};
  library.maximize(limits);
  const double start = microseconds_now();
  work();
  limits = {-start, microseconds_now()};
  library.maximize(limits);
  return limits[0] + limits[1];
}

struct Sampling {
  int batches = 1;
  double batch_us = 1;  ///< A batch has as many calls as fill this time.
};

/// The time of one call in each batch. All the data is checked before and after the batches. Within
/// them only the first word of each block is, which costs a few nanoseconds a call.
template <Library L, class Loop>
std::vector<double> sample_batches(L& library, Loop& loop, Sampling sampling) {
  std::uint64_t calls = 2;  // Always even: whole round trips.
  const auto batch = [&] {
    return time_together(library, [&] { loop.run(calls, Coverage::first_word); });
  };
  loop.run(2, Coverage::whole);
  double elapsed = batch();
  while (elapsed < sampling.batch_us / 4) {
    calls *= 4;
    elapsed = batch();
  }
  const double pairs = static_cast<double>(calls) * sampling.batch_us / elapsed / 2;
  calls = 2 * std::max<std::uint64_t>(1, static_cast<std::uint64_t>(pairs));

  std::vector<double> samples;
  for (int index = 0; index < sampling.batches; ++index) {
    samples.push_back(batch() / static_cast<double>(calls));
  }
  loop.run(2, Coverage::whole);
  return samples;
}

}  // namespace tilecast::bench
