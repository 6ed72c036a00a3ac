// What `auto` runs at, between and beyond the sizes of a tuning table.
#include <memory>
#include <string>

#include "tests/catch.hpp"
#include "tests/collectives/planner/decisions.hpp"
#include "tests/collectives/planner/test_chip.hpp"

namespace tilecast::collectives {
namespace {

std::string untuned(const Problem& problem, const BufferBudget& budget,
                    const std::string& spec = "auto") {
  return std::string(decide(problem, budget, spec).spec().view());
}

/// The table's specs are ones that the planner would not choose.
std::string tuned(Planner& planner, const Problem& problem, const BufferBudget& budget) {
  static constexpr TunedSizes sizes{
      "64=tree:k=1,chunk=8 256=tree:k=1,chunk=16 1024=tree:k=15,chunk=16 4096=ring:chunk=2K"};
  const Decision* decision = planner.decide({problem, budget, {.tuned = &sizes}});
  return decision != nullptr ? std::string(decision->spec().view()) : "nothing";
}

}  // namespace

TEST_CASE("a table decides at its sizes, and between those that agree") {
  const TestChip setup("scc", 16);
  const auto planner = std::make_unique<Planner>();
  const auto at = [&](std::size_t bytes) { return setup.problem(Op::allreduce, bytes); };
  const auto spec = [&](std::size_t bytes) { return tuned(*planner, at(bytes), setup.budget); };
  CHECK(spec(64) == "tree:k=1,chunk=8");
  CHECK(spec(256) == "tree:k=1,chunk=16");
  CHECK(spec(4096) == "ring:chunk=2K");
  // 248 and 256 bytes are of one size class.
  CHECK(spec(248) == untuned(at(248), setup.budget, "tree:k=1"));
  CHECK(spec(512) == untuned(at(512), setup.budget, "tree:chunk=16"));
  for (const std::size_t bytes : {56, 2048, 4104}) {
    CHECK(spec(bytes) == untuned(at(bytes), setup.budget));
  }
  CHECK(spec(256) == "tree:k=1,chunk=16");
}

TEST_CASE("the planner decides where a table's spec cannot run, and for a smaller team") {
  const TestChip setup("scc", 16);
  Problem problem = setup.problem(Op::allreduce, 4096);
  BufferBudget budget = setup.budget;
  const Group half = rma::make_group(setup.chip, 8);
  SECTION("an operator that does not commute") { problem.order = Order::by_rank; }
  SECTION("little MPB space") { budget.slot_bytes = 128; }
  SECTION("half of the cores") { problem.group = &half; }
  const std::string spec = tuned(*std::make_unique<Planner>(), problem, budget);
  CHECK(spec == untuned(problem, budget));
  CHECK(spec != "ring:chunk=2K");
}

}  // namespace tilecast::collectives
