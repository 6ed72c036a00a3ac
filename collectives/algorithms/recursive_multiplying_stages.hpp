// The schedules of recursive multiplying, and the notation that its paper has for them:
//
//   aF       groups of F cores exchange their partial results
//   cTmB     first of all, the ranks below T collapse in runs of B; eTmB expands them at the end
//   mRgGaF   a first stage of G groups, into which R extra cores merge
//   nRgGaF   a last stage of G groups, from which they get the result
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/text/text.hpp"
#include "collectives/schedule/parameters.hpp"

namespace tilecast::collectives::recursive_multiplying {

struct Stages {
  std::array<std::uint8_t, 16> factors = {};  ///< The F of each stage; zero after the last.
  int collapsed = 0;                          ///< The T of `cTmB` and `eTmB`.
  int run = 0;                                ///< Their B.
  int merged = 0;                             ///< The R of `mRgGaF` and `nRgGaF`.

  friend bool operator==(const Stages&, const Stages&) = default;
};

// The stages are the algorithm's one parameter, and fill this many of `Parameters::values`.
inline constexpr std::size_t stage_words = sizeof(Stages) / sizeof(int);

inline Parameters pack(const Stages& stages) {
  Parameters parameters;
  std::ranges::copy(std::bit_cast<std::array<int, stage_words>>(stages), parameters.values.begin());
  return parameters;
}

inline Stages unpack(std::span<const int> value) {
  std::array<int, stage_words> words{};
  std::copy_n(value.begin(), stage_words, words.begin());
  return std::bit_cast<Stages>(words);
}

/// The stages that have a factor.
constexpr int factor_count(const Stages& stages) {
  return static_cast<int>(std::ranges::find(stages.factors, 0) - stages.factors.begin());
}

constexpr int factor(const Stages& stages, int stage) {
  return stages.factors[static_cast<std::size_t>(stage)];
}

/// The product of the factors before `stage`.
constexpr int stride_at(const Stages& stages, int stage) {
  int stride = 1;
  for (int earlier = 0; earlier < stage; ++earlier) stride *= factor(stages, earlier);
  return stride;
}

/// The cores that take part in every stage with a factor.
constexpr int multiplying_cores(const Stages& stages) {
  return stride_at(stages, factor_count(stages));
}

/// The G of a stage.
constexpr int groups_at(const Stages& stages, int stage) {
  return multiplying_cores(stages) / factor(stages, stage);
}

/// The most extra cores that one group of a stage serves.
constexpr int extras_per_group(const Stages& stages, int stage) {
  if (stages.merged == 0 || (stage != 0 && stage != factor_count(stages) - 1)) return 0;
  const int groups = groups_at(stages, stage);
  return (stages.merged + groups - 1) / groups;
}

/// The most messages that one core receives in a stage.
constexpr int most_arrivals(const Stages& stages, int stage) {
  const int extras = extras_per_group(stages, stage);
  return factor(stages, stage) - 1 + (stage == 0 || extras == 0 ? extras : 1);
}

/// The cores that a collapse leaves with nothing to do.
constexpr int idle_cores(const Stages& stages) {
  return stages.collapsed == 0 ? 0 : stages.collapsed - stages.collapsed / stages.run;
}

/// The size of the one team that the stages fit.
constexpr int cores_served(const Stages& stages) {
  return multiplying_cores(stages) + stages.merged + idle_cores(stages);
}

/// With more cores, recursive doubling would have more stages than `Stages` holds.
inline constexpr int most_staged_cores = 1 << Stages{}.factors.size();

/// Recursive doubling: c(2r)m2, then a2 for each bit, then e(2r)m2.
constexpr Stages doubling_stages(int cores) {
  Stages stages;
  int product = 1;
  for (std::size_t stage = 0; 2 * product <= cores; ++stage, product *= 2) {
    stages.factors[stage] = 2;
  }
  stages.collapsed = 2 * (cores - product);
  stages.run = cores > product ? 2 : 0;
  return stages;
}

base::Text print_stages(const Stages& stages);

/// The `Parameter::parse` of the stages.
base::Text parse_stages(std::string_view list, std::span<int> value);

}  // namespace tilecast::collectives::recursive_multiplying
