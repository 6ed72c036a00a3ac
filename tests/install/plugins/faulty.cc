// A broadcast along a chain, in which the parameter chooses a fault of rank 2. Its default is none.
#include <cstdlib>
#include <stdexcept>

#include <tilecast/algorithm.hpp>

#ifndef NAME
#define NAME "spoilt"
#endif
#ifndef LEAST
#define LEAST none
#endif

namespace {

using namespace tilecast::algorithm;

// The test names them by number.
enum Fault : std::uint8_t {
  none = 1,
  too_wide = 2,
  bad_peer = 3,
  bad_block = 4,
  no_receive = 5,
  wrong_data = 6,
  throws = 7,
  crashes = 8,
  loops = 9,
  recurses = 10,
  exits = 11,
  too_many_steps = 12,
  two_blocks = 13,
  unwritten_scratch = 14,
  bad_tile = 15,
  only_at_eleven = 16,
  short_block = 17,
  only_when_long = 18,
  only_above_100 = 19,
};

volatile int zero = 0;

int descend(int depth) {  // NOLINT(misc-no-recursion)
  const volatile int kept = depth;
  return zero != 0 ? 0 : descend(depth + 1) + kept;
}

Shape shape(const Problem& problem) {
  const bool endless = problem.parameters[0] == too_many_steps;
  return {.steps = endless ? INT64_MAX : problem.size, .scratch_bytes = problem.bytes};
}

/// Returns what it then receives into.
Block spoil(const Problem& problem, Step& step) {
  const Block all = problem.output();
  switch (problem.parameters[0]) {
    case too_wide:
      for (int i = 0; i < 1000; ++i) step.send(0, all);
      break;
    case bad_peer:
      step.send(problem.size, all);
      break;
    case bad_block:
      return problem.output(1);
    case no_receive:
      return {};
    case throws:
      throw std::logic_error("no such luck");
    case crashes:
      return problem.output(7 / zero);
    case loops:
      while (zero == 0) step.send(0, all);
      break;
    case recurses:
      return problem.output(descend(0));
    case exits:
      std::exit(0);  // NOLINT(concurrency-mt-unsafe)
    case two_blocks:
      step.send(0, all);
      step.send(1, scratch(0, all.bytes));
      break;
    case unwritten_scratch:
      return scratch(0, all.bytes);
    case bad_tile:
      return problem.output(problem.tile(-1).x);
    case only_at_eleven:
      return problem.size == 11 ? Block{} : all;
    case short_block:
      return all.part(0, 1);
    case only_when_long:
      return problem.bytes > 1024 ? Block{} : all;
    case only_above_100:
      return problem.size > 100 ? Block{} : all;
    default:
      break;
  }
  return all;
}

void step(const Problem& problem, int rank, Index index, Step& step) {
  const int place = problem.place_of(rank);
  const Block all = problem.output();
  if (index == place && place + 1 < problem.size) step.send(problem.rank_at(place + 1), all);
  if (index + 1 == place) {
    step.receive(problem.rank_at(place - 1), place == 2 ? spoil(problem, step) : all);
  }
  if (place == 2 && index == 2 && problem.parameters[0] == wrong_data) {
    step.copy(all.part(0, 1), all.part(1, 1));
  }
}

constexpr Algorithm spoilt{.name = NAME,
                           .collectives = {Collective::broadcast},
                           .shape = shape,
                           .step = step,
                           .parameters = {{"fault", LEAST, only_above_100}}};
TILECAST_ALGORITHM(spoilt);

}  // namespace
