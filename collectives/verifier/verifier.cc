#include "collectives/verifier/verifier.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "collectives/schedule/block_text.hpp"
#include "collectives/verifier/execution.hpp"
#include "collectives/verifier/fault.hpp"

namespace tilecast::collectives::verifier {
namespace {

using AllRanks = std::span<const RankSchedule>;

void check_shape(const RankSchedule& core) {
  const Shape& shape = core.shape;
  Schedule schedule = core.schedule;
  const Shape own = schedule.shape(core.problem);
  require(own.steps == shape.steps && own.longest == shape.longest,
          "the shape differs between cores");
  require((shape.longest == 0) == (core.problem.op == Op::barrier),
          "a barrier has only signals, and no other collective has any");
  for (const std::size_t chunk : {core.problem.element_bytes, core.problem.bytes}) {
    schedule.parameters.chunk = chunk;
    const Shape other = schedule.shape(core.problem);
    require(other.out_lanes == shape.out_lanes && other.in_lanes == shape.in_lanes,
            "the most sends or receives in a step depend on the chunk");
  }
}

/// Signals carry no data, so the ranks can simply run in lockstep.
void check_barrier(AllRanks ranks, Step& step) {
  using Heard = std::vector<char>;
  std::vector<Heard> heard(ranks.size(), Heard(ranks.size()));
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) heard[rank][rank] = 1;

