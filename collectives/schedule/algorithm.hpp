// How an algorithm describes itself to the registry and the planner.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "base/memory/inplace_vector.hpp"
#include "base/text/text.hpp"
#include "collectives/schedule/schedule.hpp"

namespace tilecast::collectives {

/// A set of collectives, with one bit for each.
using OpSet = std::uint32_t;

template <class... Ops>
constexpr OpSet ops(Ops... each) {
  return ((OpSet{1} << static_cast<unsigned>(each)) | ...);
}

/// The seven collectives that Chan et al. build from one tree, or from one set of rings.
inline constexpr OpSet seven_ops = ops(Op::broadcast, Op::reduce, Op::allreduce, Op::scatter,
                                       Op::gather, Op::allgather, Op::reduce_scatter);

/// The few parameter sets that an algorithm wants the planner to try.
class Candidates {
 public:
  static constexpr std::size_t capacity = 12;

  Candidates(const Parameters& given, std::span<const Parameter> declared)
      : given_(given), declared_(declared) {}

  /// Numbers are clamped to their ranges, and what the user gave overrides them. Duplicates, and
  /// candidates beyond the capacity, are ignored.
  void add(Parameters candidate) {
    candidate.context = given_.context;
    candidate.zero_copy = given_.zero_copy;
    if (given_.chunk != 0) candidate.chunk = given_.chunk;
    for (std::size_t i = 0; i < declared_.size(); ++i) {
      const Parameter& parameter = declared_[i];
      int& value = candidate.values[i];
      if (parameter.parse == nullptr) value = std::clamp(value, parameter.least, parameter.most);
      const auto fixed = std::span<const int>(given_.values).subspan(i, parameter.words);
      if (is_set(fixed)) std::copy(fixed.begin(), fixed.end(), &value);
    }
    const bool known = std::ranges::find(list_, candidate) != list_.end();
    if (!known && list_.size() < capacity) list_.push_back(candidate);
  }

  /// Values of the first parameter. Any above `useful` would behave like it, and count as it.
  void add_radices(std::initializer_list<int> radices, int useful) {
    for (const int radix : radices) add({.values = {std::min(radix, useful)}});
  }

  [[nodiscard]] const Parameters& given() const { return given_; }
  [[nodiscard]] std::span<const Parameters> all() const { return list_; }

 private:
  Parameters given_;
  std::span<const Parameter> declared_;
  base::InplaceVector<Parameters, capacity> list_;
};

/// `shape`, `step` and `add_candidates` may assume two cores or more, and that `why_unsupported`
/// gave no reason.
struct Algorithm {
  std::string_view name;
  OpSet serves = 0;
  ShapeFunction shape = nullptr;
  StepFunction step = nullptr;
  /// Null if there is nothing to choose but the chunk.
  void (*add_candidates)(const Problem& problem, const BufferBudget& budget,
                         Candidates& candidates) = nullptr;
  /// Why it cannot serve a problem, as words that follow its name. Null if it serves all.
  base::Text (*why_unsupported)(const Problem& problem, const Parameters& given) = nullptr;
  /// False if `auto` need not try it, which saves making a costly schedule. Null if it always must.
  bool (*may_gain)(const Problem& problem) = nullptr;
  std::span<const Parameter> parameters = {};  ///< Beside `chunk`, which every algorithm has.
  /// Constant data that its functions get as `Parameters::context`. It must outlive every plan.
  const void* context = nullptr;

  Protocol protocol = Protocol::slots;
  bool pipelined = false;  ///< Its steps depend on the chunk. A chunk of zero means a whole block.
  /// A pipeline over several links at once, with `steps_per_buffered_hop`. It gains nothing where
  /// cores copy each line themselves, so `auto` does not try it there.
  bool streams_by_dma = false;
  /// A barrier that gains only where signals are posted, so `auto` does not try it elsewhere.
  bool for_posted_signals = false;
  OpSet zero_copy = 0;  ///< The collectives in which it marks some transfers as puts or gets.
  /// In those it marks all, and none waits for another core's: a core only reads what the call
  /// began with, and only writes bytes that no other core touches. Its first parameter is the
  /// number of peers in a step.
  bool one_sided = false;
  bool published = false;  ///< A baseline, which stays as its paper has it.

  [[nodiscard]] constexpr Parameters with_context(Parameters given) const {
    given.context = context;
    return given;
  }
};

}  // namespace tilecast::collectives
