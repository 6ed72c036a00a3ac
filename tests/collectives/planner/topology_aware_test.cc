// The schedules for particular chips have the shapes that they are for.
#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "collectives/patterns/blocks.hpp"
#include "collectives/verifier/verifier.hpp"
#include "tests/catch.hpp"
#include "tests/collectives/planner/decisions.hpp"
#include "tests/collectives/planner/test_chip.hpp"

namespace tilecast::collectives {
namespace {

/// Calls `visit(rank, send)` for every send of a schedule.
template <class Visit>
void for_each_send(const Decision& decision, const Problem& problem, const Visit& visit) {
  const Schedule& schedule = decision.plan.schedule;
  const std::size_t steps = shape_of(decision, problem).steps;
  Step step;
  for (int rank = 0; rank < problem.size(); ++rank) {
    for (std::size_t index = 0; index < steps; ++index) {
      schedule.step(problem, rank, index, step);
      for (const Send& send : step.sends()) visit(rank, send);
    }
  }
}

/// How many edges join two caches, and how many of those join two nodes.
std::pair<int, int> remote_edges(const Decision& decision, const Problem& problem) {
  std::set<std::pair<int, int>> edges;
  for_each_send(decision, problem,
                [&](int rank, const Send& send) { edges.emplace(rank, send.endpoint.peer); });
  std::pair<int, int> count;
  for (const auto& [sender, receiver] : edges) {
    const mpb::Tile from = problem.group->tile(sender);
    const mpb::Tile to = problem.group->tile(receiver);
    count.first += from != to ? 1 : 0;
    count.second += from.y != to.y ? 1 : 0;
  }
  return count;
}

std::size_t bytes_on_busiest_link(const Decision& decision, const Problem& problem) {
  const mpb::Topology& topology = problem.group->chip->topology;
  std::vector<std::size_t> loads(topology.link_numbers());
  for_each_send(decision, problem, [&](int rank, const Send& send) {
    for (const mpb::Segment& segment :
         problem.group->route(rank, send.endpoint.peer, send.endpoint.hint)) {
      topology.for_each_link(segment, [&](std::size_t link) { loads[link] += send.block.bytes; });
    }
  });
  return *std::max_element(loads.begin(), loads.end());
}

}  // namespace

TEST_CASE("with a processor for each core, data enters each cache and node once") {
  // Two nodes of four caches, the last of which may be short.
  const TestChip setup(
      {.cores = GENERATE(64, 59), .processors = 64, .per_cache = 8, .per_node = 32});
  const int root = GENERATE(0, 37);
  for (const Op op : {Op::broadcast, Op::reduce}) {
    const Problem problem = setup.problem(op, 256, root);
    const Decision decision = decide(problem, setup.budget, "hierarchy:k=3");
    CHECK(verifier::verify(decision.plan.schedule, problem).empty());
    CHECK(remote_edges(decision, problem) == std::pair(7, 1));
  }
  const Problem problem = setup.problem(Op::broadcast, mebibyte, root);
  const Decision chosen = decide(problem, setup.budget);
  INFO(chosen.spec().view());
  CHECK(remote_edges(chosen, problem) == std::pair(7, 1));
}

TEST_CASE("the disjoint trees share no link") {
  const auto [chip, trees] = GENERATE(std::pair("mesh", 2U), std::pair("torus", 4U));
  const TestChip setup(chip, 132, {"grid=12x11"});
  const Problem problem = setup.problem(Op::broadcast, 1024, GENERATE(0, 11, 17, 65, 131));
  const Decision decision =
      decide(problem, setup.budget, "disjoint-trees:trees=" + std::to_string(trees));
  CHECK(verifier::verify(decision.plan.schedule, problem).empty());
  CHECK(bytes_on_busiest_link(decision, problem) == problem.bytes / trees);
}

TEST_CASE("trees with skips reach every core of a mesh of any shape, from any root") {
  const int columns = GENERATE(1, 2, 4, 5, 11);
  const int rows = GENERATE(2, 3, 6, 7);
  const TestChip setup("mesh", columns * rows,
                       {"grid=" + std::to_string(columns) + "x" + std::to_string(rows)});
  for (int root = 0; root < columns * rows; ++root) {
    CAPTURE(columns, rows, root);
    const Problem problem = setup.problem(Op::broadcast, 100, root);
    const Decision decision = decide(problem, setup.budget, "disjoint-trees:chunk=32");
    CHECK(verifier::verify(decision.plan.schedule, problem).empty());
  }
}

TEST_CASE("on a mesh the disjoint trees are less than half as deep as its diameter") {
  const TestChip setup("mesh", 1024);
  const Problem problem = setup.problem(Op::broadcast, 64);
  const Decision decision = decide(problem, setup.budget, "disjoint-trees:chunk=32");
  CHECK(shape_of(decision, problem).steps < 31 * steps_per_buffered_hop);
}

TEST_CASE("rotating trees load a link with half the vector, and one spine's share") {
  const TestChip setup("mesh", 72, {"grid=9x8"});
  const auto spines = GENERATE(1U, 3U, 4U, 8U);
  const Problem problem = setup.problem(Op::allreduce, 48 * 1024);
  const Decision decision =
      decide(problem, setup.budget, "rotating-trees:chunk=1K,spines=" + std::to_string(spines));
  CHECK(verifier::verify(decision.plan.schedule, problem).empty());
  CHECK(bytes_on_busiest_link(decision, problem) == problem.bytes / 2 / spines * (spines + 1));
}

}  // namespace tilecast::collectives
