// The schedules for particular chips have the shapes that they are for.
#include <algorithm>
#include <numeric>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/forest.hpp"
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

TEST_CASE("trees skip cores for a short vector, and not for a long one") {
  const std::string spec = GENERATE("disjoint-trees:chunk=16K", "packed-trees:chunk=16K");
  const TestChip setup("mesh", 64);
  const auto most_hops = [&](std::size_t bytes) {
    const Problem problem = setup.problem(Op::broadcast, bytes);
    int most = 0;
    for_each_send(decide(problem, setup.budget, spec), problem, [&](int rank, const Send& send) {
      most = std::max(most, setup.group.route(rank, send.endpoint.peer, send.endpoint.hint).hops());
    });
    return most;
  };
  CHECK(most_hops(32 * 1024) > 1);
  CHECK(most_hops(mebibyte) == 1);
}

TEST_CASE("rotating trees load a link with half the vector, and one spine's share") {
  const TestChip setup("mesh", GENERATE(72, 71, 66), {"grid=9x8"});
  const auto spines = GENERATE(1U, 3U, 4U);
  const Problem problem = setup.problem(Op::allreduce, 6 * 1024);
  const Decision decision =
      decide(problem, setup.budget, "rotating-trees:chunk=256,spines=" + std::to_string(spines));
  CHECK(verifier::verify(decision.plan.schedule, problem).empty());
  CHECK(bytes_on_busiest_link(decision, problem) == problem.bytes / 2 / spines * (spines + 1));
}

TEST_CASE("there are as many packed trees as the worst tile has links, and they share none") {
  const auto [chip, cores, damage,
              links] = GENERATE(table<std::string, int, std::string, unsigned>({
      {"mesh", 71, "grid=9x8", 2},
      {"mesh", 64, "grid=9x8", 2},  // The last core is reached through its neighbour's router too.
      {"mesh", 68, "dead_tiles=0,0:4,3:4,4:8,2", 2},
      {"mesh", 72, "dead_links=3,0:4,0:5,5:5,6:0,3:1,3", 2},
      {"mesh", 72, "dead_links=7,7:8,7", 1},
      {"torus", 67, "dead_tiles=2,2:7,3", 4},
      {"torus", 72, "dead_links=8,2:0,2:4,4:4,5", 3},
  }));
  const TestChip setup(chip, cores, {"grid=9x8", damage});
  for (const Op op : {Op::broadcast, Op::reduce}) {
    for (const int root : {0, 4, 31, cores - 1}) {
      CAPTURE(chip, cores, damage, root);
      const Problem problem = setup.problem(op, 384, root);
      const Decision decision = decide(problem, setup.budget, "packed-trees:trees=4,chunk=64");
      CHECK(bytes_on_busiest_link(decision, problem) == problem.bytes / links);
    }
  }
}

TEST_CASE("on a mesh with a gap the packed trees are less than a third as deep as its diameter") {
  const TestChip setup("mesh", 1021, {"grid=32x32"});
  const Problem problem = setup.problem(Op::broadcast, 64);
  const Decision decision = decide(problem, setup.budget, "packed-trees:chunk=32");
  CHECK(shape_of(decision, problem).steps < 62 / 3 * steps_per_buffered_hop);
}

TEST_CASE("the two-way ring loads a link with half of the other cores' blocks") {
  const auto [cores, grid, damage] = GENERATE(table<int, std::string, std::string>({
      {23, "grid=6x4", "line=32"},
      {27, "grid=6x5", "line=32"},
      {25, "grid=5x5", "line=32"},
      {14, "grid=5x3", "line=32"},
      {33, "grid=6x6", "dead_tiles=0,0:5,2:3,3"},
  }));
  CAPTURE(cores, grid);
  const TestChip setup("mesh", cores, {grid, damage});
  const Problem problem = setup.problem(GENERATE(Op::allgather, Op::reduce_scatter), 64);
  const Decision decision = decide(problem, setup.budget, "two-way-ring");
  CHECK(bytes_on_busiest_link(decision, problem) == to_size(cores - 1) * problem.bytes / 2);
}

TEST_CASE("schedules made for a team are sound on any cores of a damaged chip, in any order") {
  std::mt19937 random(1);
  const auto below = [&](int end) { return static_cast<int>(random() % to_size(end)); };
  for (const std::string chip : {"mesh", "torus", "wormhole", "scc"}) {
    TestChip setup(chip, 0, {"grid=6x7", "dead_tiles=4,2", "dead_links=1,1:2,1:3,3:3,4"});
    for (int draw = 0; draw < 12; ++draw) {
      std::vector<int> cores(to_size(setup.chip.cores));
      std::iota(cores.begin(), cores.end(), 0);
      std::ranges::shuffle(cores, random);
      cores.resize(to_size(2 + below(std::min(setup.chip.cores - 1, 24))));
      setup.group = rma::make_group(setup.chip, static_cast<int>(cores.size()), cores);
      setup.group.memo = &setup.tables->memo;
      for (const auto& [op, spec] : {std::pair(Op::broadcast, "packed-trees:trees=4,chunk=16"),
                                     std::pair(Op::reduce, "packed-trees:trees=3,chunk=8"),
                                     std::pair(Op::allreduce, "rotating-trees:spines=3,chunk=16"),
                                     std::pair(Op::reduce_scatter, "two-way-ring")}) {
        const int elements = 1 + below(op == Op::reduce_scatter ? 3 : 40);
        const Problem problem = setup.problem(op, 8 * to_size(elements), below(setup.group.size));
        CAPTURE(chip, cores, spec, elements, problem.root);
        CHECK(verifier::verify(decide(problem, setup.budget, spec).plan.schedule, problem).empty());
      }
    }
  }
}

TEST_CASE("a memo that is nearly full gives the same trees, and one that is too small is named") {
  TestChip setup("mesh", 23);
  const auto parents = [&](int root) {
    std::vector<int> all;
    for (const Forest::Node& node : forest_for(setup.problem(Op::broadcast, 8, root), 2).nodes) {
      all.push_back(node.parent);
    }
    return all;
  };
  std::vector<std::vector<int>> expected(23);
  for (int root = 0; root < 23; ++root) expected[to_size(root)] = parents(root);
  std::vector<std::byte> memory(forest_bytes(setup.group, 2) * 5 / 4);
  base::Memo small(memory);
  setup.group.memo = &small;
  for (int call = 0; call < 100; ++call)
    CHECK(parents(call * 7 % 23) == expected[to_size(call * 7 % 23)]);

  base::Memo tiny({memory.data(), 1000});
  setup.group.memo = &tiny;
  const Problem problem = setup.problem(Op::broadcast, mebibyte);
  const Choice choice{builtin_registry.find(Op::broadcast, "packed-trees")};
  CHECK(refusal({problem, setup.budget, choice}).view().find("private memory") !=
        std::string::npos);
  CHECK(decide(problem, setup.budget).algorithm != choice.algorithm);
}

}  // namespace tilecast::collectives
