// The ring allreduce: a reduce-scatter and then an allgather, each in P - 1 steps of n / P bytes.
#include <tilecast/algorithm.hpp>

namespace {

using namespace tilecast::algorithm;

Shape shape(const Problem& problem) {
  return {.steps = 2 * Index{problem.size - 1},
          .longest = problem.piece_of(problem.output(), 0, problem.size).bytes};
}

void step(const Problem& problem, int rank, Index index, Step& step) {
  const int leaving = rank - static_cast<int>(index);
  const auto piece = [&](const Block& vector, int number) {
    return problem.piece_of(vector, problem.wrap(number), problem.size);
  };
  const int left = problem.wrap(rank - 1);
  const Block into = piece(problem.output(), leaving - 1);
  step.send(problem.wrap(rank + 1),
            piece(index == 0 ? problem.input() : problem.output(), leaving));
  if (index < problem.size - 1) {
    step.prepend(left, piece(problem.input(), leaving - 1), into);
  } else {
    step.receive(left, into);
  }
}

constexpr Algorithm my_ring{
    .name = "my-ring", .collectives = {Collective::allreduce}, .shape = shape, .step = step};
TILECAST_ALGORITHM(my_ring);

}  // namespace
