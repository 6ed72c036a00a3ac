// A pipelined broadcast down a k-ary tree. Counted from the root, the children of place p are
// kp + 1 to kp + k. A core forwards each chunk in the step after it came.
#include <algorithm>

#include <tilecast/algorithm.hpp>

namespace {

using namespace tilecast::algorithm;

int depth_of(int place, int k) { return place == 0 ? 0 : 1 + depth_of((place - 1) / k, k); }

Shape shape(const Problem& problem) {
  const int height = depth_of(problem.size - 1, problem.parameters[0]);
  return {.steps = height + problem.chunks() - 1};
}

void step(const Problem& problem, int rank, Index index, Step& step) {
  const int k = problem.parameters[0];
  const int place = problem.place_of(rank);
  const Index leaving = index - depth_of(place, k);
  if (place > 0) {
    step.receive(problem.rank_at((place - 1) / k), problem.chunk_of(problem.output(), leaving + 1));
  }
  for (int child = k * place + 1; child <= std::min(k * place + k, problem.size - 1); ++child) {
    step.send(problem.rank_at(child), problem.chunk_of(problem.output(), leaving));
  }
}

constexpr Algorithm my_tree{.name = "my-tree",
                            .collectives = {Collective::broadcast},
                            .shape = shape,
                            .step = step,
                            .parameters = {{"k", 2, 64, {2, 3, 7}}},
                            .pipelined = true};
TILECAST_ALGORITHM(my_tree);

}  // namespace
