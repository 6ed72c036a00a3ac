// What an algorithm's file tells the table about it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string_view>

#include "base/text/text.hpp"
#include "collectives/schedule/schedule.hpp"

namespace tilecast::collectives {

/// How a spec names `Parameters::radix`, and the values that it may have.
struct RadixKey {
  std::string_view name;  ///< Empty if the algorithm has no radix.
  int least = 0;
  int most = 0;
};

/// The handful of parameter sets that an algorithm thinks worth trying. Whatever the user gave
/// overrides what is proposed.
class Candidates {
 public:
  static constexpr std::size_t capacity = 12;

  Candidates(const Parameters& given, const RadixKey& key) : given_(given), key_(key) {}

  /// Ignores repeats, and any beyond the capacity.
  void add(Parameters proposal) {
    proposal.radix = std::clamp(proposal.radix, key_.least, key_.most);
    if (given_.chunk != 0) proposal.chunk = given_.chunk;
    if (given_.radix != 0) proposal.radix = given_.radix;
    if (given_.split != 0) proposal.split = given_.split;
    if (given_.stages != Stages{}) proposal.stages = given_.stages;
    const auto known = all();
    if (count_ < capacity && std::find(known.begin(), known.end(), proposal) == known.end()) {
      list_[count_++] = proposal;
    }
  }
  /// A radix above `useful` would behave like it.
  void add_radices(std::initializer_list<int> radices, int useful) {
    for (const int radix : radices) add({.radix = std::min(radix, useful)});
  }

  [[nodiscard]] const Parameters& given() const { return given_; }
  [[nodiscard]] std::span<const Parameters> all() const { return {list_.data(), count_}; }

 private:
  Parameters given_;
  RadixKey key_;
  std::size_t count_ = 0;
  std::array<Parameters, capacity> list_;
};

/// `shape`, `step` and `propose` may assume two cores or more, and that `why_unsupported` had no
/// objection.
struct Algorithm {
  Op op = Op::barrier;  ///< Set by the table, which has a row for each op that is served.
  std::string_view name;
  ShapeFunction shape = nullptr;
  StepFunction step = nullptr;
  /// Null if there is nothing to choose but the chunk.
  void (*propose)(const Problem& problem, const BufferBudget& budget,
                  Candidates& candidates) = nullptr;
  /// Why it cannot serve a problem, as words that follow its name. Null if it serves all.
  base::Text (*why_unsupported)(const Problem& problem, const Parameters& given) = nullptr;

  RadixKey radix = {};
  bool takes_split = false;
  bool takes_stages = false;

  Protocol protocol = Protocol::slots;
  bool pipelined = false;  ///< Its steps depend on the chunk, which counts as endless while open.
  /// A pipeline over several links at once, with `steps_per_resting_hop`. It gains nothing where
  /// cores copy each line themselves, so `auto` does not try it there.
  bool streams_by_dma = false;
  bool published = false;  ///< A baseline, which stays as its paper has it.
};

}  // namespace tilecast::collectives
