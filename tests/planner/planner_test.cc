// What the planner chooses, that it fits, and how seldom it searches; and the tuned trees' shapes.
#include "collectives/planner/planner.hpp"

#include <algorithm>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "collectives/verifier/verifier.hpp"
#include "tests/catch.hpp"
#include "tests/planner/scene.hpp"

namespace tilecast::collectives {
namespace {

using Catch::Contains;

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

Choice named(Op op, const std::string& spec) {
  mpb::Text error;
  const std::optional<Choice> choice = parse_spec(op, spec, error);
  INFO(error.view());
  REQUIRE(choice);
  return choice.value_or(Choice{});
}

Decision decide(const Problem& problem, const Room& room, const std::string& spec = "auto",
                bool blocking = true) {
  const Choice choice = named(problem.op, spec);
  const auto planner = std::make_unique<Planner>();
  const Decision* decision = planner->decide({problem, room, choice, blocking});
  if (decision == nullptr) FAIL(refusal({problem, room, choice, blocking}).view());
  return decision != nullptr ? *decision : Decision{};
}

std::string why_not(const Problem& problem, const Room& room, const std::string& spec) {
  const Choice choice = named(problem.op, spec);
  REQUIRE(std::make_unique<Planner>()->decide({problem, room, choice}) == nullptr);
  return std::string(refusal({problem, room, choice}).view());
}

Shape shape_of(const Decision& decision, Problem problem) {
  const Plan& plan = decision.plan;
  if (plan.segment_bytes != 0) problem.bytes = std::min(problem.bytes, plan.segment_bytes);
  return plan.schedule.shape(problem, plan.schedule.parameters);
}

/// The engine's limits.
bool fits(const Decision& decision, const Problem& problem, const Room& room) {
  const Shape shape = shape_of(decision, problem);
  const std::size_t line = problem.group->chip->line_bytes;
  const std::size_t chunk = std::min(decision.plan.schedule.parameters.chunk, shape.longest);
  const auto lanes = static_cast<std::size_t>(room.lanes(shape));
  const bool has_berth =
      chunk <= room.inline_bytes || (chunk + line - 1) / line * line * lanes <= room.slot_bytes;
  return decision.plan.schedule.protocol == Protocol::slots && lanes <= room.cells && has_berth &&
         (chunk > 0 || shape.longest == 0) && chunk % problem.element_bytes == 0 &&
         shape.scratch_bytes <= room.scratch_bytes && shape.order >= problem.order;
}

/// Every sender and receiver of a schedule, with the lane that tells its trees apart.
std::set<std::pair<std::pair<int, int>, int>> edges(const Decision& decision,
                                                    const Problem& problem) {
  const Schedule& schedule = decision.plan.schedule;
  const std::size_t steps = shape_of(decision, problem).steps;
  std::set<std::pair<std::pair<int, int>, int>> found;
  Step step;
  for (int rank = 0; rank < problem.size(); ++rank) {
    for (std::size_t index = 0; index < steps; ++index) {
      step.begin(index);
      schedule.step(problem, schedule.parameters, rank, index, step);
      for (const Send& send : step.sends()) {
        found.insert({{rank, send.route.peer}, send.route.lanes.out});
      }
    }
  }
  return found;
}

/// How many edges join two caches, and how many of those join two nodes.
std::pair<int, int> crossings(const Decision& decision, const Problem& problem) {
  std::pair<int, int> count;
  for (const auto& [ends, lane] : edges(decision, problem)) {
    const mpb::Tile from = problem.group->tile(ends.first);
    const mpb::Tile to = problem.group->tile(ends.second);
    count.first += from != to ? 1 : 0;
    count.second += from.y != to.y ? 1 : 0;
  }
  return count;
}

}  // namespace

TEST_CASE("auto finds a plan that fits, whatever the room, the root and the order") {
  const std::string chip = GENERATE("scc", "torus");
  const Scene scene(chip, GENERATE(1, 2, 13, 48));
  const auto lines = GENERATE(2U, 5U, 40U, 250U);
  const Room room = room_of(lay_out({0, lines * 32}, 32), scene.chip, 16384);
  const auto planner = std::make_unique<Planner>();
  std::minstd_rand random(lines);
  for (std::size_t call = 0; call < 6 * op_count; ++call) {
    const auto op = static_cast<Op>(call % op_count);
    const std::size_t bytes = 8 * (1 + random() % (std::size_t{1} << (random() % 18)));
    Problem problem =
        scene.problem(op, bytes, static_cast<int>(random() % 1000) % scene.chip.cores);
    if (combines(op)) problem.order = static_cast<Order>(random() % 3);
    CAPTURE(chip, scene.chip.cores, lines, op, bytes, problem.root, problem.order);
    const Decision* decision = planner->decide({problem, room, {}});
    REQUIRE(decision != nullptr);
    CHECK(fits(*decision, problem, room));
    // What was asked before makes no difference.
    CHECK(decision->spec().view() == decide(problem, room).spec().view());
  }
}

TEST_CASE("changing sizes and roots do not search again") {
  const Scene scene("scc", 48);
  const auto planner = std::make_unique<Planner>();
  std::size_t decided = 0;
  for (std::size_t call = 0; call < 5000; ++call) {
    const std::size_t bytes = 1 + call * call * 7919 % (std::size_t{2} << (call % 20));
    const Problem problem = scene.problem(Op::broadcast, bytes, static_cast<int>(call % 48));
    decided += planner->decide({problem, scene.room, {}}) != nullptr ? 1 : 0;
  }
  CHECK(decided == 5000);
  CHECK(planner->searches() <= 2 * 20);  // Two classes to the octave.
}

TEST_CASE("a plan does not outlive the room that it was made for") {
  const Scene scene("scc", 48);
  const Problem problem = scene.problem(Op::broadcast, mebibyte);
  const Room cramped = room_of(lay_out({0, 64}, 32), scene.chip, 4096);
  const auto planner = std::make_unique<Planner>();
  CHECK(planner->decide({problem, scene.room, {}})->plan.schedule.parameters.chunk > 1000);
  CHECK(planner->decide({problem, cramped, {}})->plan.schedule.parameters.chunk == 24);
}

TEST_CASE("what does not fit is refused with its cause") {
  const Scene scene("scc", 8);
  Problem problem = scene.problem(Op::allreduce, 18000);
  CHECK_THAT(why_not(problem, scene.room, "recursive-doubling:chunk=9000"),
             Contains("'recursive-doubling' has room for chunks of") && Contains("asks for 9000"));
  CHECK_THAT(why_not(problem, scene.room, "ring:chunk=4"), Contains("elements of 8 bytes"));
  problem.order = Order::by_rank;
  CHECK_THAT(why_not(problem, scene.room, "ring"), Contains("rank order"));
  problem.element_bytes = 9000;
  CHECK_THAT(why_not(problem, scene.room, "auto"),
             Contains("no algorithm fits") && Contains("one element has 9000"));
}

TEST_CASE("a published algorithm keeps its protocol only in a blocking call") {
  const Scene scene("scc", 48);
  const Problem problem = scene.problem(Op::broadcast, mebibyte);
  const Decision oc = decide(problem, scene.room, "oc:k=7");
  CHECK(oc.plan.schedule.protocol == Protocol::notified);
  CHECK(oc.plan.schedule.parameters.chunk == 96 * 32);
  CHECK(fits(decide(problem, scene.room, "binomial", false), problem, scene.room));
}

TEST_CASE("a vector whose scratch space does not fit is cut into segments") {
  Scene scene("scc", 8);
  scene.room.scratch_bytes = 1000;
  const Problem problem = scene.problem(Op::reduce, 80008, 3);
  const Decision decision = decide(problem, scene.room, "binomial");
  CHECK(fits(decision, problem, scene.room));
  CHECK(decision.plan.segment_bytes >= 500);
  CHECK(decision.plan.segment_bytes % 8 == 0);
}

TEST_CASE("short calls on large teams take few steps") {
  const Scene scene("mesh", GENERATE(1812, 16384), {"mpb=8K"});
  const auto op = GENERATE(Op::barrier, Op::broadcast, Op::reduce, Op::allreduce, Op::scan,
                           Op::gather, Op::scatter);
  const Problem problem = scene.problem(op, 8);
  const Decision decision = decide(problem, scene.room);
  INFO(decision.spec().view());
  CHECK(shape_of(decision, problem).steps <= 2 * 14);
}

TEST_CASE("cores that share processors get flat schedules") {
  const Scene scene({.cores = 48, .processors = 2});
  const auto steps = [&](Op op) {
    const Problem problem = scene.problem(op, 8);
    return shape_of(decide(problem, scene.room), problem).steps;
  };
  CHECK(steps(Op::broadcast) == 1);
  CHECK(steps(Op::reduce) == 1);
  CHECK(steps(Op::barrier) <= 2);
  CHECK(steps(Op::allreduce) <= 2);
}

TEST_CASE("with a processor for each core, data enters each cache and node once") {
  // Two nodes of four caches, the last of which may be short.
  const Scene scene({.cores = GENERATE(64, 59), .processors = 64, .per_cache = 8, .per_node = 32});
  const int root = GENERATE(0, 37);
  for (const Op op : {Op::broadcast, Op::reduce}) {
    const Problem problem = scene.problem(op, 256, root);
    const Decision decision = decide(problem, scene.room, "hierarchy:k=3");
    CHECK(verifier::verify(decision.plan.schedule, problem).empty());
    CHECK(crossings(decision, problem) == std::pair(7, 1));
  }
  const Problem problem = scene.problem(Op::broadcast, mebibyte, root);
  const Decision chosen = decide(problem, scene.room);
  INFO(chosen.spec().view());
  CHECK(crossings(chosen, problem) == std::pair(7, 1));
}

TEST_CASE("the disjoint trees share no link") {
  const auto [chip, trees] = GENERATE(std::pair("mesh", 2), std::pair("torus", 4));
  const Scene scene(chip, 30, {"grid=6x5"});
  const Problem problem = scene.problem(Op::broadcast, 1024, GENERATE(0, 5, 14, 29));
  const Decision decision =
      decide(problem, scene.room, "disjoint-trees:trees=" + std::to_string(trees));
  std::set<std::pair<int, int>> links;
  for (const auto& [ends, lane] : edges(decision, problem)) {
    const mpb::Tile from = scene.group.tile(ends.first);
    const mpb::Tile to = scene.group.tile(ends.second);
    const int dx = std::abs(from.x - to.x);
    const int dy = std::abs(from.y - to.y);
    const int hops = trees == 4 ? std::min(dx, 6 - dx) + std::min(dy, 5 - dy) : dx + dy;
    if (hops == 1) links.insert(ends);
  }
  CHECK(std::ssize(links) == trees * 29);
}

}  // namespace tilecast::collectives
