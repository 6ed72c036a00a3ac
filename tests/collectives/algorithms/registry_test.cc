// What the registry promises, how specs are read, and that the published algorithms have the
// structure that their papers describe.
#include "collectives/registry/registry.hpp"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "collectives/algorithms/recursive_multiplying_search.hpp"
#include "collectives/algorithms/recursive_multiplying_stages.hpp"
#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/rank_geometry.hpp"
#include "collectives/registry/spec.hpp"
#include "tests/catch.hpp"
#include "tests/collectives/algorithms/all_algorithms.hpp"
#include "tests/collectives/algorithms/test_team.hpp"

namespace tilecast::collectives {
namespace {

using Catch::Contains;
using mpb::Topology;
using namespace recursive_multiplying;

Choice parsed(Op op, std::string_view spec) {
  base::Text error;
  const std::optional<Choice> choice = parse_spec(op, spec, error);
  INFO(error.view());
  REQUIRE(choice);
  return *choice;
}

std::string printed(const Choice& choice) { return std::string(print_spec(choice).view()); }

std::string error_of(Op op, std::string_view spec) {
  base::Text error;
  return parse_spec(op, spec, error) ? "accepted" : std::string(error.view());
}

FeasibleSchedules schedules_of(const Problem& problem, const BufferBudget& budget,
                               std::string_view spec) {
  const Choice choice = parsed(problem.op, spec);
  return {*choice.algorithm, problem, budget, choice.parameters};
}

/// The first feasible schedule of a spec.
struct Trial {
  Trial(const TestTeam& team, const Problem& call, std::string_view spec) : problem(call) {
    const FeasibleSchedules schedules = schedules_of(problem, team.ample_budget(), spec);
    REQUIRE_FALSE(schedules.empty());
    schedule = *schedules.begin();
    shape = schedule.shape(problem);
  }

  const Step& step(int rank, std::size_t index) {
    schedule.step(problem, rank, index, last);
    return last;
  }

  std::vector<int> readers(int rank, std::size_t index) {
    std::vector<int> peers;
    for (const Send& send : step(rank, index).sends()) peers.push_back(send.endpoint.peer);
    return peers;
  }

