// Alltoall for short blocks, which share messages. The ranks form G = floor(sqrt P) groups. Member
// t of each group collects what its group has for group t, packs that by receiver, and sends each
// member of group t one message. So a core sends 2 sqrt P messages, k in each step, and each block
// travels twice. After Kale, Kumar, Varadarajan: A framework for collective personalized
// communication, IPDPS 2003.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::packed_alltoall {

/// Runs of ranks, of which the first are longer by one. None has fewer members than there are runs.
class Groups {
 public:
  explicit Groups(int ranks) {
    while ((count_ + 1) * (count_ + 1) <= ranks) ++count_;
    shortest_ = ranks / count_;
    longer_ = ranks % count_;
  }

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] int first(int group) const { return group * shortest_ + std::min(group, longer_); }
  [[nodiscard]] int size(int group) const { return shortest_ + (group < longer_ ? 1 : 0); }
  [[nodiscard]] int widest() const { return size(0); }
  [[nodiscard]] int of(int rank) const {
    return rank < first(longer_) ? rank / (shortest_ + 1) : (rank - longer_) / shortest_;
  }

 private:
  int count_ = 1;
  int shortest_ = 1;
  int longer_ = 0;
};

/// One core's transfers. In either phase they are numbered by a shift, so that the cores of a group
/// all have different peers at any time.
class Exchange {
 public:
  Exchange(const Problem& problem, int rank, Step& step)
      : problem_(problem),
        groups_(problem.size()),
        rank_(rank),
        group_(groups_.of(rank)),
        member_(rank - groups_.first(group_)),
        step_(step) {}

  void collect(int shift, Lanes lanes) {
    const int to = wrap(member_ + shift, groups_.widest());
    const int from = wrap(member_ - shift, groups_.widest());
    if (shift == 0) {
      if (collects()) step_.copy(blocks_of_group(to).input(), collected(from));
      return;
    }
    if (to < groups_.count()) step_.send({rank_of(group_, to), lanes}, blocks_of_group(to).input());
    if (collects() && from < groups_.size(group_)) {
      step_.receive({rank_of(group_, from), lanes}, collected(from));
    }
  }

  void pack(int shift) {
    const int to = wrap(group_ + shift, groups_.widest());
    if (!serves(to)) return;
    const Block first = collected(0);
    step_.pack({first.buffer, to_size(to) * problem_.bytes, problem_.bytes}, first.bytes,
               packed(to));
  }

  void deliver(int shift, Lanes lanes) {
    const int to = wrap(group_ + shift, groups_.widest());
    const int from = wrap(member_ - shift, groups_.widest());
    if (from < groups_.count() && rank_of(from, group_) == rank_) {
      return step_.copy(packed(to), blocks_of_group(from).output());
    }
    if (serves(to)) step_.send({rank_of(member_, to), lanes}, packed(to));
    if (from < groups_.count()) {
      step_.receive({rank_of(from, group_), lanes}, blocks_of_group(from).output());
    }
  }

 private:
  [[nodiscard]] int rank_of(int group, int member) const { return groups_.first(group) + member; }
  /// True if this core collects for a group, which then has the number `member_`.
  [[nodiscard]] bool collects() const { return member_ < groups_.count(); }
  [[nodiscard]] bool serves(int member) const {
    return collects() && member < groups_.size(member_);
  }

  [[nodiscard]] ByteRange blocks_of_group(int group) const {
    return blocks_of(problem_, groups_.first(group), groups_.first(group + 1));
  }
  [[nodiscard]] Block in_scratch(int first_block, int blocks) const {
    return {Buffer::scratch, to_size(first_block) * problem_.bytes,
            to_size(blocks) * problem_.bytes};
  }
  /// From one member of this core's group, for all that it serves.
  [[nodiscard]] Block collected(int from) const {
    return in_scratch(from * groups_.size(member_), groups_.size(member_));
  }
  /// From all of this core's group, for one core that it serves.
  [[nodiscard]] Block packed(int to) const {
    const int after_collected = groups_.widest() * groups_.widest();
    return in_scratch(after_collected + to * groups_.size(group_), groups_.size(group_));
  }

  const Problem& problem_;
  Groups groups_;
  int rank_;
  int group_;
  int member_;
  Step& step_;
};

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  const int widest = Groups(problem.size()).widest();
  const int k = std::min(parameters.radix(), widest);
  return {.steps = 2 * to_size(ceil_div(widest, k)) + 1,
          .longest = to_size(widest) * problem.bytes,
          .out_lanes = k,
          .in_lanes = k,
          .scratch_bytes = 2 * to_size(widest * widest) * problem.bytes};
}

/// A message is packed one step before it is sent.
inline void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
                 Step& step) {
  const int widest = Groups(problem.size()).widest();
  const int k = std::min(parameters.radix(), widest);
  const int phase_steps = ceil_div(widest, k);
  const auto for_each_shift = [&](int first_step, const auto& add) {
    const int first = (static_cast<int>(index) - first_step) * k;
    for (int lane = 0; first >= 0 && lane < k && first + lane < widest; ++lane) {
      add(first + lane, Lanes{lane, lane});
    }
  };
  Exchange core(problem, rank, step);
  for_each_shift(0, [&](int shift, Lanes lanes) { core.collect(shift, lanes); });
  for_each_shift(phase_steps, [&](int shift, Lanes /*lanes*/) { core.pack(shift); });
  for_each_shift(phase_steps + 1, [&](int shift, Lanes lanes) { core.deliver(shift, lanes); });
}

/// A step may both pack and receive k messages.
inline constexpr int widest_step = max_fan / 2;

inline void add_candidates(const Problem& problem, const BufferBudget& budget,
                           Candidates& candidates) {
  const int all = std::min(Groups(problem.size()).widest(), widest_step);
  candidates.add_radices({all, static_cast<int>(budget.cells), 8, 4, 1}, all);
}

inline constexpr auto declared = std::to_array({Parameter{"k", 1, widest_step}});

inline constexpr Algorithm algorithm{.name = "packed",
                                     .serves = ops(Op::alltoall),
                                     .shape = shape,
                                     .step = step,
                                     .add_candidates = add_candidates,
                                     .parameters = declared};

}  // namespace tilecast::collectives::packed_alltoall
