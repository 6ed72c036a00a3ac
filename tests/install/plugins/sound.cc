// With the two examples, an algorithm for every collective that a user can write one for.
#include <bit>

#include <tilecast/algorithm.hpp>

namespace {

using namespace tilecast::algorithm;
using enum Collective;

Index rounds(const Problem& problem) {
  return static_cast<Index>(std::bit_width(static_cast<unsigned>(problem.size - 1)));
}

constexpr Algorithm dissemination{
    .name = "my-signals",
    .collectives = {barrier},
    .shape = [](const Problem& problem) { return Shape{.steps = rounds(problem)}; },
    .step =
        [](const Problem& problem, int rank, Index index, Step& step) {
          step.signal(problem.wrap(rank + (1 << index)));
          step.await(problem.wrap(rank - (1 << index)));
        }};
TILECAST_ALGORITHM(dissemination);

void double_up(const Problem& problem, int rank, Index index, Step& step) {
  const int partner = rank ^ (1 << index);
  const Block own = index == 0 ? problem.input() : problem.output();
  step.send(partner, own);
  if (rank < partner) return step.append(partner, own, problem.output());
  step.prepend(partner, own, problem.output());
}

const char* why_not_doubling(const Problem& problem) {
  if (!std::has_single_bit(static_cast<unsigned>(problem.size))) return "needs 2, 4, 8... cores";
  return problem.bytes == 40 ? "dislikes 40 bytes" : nullptr;
}

constexpr Algorithm doubling{.name = "my-doubling",
                             .collectives = {allreduce},
                             .shape =
                                 [](const Problem& problem) {
                                   return Shape{.steps = rounds(problem), .order = Order::fixed};
                                 },
                             .step = double_up,
                             .why_unsupported = why_not_doubling};
TILECAST_ALGORITHM(doubling);

Shape chain_shape(const Problem& problem) {
  return {.steps = problem.chunks() + problem.size - 2,
          .scratch_bytes = 2 * problem.chunk,
          .order = Order::by_rank};
}

void pass_along(const Problem& problem, int rank, Index index, Step& step) {
  const bool inclusive = problem.collective == scan;
  const Block leaving = problem.chunk_of(problem.input(), index - rank);
  if (rank + 1 < problem.size) step.send(rank + 1, rank == 0 ? leaving : scratch(0, leaving.bytes));
  if (rank == 0) {
    if (inclusive) step.copy(leaving, problem.chunk_of(problem.output(), index));
    return;
  }
  const Block own = problem.chunk_of(problem.input(), index - rank + 1);
  const Block before = scratch(problem.chunk, own.bytes);
  const Block with_own = scratch(0, own.bytes);
  step.receive(rank - 1, before);
  step.combine(before, own, with_own);
  step.copy(inclusive ? with_own : before, problem.chunk_of(problem.output(), index - rank + 1));
}

constexpr Algorithm chain{.name = "my-chain",
                          .collectives = {scan, exclusive_scan},
                          .shape = chain_shape,
                          .step = pass_along,
                          .pipelined = true};
TILECAST_ALGORITHM(chain);

void all_at_once(const Problem& problem, int rank, Index /*index*/, Step& step) {
  const Collective op = problem.collective;
  const bool reduces = op == reduce || op == reduce_scatter;
  const bool cuts_input = op == scatter || op == alltoall || op == reduce_scatter;
  const auto flows = [&](int from, int to) {
    return op == scatter ? from == problem.root
                         : to == problem.root || (op != gather && op != reduce);
  };
  const auto source = [&](int to) { return problem.input(cuts_input ? to : 0); };
  const auto target = [&](int from) { return problem.output(reduces || op == scatter ? 0 : from); };
  if (flows(rank, rank)) step.copy(source(rank), target(rank));
  for (int peer = 0; peer < problem.size; ++peer) {
    if (peer == rank) continue;
    if (flows(rank, peer)) step.send(peer, source(peer));
    if (flows(peer, rank) && reduces) step.append(peer, target(peer), target(peer));
    if (flows(peer, rank) && !reduces) step.receive(peer, target(peer));
  }
}

constexpr Algorithm flat{
    .name = "my-flat",
    .collectives = {reduce, scatter, gather, allgather, reduce_scatter, alltoall},
    .shape =
        [](const Problem& problem) {
          return Shape{.steps = 1, .sends = problem.size - 1, .receives = problem.size - 1};
        },
    .step = all_at_once,
    .why_unsupported =
        [](const Problem& problem) {
          return problem.size > 64 ? "takes at most 64 cores" : nullptr;
        }};
TILECAST_ALGORITHM(flat);

/// The first rank in each row of tiles, or the root in its own, serves that row.
void by_rows(const Problem& problem, int rank, Index index, Step& step) {
  const auto head_of = [&](int member) {
    const int row = problem.tile(member).y;
    int head = problem.tile(problem.root).y == row ? problem.root : 0;
    while (problem.tile(head).y != row) ++head;
    return head;
  };
  const auto parent_of = [&](int member) {
    const bool is_head = head_of(member) == member;
    if (member == problem.root || is_head != (index == 0)) return -1;
    return is_head ? problem.root : head_of(member);
  };
  if (parent_of(rank) >= 0) step.receive(parent_of(rank), problem.output());
  if (head_of(rank) != rank) return;
  for (int other = 0; other < problem.size; ++other) {
    if (parent_of(other) == rank) step.send(other, problem.output());
  }
}

constexpr Algorithm rows{.name = "my-rows",
                         .collectives = {broadcast},
                         .shape = [](const Problem& /*problem*/) { return Shape{.steps = 2}; },
                         .step = by_rows};
TILECAST_ALGORITHM(rows);

}  // namespace