  for (std::size_t index = 0; index < ranks.front().shape.steps; ++index) {
    using Signal = std::tuple<int, int, int>;  // From, to, and the receiver's lane.
    std::vector<Signal> signalled;
    std::vector<Signal> awaited;
    for (const RankSchedule& rank : ranks) {
      rank.compute(index, step);
      at_step(rank.rank, index, [&] { check_transfers(rank, step); });
      for (const Send& send : step.sends()) {
        for_each_rank(send.endpoint.peer, rank.rank, rank.problem.size(), [&](int to) {
          signalled.emplace_back(rank.rank, to, send.endpoint.lanes.in);
        });
      }
      for (const Receive& receive : step.receives()) {
        for_each_rank(receive.endpoint.peer, rank.rank, rank.problem.size(), [&](int from) {
          awaited.emplace_back(from, rank.rank, receive.endpoint.lanes.in);
        });
      }
    }
    std::sort(signalled.begin(), signalled.end());
    std::sort(awaited.begin(), awaited.end());
    require(signalled == awaited, "the signals of step ", index, " are not those awaited");
    const std::vector<Heard> before = heard;
    for (const auto& [from, to, lane] : signalled) {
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

/// Compares the ranks' final outputs with the definition of their collective.
class ResultCheck {
 public:
  ResultCheck(AllRanks ranks, Mode mode)
      : ranks_(ranks),
        problem_(ranks.front().problem),
        expressions_(problem_.size()),
        memories_(execute(ranks, mode, expressions_)) {}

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
    for (const RankSchedule& from : ranks_) {
      if (own.op == Op::alltoall || own.op == Op::alltoallv) {
        copied(rank, output_block_of(own, from.rank), from.rank,
               block_of(from.problem, rank).offset);
      } else {
        copied(rank, block_of(own, from.rank), from.rank, 0);
      }
    }
  }

  void copied(int rank, ByteRange place, int source, std::size_t source_offset) {
    Symbol expected{static_cast<Expression>(source), element(source_offset)};
    std::size_t index = element(place.offset);
    for (const Symbol value : memories_[to_size(rank)].read(place.output())) {
      if (value != expected) {
        wrong(rank, index,
              base::Text("does not hold element ", expected.element, " of rank ", source,
                         ", but element ", value.element, " of ", operands_of(value)));
      }
      ++expected.element;
      ++index;
    }
  }

  /// Checks that the output is the reduction of the ranks below `end`.
  void reduced(int rank, int end, std::size_t source_offset) {
    const SymbolicMemory& memory = memories_[to_size(rank)];
    if (end == 0 || memory.output_bytes() == 0) return;
    const std::span<const Symbol> values = memory.read(whole(problem_).output());
    const std::span<const Symbol> at_rank_0 =
        problem_.op == Op::allreduce ? memories_.front().read(whole(problem_).output()) : values;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Expression expression = values[i].expression;
      if (values[i].element != element(source_offset) + i) {
        wrong(rank, i,
              base::Text("is made of the inputs' element ", values[i].element, ", and not ",
                         element(source_offset) + i));
      }
      if (i > 0 && expression == values[i - 1].expression &&
          at_rank_0[i].expression == at_rank_0[i - 1].expression)
        continue;
      const auto need = [&](bool holds, const char* otherwise) {
        if (!holds) wrong(rank, i, base::Text(otherwise, ": it has ", operands_of(values[i])));
      };
      need(expressions_.covers(expression, end), "does not hold each operand exactly once");
      need(expressions_.order(expression) >= ranks_.front().shape.order,
           "is not combined in the promised order");
      need(expressions_.same(expression, at_rank_0[i].expression),
           "is combined differently from rank 0");
    }
  }

  /// Such as "rank 2", or "ranks ((0 1) 2)".
  [[nodiscard]] base::Text operands_of(Symbol value) const {
    base::Text text(std::cmp_less(value.expression, problem_.size()) ? "rank " : "ranks ");
    expressions_.print(value.expression, text);
    return text;
  }

  /// Fails for an element of a rank's output, and names the last transfer that wrote it.
  [[noreturn]] void wrong(int rank, std::size_t index, const base::Text& cause) const {
    const Block place{Buffer::output, index * problem_.element_bytes, problem_.element_bytes};
    const RankSchedule& core = ranks_[to_size(rank)];
    base::Text writer("; no step writes it");
    const auto step = std::make_unique<Step>();
    for (std::size_t each = 0; each < core.shape.steps; ++each) {
      core.compute(each, *step);
      for (const Receive& receive : step->receives()) {
        const Block& into = receive.into;
        if (into.buffer != Buffer::output || place.offset - into.offset >= into.bytes) continue;
        writer = base::Text("; step ", each, " wrote it last, in ", block_text(into), " from ",
                            receive.endpoint.peer == Receive::local
                                ? block_text(receive.source)
                                : base::Text("rank ", receive.endpoint.peer));
      }
    }
    fail(base::Text(block_text(place), ' ', cause, writer));
  }

  [[nodiscard]] std::uint32_t element(std::size_t offset) const {
    return static_cast<std::uint32_t>(offset / problem_.element_bytes);
  }

  AllRanks ranks_;
  const Problem& problem_;
  Expressions expressions_;
  std::vector<SymbolicMemory> memories_;
};

void check_results(AllRanks ranks, Mode mode) {
  ResultCheck results(ranks, mode);
  for (const RankSchedule& rank : ranks) {
    try {
      results.check(rank.rank);
    } catch (const Fault& fault) {
      fail(base::Text("rank ", rank.rank, ", after the last step: ", fault.what()));
    }
  }
}

/// An alltoallv can be in place only if each block is as long as the one that replaces it.
bool can_be_in_place(const Problem& problem) {
  return problem.output_offsets.empty() ||
         std::ranges::equal(problem.offsets, problem.output_offsets);
}

}  // namespace

std::string verify(const Schedule& schedule, std::span<const Problem> by_rank) {
  const Shape shape = schedule.shape(by_rank.front());
  std::vector<RankSchedule> ranks;
  for (const Problem& problem : by_rank) {
    ranks.push_back({schedule, problem, shape, static_cast<int>(ranks.size())});
  }
  std::string context;
  try {
    Step spare;
    for (const RankSchedule& rank : ranks) {
      check_shape(rank);
      check_idleness(rank, spare);
    }
    if (shape.longest == 0) {
      check_barrier(ranks, spare);
      return {};
    }
    // Whether a call is in place has no bearing on its slots, so two runs cover all four cases.
    check_results(ranks, {.in_place = false, .pushes = false});
    const bool in_place = std::all_of(by_rank.begin(), by_rank.end(), can_be_in_place);
    context = in_place ? "in place, " : "pushing, ";
    check_results(ranks, {.in_place = in_place, .pushes = true});
  } catch (const Fault& fault) {
    return context + fault.what();
  }
  return {};
}

std::string verify(const Schedule& schedule, const Problem& problem) {
  return verify(schedule, std::vector<Problem>(to_size(problem.size()), problem));
}

}  // namespace tilecast::collectives::verifier
