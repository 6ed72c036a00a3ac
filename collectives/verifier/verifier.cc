#include "collectives/verifier/verifier.hpp"

#include <algorithm>
#include <vector>

#include "collectives/verifier/execution.hpp"
#include "collectives/verifier/fault.hpp"

namespace tilecast::collectives::verifier {
namespace {

using Ranks = std::span<const Follower>;

void check_shape(const Follower& follower) {
  const Shape& shape = follower.shape;
  Schedule schedule = follower.schedule;
  const Shape own = schedule.shape(follower.problem);
  require(own.steps == shape.steps && own.longest == shape.longest,
          "the shape differs between cores");
  require((shape.longest == 0) == (follower.problem.op == Op::barrier),
          "a barrier has only signals, and no other collective has any");
  for (const std::size_t chunk : {follower.problem.element_bytes, follower.problem.bytes}) {
    schedule.parameters.chunk = chunk;
    const Shape other = schedule.shape(follower.problem);
    require(other.out_lanes == shape.out_lanes && other.in_lanes == shape.in_lanes,
            "the lanes depend on the chunk");
  }
}

/// Signals take no slot, so the ranks can simply go in step.
void check_barrier(Ranks ranks, Step& step) {
  using Heard = std::vector<char>;
  std::vector<Heard> heard(ranks.size(), Heard(ranks.size()));
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) heard[rank][rank] = 1;

  for (std::size_t index = 0; index < ranks.front().shape.steps; ++index) {
    std::vector<std::pair<int, int>> signalled;
    std::vector<std::pair<int, int>> awaited;
    for (const Follower& rank : ranks) {
      rank.compute(index, step);
      at_step(rank.rank, index, [&] { check_transfers(rank, step); });
      for (const Send& to : step.sends()) signalled.emplace_back(rank.rank, to.route.peer);
      for (const Receive& from : step.receives()) awaited.emplace_back(from.route.peer, rank.rank);
    }
    std::sort(signalled.begin(), signalled.end());
    std::sort(awaited.begin(), awaited.end());
    require(signalled == awaited, "the signals of step ", index, " are not those awaited");
    const std::vector<Heard> before = heard;
    for (const auto& [from, to] : signalled) {
      for (std::size_t of = 0; of < ranks.size(); ++of) {
        if (before[to_size(from)][of] != 0) heard[to_size(to)][of] = 1;
      }
    }
  }
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    const auto unheard = std::find(heard[rank].begin(), heard[rank].end(), 0);
    require(unheard == heard[rank].end(), "rank ", rank, " may leave before rank ",
            unheard - heard[rank].begin(), " has arrived");
  }
}

/// Holds what the ranks have at the end against the definition of their collective.
class Outcome {
 public:
  Outcome(Ranks ranks, Setting setting)
      : ranks_(ranks),
        problem_(ranks.front().problem),
        terms_(problem_.size()),
        memories_(execute(ranks, setting, terms_)) {}

  void check(int rank) {
    const Problem& own = ranks_[to_size(rank)].problem;
    const ByteRange block = block_of(own, rank);
    switch (own.op) {
      case Op::broadcast:
        return copied(rank, whole(own), own.root, 0);
      case Op::scatter:
      case Op::scatterv:
        return copied(rank, block.at(0), own.root, block.offset);
      case Op::reduce:
      case Op::allreduce:
        return reduced(rank, own.size(), 0);
      case Op::reduce_scatter:
        return reduced(rank, own.size(), block.offset);
      case Op::scan:
        return reduced(rank, rank + 1, 0);
      case Op::exclusive_scan:
        return reduced(rank, rank, 0);
      default:
        return collected(rank, own);
    }
  }

 private:
  /// The gathers and alltoalls, whose outputs have a block from every rank.
  void collected(int rank, const Problem& own) {
    if (memories_[to_size(rank)].output_bytes() == 0) return;
    for (const Follower& from : ranks_) {
      if (own.op == Op::alltoall || own.op == Op::alltoallv) {
        copied(rank, block_of(own, from.rank, own.output_offsets), from.rank,
               block_of(from.problem, rank).offset);
      } else {
        copied(rank, block_of(own, from.rank), from.rank, 0);
      }
    }
  }

  void copied(int rank, ByteRange place, int source, std::size_t source_offset) {
    Value expected{static_cast<Term>(source), position(source_offset)};
    for (const Value value : memories_[to_size(rank)].read(place.output())) {
      require(value == expected, "its output does not hold element ", expected.position,
              " of rank ", source, " where it should");
      ++expected.position;
    }
  }

  /// From the ranks below `end`.
  void reduced(int rank, int end, std::size_t source_offset) {
    const Memory& memory = memories_[to_size(rank)];
    if (end == 0 || memory.output_bytes() == 0) return;
    const std::span<const Value> values = memory.read(whole(problem_).output());
    const std::span<const Value> at_rank_0 =
        problem_.op == Op::allreduce ? memories_.front().read(whole(problem_).output()) : values;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Term term = values[i].term;
      require(values[i].position == position(source_offset) + i, "element ", i, " is out of place");
      if (i > 0 && term == values[i - 1].term && at_rank_0[i].term == at_rank_0[i - 1].term)
        continue;
      require(terms_.covers(term, end), "element ", i, " does not hold each operand exactly once");
      require(terms_.order(term) >= ranks_.front().shape.order, "element ", i,
              " is not combined in the promised order");
      require(terms_.same(term, at_rank_0[i].term), "element ", i,
              " is combined otherwise than on rank 0");
    }
  }

  [[nodiscard]] std::uint32_t position(std::size_t offset) const {
    return static_cast<std::uint32_t>(offset / problem_.element_bytes);
  }

  Ranks ranks_;
  const Problem& problem_;
  Terms terms_;
  std::vector<Memory> memories_;
};

void check_outcome(Ranks ranks, Setting setting) {
  Outcome outcome(ranks, setting);
  for (const Follower& rank : ranks) {
    at_step(rank.rank, rank.shape.steps, [&] { outcome.check(rank.rank); });
  }
}

/// An alltoall_v can be in place only if each block leaves room for the one that replaces it.
bool can_be_in_place(const Problem& problem) {
  return problem.output_offsets.empty() ||
         std::equal(problem.offsets.begin(), problem.offsets.end(), problem.output_offsets.begin());
}

}  // namespace

std::string verify(const Schedule& schedule, std::span<const Problem> by_rank) {
  const Shape shape = schedule.shape(by_rank.front());
  std::vector<Follower> ranks;
  for (const Problem& problem : by_rank) {
    ranks.push_back({schedule, problem, shape, static_cast<int>(ranks.size())});
  }
  std::string context;
  try {
    Step spare;
    for (const Follower& rank : ranks) {
      check_shape(rank);
      check_idleness(rank, spare);
    }
    if (shape.longest == 0) {
      check_barrier(ranks, spare);
      return {};
    }
    // Whether a call is in place has no bearing on its slots, so two runs cover all four cases.
    check_outcome(ranks, {.in_place = false, .pushes = false});
    const bool in_place = std::all_of(by_rank.begin(), by_rank.end(), can_be_in_place);
    context = in_place ? "in place and pushing, " : "pushing, ";
    check_outcome(ranks, {.in_place = in_place, .pushes = true});
  } catch (const Fault& fault) {
    return context + fault.what();
  }
  return {};
}

std::string verify(const Schedule& schedule, const Problem& problem) {
  return verify(schedule, std::vector<Problem>(to_size(problem.size()), problem));
}

}  // namespace tilecast::collectives::verifier
