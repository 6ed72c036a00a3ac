// Averages of samples, of which there must be at least one. It needs no library, so that the MPI
// peers can include it.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace tilecast::bench {

/// Taken from the first sample, so that the mean of equal samples is exactly their value.
inline double mean(const std::vector<double>& samples) {
  double excess = 0;
  for (const double sample : samples) excess += sample - samples.front();
  return samples.front() + excess / static_cast<double>(samples.size());
}

inline double median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

inline double geometric_mean(const std::vector<double>& samples) {
  double logs = 0;
  for (const double sample : samples) logs += std::log(sample);
  return std::exp(logs / static_cast<double>(samples.size()));
}

}  // namespace tilecast::bench
