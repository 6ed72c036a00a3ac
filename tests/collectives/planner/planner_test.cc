// What the planner chooses, that it fits, and how seldom it searches.
#include "collectives/planner/planner.hpp"

#include <algorithm>
#include <memory>
#include <random>
#include <string>

#include "collectives/executor/budget.hpp"
#include "tests/catch.hpp"
#include "tests/collectives/planner/decisions.hpp"
#include "tests/collectives/planner/test_chip.hpp"

namespace tilecast::collectives {
namespace {

using Catch::Contains;

std::string why_not(const Problem& problem, const BufferBudget& budget, const std::string& spec) {
  const Choice choice = named(problem.op, spec);
  REQUIRE(std::make_unique<Planner>()->decide({problem, budget, choice}) == nullptr);
  return std::string(refusal({problem, budget, choice}).view());
}

/// The executor's limits.
bool fits(const Decision& decision, const Problem& problem, const BufferBudget& budget) {
  const Shape shape = shape_of(decision, problem);
  const std::size_t line = problem.group->chip->line_bytes;
  const std::size_t chunk = std::min(decision.plan.schedule.parameters.chunk, shape.longest);
  const auto lanes = static_cast<std::size_t>(budget.lanes(shape));
  const bool has_slot =
      chunk <= budget.inline_bytes || (chunk + line - 1) / line * line * lanes <= budget.slot_bytes;
  return decision.plan.schedule.protocol == Protocol::slots && lanes <= budget.cells && has_slot &&
         (chunk > 0 || shape.longest == 0) && chunk % problem.element_bytes == 0 &&
         shape.scratch_bytes <= budget.scratch_bytes && shape.order >= problem.order;
}

}  // namespace

TEST_CASE("auto finds a plan that fits, whatever the budget, the root and the order") {
  const std::string chip = GENERATE("scc", "torus");
  const TestChip setup(chip, GENERATE(1, 2, 13, 48));
  const auto lines = GENERATE(2U, 5U, 40U, 250U);
  const BufferBudget budget =
      budget_of(rma::lay_out({0, lines * 32}, setup.chip), setup.chip, 16384);
  const auto planner = std::make_unique<Planner>();
  std::minstd_rand random(lines);
  for (std::size_t call = 0; call < 6 * op_count; ++call) {
    const auto op = static_cast<Op>(call % op_count);
    const std::size_t bytes = 8 * (1 + random() % (std::size_t{1} << (random() % 18)));
    Problem problem =
        setup.problem(op, bytes, static_cast<int>(random() % 1000) % setup.chip.cores);
    if (combines(op)) problem.order = static_cast<Order>(random() % 3);
    CAPTURE(chip, setup.chip.cores, lines, op, bytes, problem.root, problem.order);
    const Decision* decision = planner->decide({problem, budget, {}});
    REQUIRE(decision != nullptr);
    CHECK(fits(*decision, problem, budget));
    // What was asked before makes no difference.
    CHECK(decision->spec().view() == decide(problem, budget).spec().view());
  }
}

TEST_CASE("changing sizes and roots do not search again") {
  const TestChip setup("scc", 48);
  const auto planner = std::make_unique<Planner>();
  std::size_t decided = 0;
  for (std::size_t call = 0; call < 5000; ++call) {
    const std::size_t bytes = 1 + call * call * 7919 % (std::size_t{2} << (call % 20));
    const Problem problem = setup.problem(Op::broadcast, bytes, static_cast<int>(call % 48));
    decided += planner->decide({problem, setup.budget, {}}) != nullptr ? 1 : 0;
  }
  CHECK(decided == 5000);
  CHECK(planner->searches() <= 2 * 20);  // Two classes for each doubling.
}

TEST_CASE("a plan does not outlive the budget that it was made for") {
  const TestChip setup("scc", 48);
  const Problem problem = setup.problem(Op::broadcast, mebibyte);
  const BufferBudget cramped = budget_of(rma::lay_out({0, 64}, setup.chip), setup.chip, 4096);
  const auto planner = std::make_unique<Planner>();
  CHECK(planner->decide({problem, setup.budget, {}})->plan.schedule.parameters.chunk > 1000);
  CHECK(planner->decide({problem, cramped, {}})->plan.schedule.parameters.chunk == 24);
}

TEST_CASE("what does not fit is refused with its cause") {
  const TestChip setup("scc", 8);
  Problem problem = setup.problem(Op::allreduce, 18000);
  CHECK_THAT(
      why_not(problem, setup.budget, "recursive-doubling:chunk=9000"),
      Contains("'recursive-doubling' can fit chunks of at most") && Contains("asks for 9000"));
  CHECK_THAT(why_not(problem, setup.budget, "ring:chunk=4"), Contains("elements of 8 bytes"));
  problem.order = Order::by_rank;
  CHECK_THAT(why_not(problem, setup.budget, "ring"), Contains("rank order"));
  problem.element_bytes = 9000;
  CHECK_THAT(why_not(problem, setup.budget, "auto"),
             Contains("no algorithm fits") && Contains("one element has 9000"));
}

TEST_CASE("a published algorithm keeps its protocol only in a blocking call") {
  const TestChip setup("scc", 48);
  const Problem problem = setup.problem(Op::broadcast, mebibyte);
  const Decision oc = decide(problem, setup.budget, "oc:k=7");
  CHECK(oc.plan.schedule.protocol == Protocol::oc_bcast);
  CHECK(oc.plan.schedule.parameters.chunk == 96 * 32);
  CHECK(fits(decide(problem, setup.budget, "binomial", false), problem, setup.budget));
}

TEST_CASE("a vector whose scratch space does not fit is cut into segments") {
  TestChip setup("scc", 8);
  setup.budget.scratch_bytes = 1000;
  const Problem problem = setup.problem(Op::reduce, 80008, 3);
  const Decision decision = decide(problem, setup.budget, "binomial");
  CHECK(fits(decision, problem, setup.budget));
  CHECK(decision.plan.segment_bytes >= 500);
  CHECK(decision.plan.segment_bytes % 8 == 0);
}

TEST_CASE("short calls on large teams take few steps") {
  const TestChip setup("mesh", GENERATE(1812, 16384), {"mpb=8K"});
  const auto op = GENERATE(Op::barrier, Op::broadcast, Op::reduce, Op::allreduce, Op::scan,
                           Op::gather, Op::scatter);
  const Problem problem = setup.problem(op, 8);
  const Decision decision = decide(problem, setup.budget);
  INFO(decision.spec().view());
  CHECK(shape_of(decision, problem).steps <= 2 * 14);
}

TEST_CASE("cores that share processors get flat schedules") {
  const TestChip setup({.cores = 48, .processors = 2});
  const auto steps = [&](Op op) {
    const Problem problem = setup.problem(op, 8);
    return shape_of(decide(problem, setup.budget), problem).steps;
  };
  CHECK(steps(Op::broadcast) == 1);
  CHECK(steps(Op::reduce) == 1);
  CHECK(steps(Op::barrier) <= 2);
  CHECK(steps(Op::allreduce) <= 2);
}

}  // namespace tilecast::collectives