  Problem problem;
  Schedule schedule;
  Shape shape;
  Step last;
};

TEST_CASE("specs are read, and printed back") {
  CHECK(parsed(Op::scan, "auto") == Choice{});
  CHECK(parsed(Op::scan, "") == Choice{});
  CHECK(parsed(Op::broadcast, "oc:chunk=3K,k=47") ==
        Choice{builtin_registry.find(Op::broadcast, "oc"), {.chunk = 3072, .values = {47}}});
  CHECK(printed(parsed(Op::reduce, "fnomial:chunk=2048,split=4,f=03")) ==
        "fnomial:f=3,split=4,chunk=2K");
  CHECK(printed(parsed(Op::allreduce, "recursive-multiplying:a3,chunk=8,a4")) ==
        "recursive-multiplying:a3,a4,chunk=8");
  for (const char* spec :
       {"auto", "auto:chunk=96", "ring", "tree:k=1", "recursive-multiplying:a3,a4,a4",
        "recursive-multiplying:m1g2a3,n1g3a2,chunk=1K", "recursive-multiplying:c4m2,a2,a2,e4m2",
        "recursive-multiplying:c12m4,m2g6a2,a2,n2g4a3,e12m4"}) {
    CHECK(printed(parsed(Op::allreduce, spec)) == spec);
  }
}

TEST_CASE("collectives are found by name") {
  base::Text error;
  for (const Op op : all_ops()) CHECK(parse_op(op_name(op), error) == op);
  CHECK(op_name(Op::reduce_scatter) == "reduce-scatter");
  CHECK(op_name(Op::alltoallv) == "alltoallv");
  CHECK_FALSE(parse_op("bcast", error));
  CHECK_THAT(std::string(error.view()),
             Contains("no collective 'bcast'") && Contains("broadcast") && Contains("alltoallv"));
}

TEST_CASE("a wrong spec is told its cause and what is allowed") {
  CHECK(error_of(Op::barrier, "oc")
            .starts_with("barrier has no algorithm 'oc'; it has auto, dissemination, tree"));
  CHECK(error_of(Op::broadcast, "oc:f=2") ==
        "in 'oc:f=2': oc does not take 'f=2'; it takes k=N, chunk=BYTES");
  CHECK(error_of(Op::reduce, "fnomial:f=1") ==
        "in 'fnomial:f=1': f must be a number from 2 to 64, not '1'");
  const auto [spec, cause] = GENERATE(table<const char*, const char*>({
      {":k=2", "has no algorithm ''"},
      {"tree:", "does not take ''"},
      {"tree:k=2,", "does not take ''"},
      {"tree:k", "does not take 'k'"},
      {"ring:=2", "does not take '=2'"},
      {"tree:a2", "does not take 'a2'"},
      {"auto:k=2", "auto does not take"},
      {"tree:split=2", "does not take 'split=2'"},
      {"tree:k=", "from 1 to 63, not ''"},
      {"tree:k=0", "from 1 to 63"},
      {"tree:k=-3", "from 1 to 63"},
      {"tree:k=4294967298", "from 1 to 63"},
      {"tree:k=2,k=3", "k is given twice"},
      {"ring:chunk=0", "a size from 1 to 1G"},
      {"ring:chunk=4G", "a size from 1 to 1G"},
      {"ring:chunk=lots", "a size from 1 to 1G"},
      {"recursive-multiplying:k=2", "it takes stages such as a3,a4, chunk=BYTES"},
      {"recursive-multiplying:=a2", "does not take '=a2'"},
      {"recursive-multiplying:b2", "stage 'b2' is none of aF"},
      {"recursive-multiplying:a99999999999", "is none of aF"},
      {"recursive-multiplying:a1", "a factor from 2 to 64"},
      {"recursive-multiplying:a65", "a factor from 2 to 64"},
      {"recursive-multiplying:a64,a64,a64,a64,a64,a64", "is too much"},
      {"recursive-multiplying:a2,c4m2", "must come first"},
      {"recursive-multiplying:c5m2,a2,e5m2", "that divides T"},
      {"recursive-multiplying:c4m2,a2", "must be e4m2"},
      {"recursive-multiplying:c4m2,a2,e2m2", "with the same numbers"},
      {"recursive-multiplying:c4m2,e4m2,a2", "follows the expansion"},
      {"recursive-multiplying:c8m2,a2,e8m2", "leaves 4 cores, but the other stages take only 2"},
      {"recursive-multiplying:a2,m1g2a3", "the first stage with a factor"},
      {"recursive-multiplying:m1g2a3,a2", "needs an inverse merge"},
      {"recursive-multiplying:m1g2a3,n2g3a2", "with the same R"},
      {"recursive-multiplying:m1g2a3,n1g3a2,a2", "follows the inverse merge"},
      {"recursive-multiplying:m1g3a3,n1g3a2", "has 2 groups here, not 3"},
      {"recursive-multiplying:m200g2a2,n200g2a2", "64 at most, not 102"},
  }));
  CHECK_THAT(error_of(Op::allreduce, spec), Contains(cause));
}

TEST_CASE("the list of algorithms survives the longest wrong name") {
  for (const Op op : all_ops()) {
    CHECK(error_of(op, std::string(500, 'x'))
              .ends_with(builtin_registry.algorithms(op).back()->name));
  }
  CHECK_THAT(error_of(Op::reduce, "fnomial:split=3"), Contains("a power of two"));
}

TEST_CASE("an algorithm that cannot serve says why") {
  const TestTeam team(48, 8, Topology::Kind::torus);
  const auto refusal = [](const Problem& problem, const BufferBudget& budget,
                          std::string_view spec) {
    return std::string(schedules_of(problem, budget, spec).refusal().view());
  };
  Problem problem = team.problem(Op::allreduce);
  CHECK(refusal(problem, team.ample_budget(), "recursive-multiplying:a4,a4") ==
        "'recursive-multiplying' with the stages a4,a4 is for 16 cores, not 48");
  CHECK_THAT(refusal(problem, {.pushes = true, .cells = 2}, "multilink-bucket"),
             Contains("needs 4 transfers in flight at once"));
  CHECK_THAT(refusal(team.problem(Op::broadcast), {.whole_bytes = 288}, "oc"),
             Contains("can fit chunks of at most 0 bytes"));
  problem.order = Order::by_rank;
  CHECK_THAT(refusal(problem, team.ample_budget(), "ring"), Contains("rank order"));
}

TEST_CASE("every collective works in any order with one cell and almost no scratch space") {
  const TestTeam team(GENERATE(2, 7, 48, 1000), 6,
                      GENERATE(Topology::Kind::mesh, Topology::Kind::torus));
  const BufferBudget tight{
      .pushes = team.chip.capabilities.posted_writes, .cells = 1, .inline_bytes = 24};
  for (const Op op : all_ops()) {
    Problem problem = team.problem(op, 1 << 20, op == Op::reduce ? 1 : 0);
    problem.order = combines(op) ? Order::fixed : Order::any;
    std::size_t least_scratch = SIZE_MAX;
    for (const Algorithm* algorithm : builtin_registry.algorithms(op)) {
      for (const Schedule& schedule :
           FeasibleSchedules(*algorithm, problem, tight, {.chunk = 24})) {
        least_scratch = std::min(least_scratch, schedule.shape(problem).scratch_bytes);
      }
    }
    INFO(op_name(op));
    CHECK(least_scratch <= 5 * 24);
  }
}

TEST_CASE("algorithms have distinct names, and say truly whether they are pipelined") {
  const TestTeam team(12, 4, mpb::Topology::Kind::torus);
  for (const auto& [op, algorithm] : all_algorithms()) {
    INFO(op_name(op) << ' ' << algorithm->name);
    CHECK(builtin_registry.find(op, algorithm->name) == algorithm);
    if (op == Op::barrier) continue;
    const Problem problem = team.problem(op, 1000);
    const std::string name(algorithm->name);
    const auto steps = [&](const char* chunk) {
      return Trial(team, problem, name + chunk).shape.steps;
    };
    CHECK((steps(":chunk=32") != steps(":chunk=64")) == algorithm->pipelined);
  }
}

TEST_CASE("a copy of the registry takes an algorithm with parameters and a context of its own") {
  static constexpr std::array declared{Parameter{"rows", 1, 9}, Parameter{"columns", 2, 7}};
  static constexpr int extra_steps = 100;
  static constexpr Algorithm own{
      .name = "own",
      .serves = ops(Op::barrier, Op::scan),
      .shape =
          [](const Problem&, const Parameters& parameters) {
            const int extra = *static_cast<const int*>(parameters.context);
            return Shape{.steps =
                             to_size(extra + 10 * parameters.values[0] + parameters.values[1])};
          },
      .parameters = declared,
      .context = &extra_steps};
  Registry registry = builtin_registry;
  REQUIRE(registry.add(own) == nullptr);
  CHECK(registry.algorithms(Op::scan).back() == &own);
  CHECK(registry.find(Op::reduce, "own") == nullptr);
  CHECK(builtin_registry.find(Op::scan, "own") == nullptr);

  base::Text error;
  CHECK_FALSE(parse_spec(Op::barrier, "own:k=2", error, registry));
  CHECK(error.view().ends_with("it takes rows=N, columns=N, chunk=BYTES"));
  const Choice choice = parse_spec(Op::barrier, "own:columns=5", error, registry).value();
  CHECK(printed(choice) == "own:columns=5");
  const TestTeam team(4, 2);
  const Problem problem = team.problem(Op::barrier);
  const FeasibleSchedules schedules(own, problem, team.ample_budget(), choice.parameters);
  REQUIRE_FALSE(schedules.empty());
  CHECK(schedules.begin()->shape(problem).steps == 115);  // `rows` defaults to its least value.
}

TEST_CASE("a registry refuses what it cannot list, and is then unchanged") {
  Registry registry = builtin_registry;
  const Algorithm taken{.name = "chain", .serves = ops(Op::barrier, Op::scan)};
  CHECK_THAT(registry.add(taken), Contains("name is taken"));
  CHECK(registry.find(Op::barrier, "chain") == nullptr);

  const std::vector<Parameter> nine(9);
  CHECK_THAT(registry.add({.name = "wide", .parameters = nine}), Contains("do not fit"));

  Registry full;
  const std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  std::array<Algorithm, Registry::capacity> many;
  for (std::size_t i = 0; i < many.size(); ++i) {
    many[i] = {.name = letters.substr(i, 1), .serves = ops(Op::scan)};
    REQUIRE(full.add(many[i]) == nullptr);
  }
  CHECK_THAT(full.add(taken), Contains("too many"));
}

TEST_CASE("oc is the tree of its paper") {
  const TestTeam team(48, 6, Topology::Kind::mesh, 2);
  Trial oc(team, team.problem(Op::broadcast, 1 << 17, /*root=*/40), "oc");
  CHECK(oc.schedule.parameters == Parameters{.chunk = 96 * 32, .values = {7}});
  CHECK(oc.readers(40, 0) == std::vector{41, 42, 43, 44, 45, 46, 47});
  CHECK(oc.readers(42, 1) == std::vector{7, 8, 9, 10, 11, 12, 13});  // Positions 15 to 21.
  CHECK(oc.shape.steps == 342 + 1);  // 1 MiB in chunks of 3 KiB, through two levels.

  // 100 lines, less 8 for flags, make two buffers of 46.
  const FeasibleSchedules squeezed = schedules_of(oc.problem, {.whole_bytes = 3200}, "oc");
  CHECK(squeezed.begin()->parameters.chunk == 46 * 32);
}

TEST_CASE("the ring along a mesh moves one hop at a time") {
  const TestTeam team(48, 6, Topology::Kind::mesh, 2);
  Trial ring(team, team.problem(Op::allgather), "ring");
  int hops = 0;
  for (int rank = 0; rank < 48; ++rank)
    hops += hints(team.group, rank, ring.readers(rank, 0).at(0)).hops;
  CHECK(hops == 24);
}

TEST_CASE("multilink-bucket keeps every link of a torus busy with one slice") {
  const TestTeam team(64, 8, Topology::Kind::torus);
  const Op op = GENERATE(Op::allgather, Op::reduce_scatter, Op::allreduce);
  Trial bucket(team, team.problem(op, 1 << 13), "multilink-bucket");
  // From (3, 2): east, west, south and north.
  constexpr int rank = 19;
  constexpr std::array neighbours{-1, 20, 18, 27, 11};
  std::array<std::size_t, 5> carried{};
  for (std::size_t index = 0; index < bucket.shape.steps; ++index) {
    std::set<mpb::Direction> links;
    for (const Send& send : bucket.step(rank, index).sends()) {
      const auto link = static_cast<std::size_t>(send.endpoint.hint);
      REQUIRE(send.endpoint.peer == neighbours[link]);
      links.insert(send.endpoint.hint);
      carried[link] += send.block.bytes;
    }
    REQUIRE(links.size() == 4);
  }
  // The one-port bound, divided by four.
  const std::size_t share = (op == Op::allreduce ? 2 * 1024 : 65536) * 63 / 4;
  CHECK(carried == std::array<std::size_t, 5>{0, share, share, share, share});
}

TEST_CASE("multilink-tree grows fivefold in each round, over four links") {
  const TestTeam team(121, 11, Topology::Kind::torus);
  Trial tree(team, team.problem(Op::broadcast, 1, GENERATE(0, 37, 60)), "multilink-tree");
  CHECK(tree.shape.steps == 3);
  std::set<mpb::Direction> links;
  for (const Send& send : tree.step(tree.problem.root, 0).sends()) links.insert(send.endpoint.hint);
  CHECK(links == std::set{mpb::Direction::east, mpb::Direction::west, mpb::Direction::south,
                          mpb::Direction::north});
}

TEST_CASE("recursive doubling is the schedule c(2r)m2, a2, ..., e(2r)m2") {
  const TestTeam team(11, 11);
  Trial doubling(team, team.problem(Op::allreduce), "recursive-doubling");
  Trial spelt(team, doubling.problem, "recursive-multiplying:c6m2,a2,a2,a2,e6m2");
  REQUIRE(doubling.shape.steps == 5);
  for (std::size_t index = 0; index < 5; ++index) {
    for (int rank = 0; rank < 11; ++rank)
      CHECK(doubling.readers(rank, index) == spelt.readers(rank, index));
  }
  CHECK(doubling.readers(4, 0) == std::vector{5});
  CHECK(doubling.readers(5, 1) == std::vector{6});
}

/// By trying every list of factors, with the latency as a multiple of a message's cost.
int least_time(int cores, int latency, std::vector<int>& factors, int product = 1) {
  int least = INT32_MAX;
  if (!factors.empty() && 2 * product >= cores) {
    least = 0;
    for (const int f : factors) least += latency + f - 1;
    const int rest = cores - product;
    const int merging =
        ceil_div(rest * factors.front(), product) + ceil_div(rest * factors.back(), product);
    const int collapsing = rest == 0 ? 0 : 2 * (latency + 1);
    least += factors.size() > 1 ? std::min(merging, collapsing) : collapsing;
  }
  for (int f = 2; f <= max_fan && product * f <= cores; ++f) {
    factors.push_back(f);
    least = std::min(least, least_time(cores, latency, factors, product * f));
    factors.pop_back();
  }
  return least;
}

TEST_CASE("the search for recursive multiplying finds what brute force finds") {
  const int latency = GENERATE(0, 1, 3, 12);
  for (int cores = 2; cores <= 130; ++cores) {
    std::vector<int> factors;
    const StageCosts costs{.latency = latency, .message = 1};
    const Stages best = best_stages(cores, costs);
    INFO(cores << " cores: " << print_stages(best).view());
    REQUIRE(cores_served(best) == cores);
    REQUIRE(stages_time(best, costs) == least_time(cores, latency, factors));
  }
}

TEST_CASE("fnomial takes f from the chip's costs") {
  TestTeam team(64, 8, Topology::Kind::torus);
  const auto f_with_startup = [&team](mpb::Picoseconds startup) {
    team.chip.costs.startup = startup;
    return Trial(team, team.problem(Op::reduce), "fnomial").schedule.parameters.radix();
  };
  // A round costs the startup, 16 ns in transit and 20 ns to send; each child costs 20 ns.
  CHECK(f_with_startup(0) == 4);           // 3 * 36 + 9 * 20 = 288, against 336 for 2 and 352 for 8
  CHECK(f_with_startup(200'000) == 8);     // 2 * 236 + 14 * 20 = 752, against 888 for 4
  CHECK(f_with_startup(2'000'000) == 64);  // 2,036 + 63 * 20 = 3,296, against 4,352 for 8
}

TEST_CASE("on 16,384 cores a leaf skips the steps in which it is idle") {
  const TestTeam team(16384, 128);
  for (const auto& [op, spec] : {std::pair{Op::broadcast, "tree:k=1"},
                                 {Op::allreduce, "mesh-tree"},
                                 {Op::barrier, "tree:k=1"},
                                 {Op::scan, "chain"},
                                 {Op::gather, "direct:k=1"},
                                 {Op::scatter, "multilink-bucket"}}) {
    Trial trial(team, team.problem(op), spec);
    int visited = 0;
    for (std::size_t index = 0; index < trial.shape.steps; index = trial.step(9000, index).next()) {
      ++visited;
    }
    INFO(spec);
    CHECK(trial.shape.steps > 250);
    CHECK(visited <= 5);
  }
}

}  // namespace
}  // namespace tilecast::collectives
