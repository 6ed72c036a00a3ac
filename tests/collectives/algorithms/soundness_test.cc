// Every built-in algorithm, with each of its candidates, passes the verifier.
#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "collectives/patterns/blocks.hpp"
#include "collectives/registry/registry.hpp"
#include "collectives/registry/spec.hpp"
#include "collectives/verifier/verifier.hpp"
#include "tests/catch.hpp"
#include "tests/collectives/algorithms/all_algorithms.hpp"
#include "tests/collectives/algorithms/test_team.hpp"

namespace tilecast::collectives {
namespace {

using mpb::Topology;

/// Draws teams and calls of every kind, from a seed.
class RandomCases {
 public:
  explicit RandomCases(int seed) : random_(static_cast<unsigned>(seed)) {}

  int below(int end) { return static_cast<int>(random_() % static_cast<unsigned>(end)); }

  int divisor_of(int number) {
    std::vector<int> divisors;
    for (int divisor = 1; divisor <= number; ++divisor) {
      if (number % divisor == 0) divisors.push_back(divisor);
    }
    return divisors[to_size(below(static_cast<int>(divisors.size())))];
  }

  /// Mostly a full rectangle, which may be a row or a column; sometimes a ragged one.
  TestTeam draw_team(int size) {
    const int per_tile = size % 2 == 0 && below(4) == 0 ? 2 : 1;
    const int columns = below(6) == 0 ? 1 + below(size) : divisor_of(size / per_tile);
    return {size, columns, static_cast<Topology::Kind>(below(4)), per_tile};
  }

  /// A vector may have fewer elements than there are cores, or enough for each slice of each.
  Problem problem(const TestTeam& team, Op op) {
    const int size = team.group.size;
    const int longest = is_cut(op) && below(3) > 0 ? 5 * size + 20 : (size > 20 ? 5 : 21);
    return team.problem(op, to_size(1 + below(longest)),
                        is_rooted(op) && below(4) > 0 ? below(size) : 0, below(3) == 0 ? 12 : 16);
  }

 private:
  std::mt19937 random_;
};

/// A call as each rank sees it. The forms with counts get blocks of any length up to `bytes`.
class Call {
 public:
  Call(const Problem& problem, RandomCases& cases) : by_rank_(to_size(problem.size()), problem) {
    if (!has_counts(problem.op)) return;
    const std::size_t size = by_rank_.size();
    const int choices = static_cast<int>(problem.bytes / problem.element_bytes) + 1;
    const bool symmetric = cases.below(2) == 0;
    std::vector<std::size_t> lengths(size * size);
    for (std::size_t from = 0; from < size; ++from) {
      for (std::size_t to = 0; to < size; ++to) {
        lengths[from * size + to] = symmetric && to < from
                                        ? lengths[to * size + from]
                                        : to_size(cases.below(choices)) * problem.element_bytes;
      }
    }
    lengths[0] = problem.bytes;
    offsets_.assign(2 * size, {0});
    for (std::size_t rank = 0; rank < size; ++rank) {
      std::vector<std::size_t>& leaving = offsets_[2 * rank];
      std::vector<std::size_t>& arriving = offsets_[2 * rank + 1];
      for (std::size_t peer = 0; peer < size; ++peer) {
        leaving.push_back(leaving.back() + lengths[rank * size + peer]);
        arriving.push_back(arriving.back() + lengths[peer * size + rank]);
      }
      by_rank_[rank].offsets = problem.op == Op::alltoallv ? leaving : offsets_[0];
      if (problem.op == Op::alltoallv) by_rank_[rank].output_offsets = arriving;
    }
  }

  [[nodiscard]] std::span<const Problem> by_rank() const { return by_rank_; }

 private:
  std::vector<Problem> by_rank_;
  std::vector<std::vector<std::size_t>> offsets_;
};

void check_sound(const Algorithm& algorithm, const Schedule& schedule, const Call& call) {
  const std::string fault = verifier::verify(schedule, call.by_rank());
  if (fault.empty()) return;
  const Problem& problem = call.by_rank().front();
  const rma::RankGrid grid = problem.group->grid;
  FAIL_CHECK(
      op_name(problem.op) << ' ' << print_spec({&algorithm, schedule.parameters}).view() << " on "
                          << grid.columns << " x " << grid.rows << " x " << grid.per_tile
                          << ", topology " << static_cast<int>(problem.group->chip->topology.kind)
                          << ", root " << problem.root << ", " << problem.bytes
                          << " bytes in elements of " << problem.element_bytes << ": " << fault);
}

/// Draws a team and a call, and verifies all the schedules that an algorithm has for them.
void check_algorithm(Op op, const Algorithm& algorithm, int size, RandomCases& cases) {
  const TestTeam team = cases.draw_team(size);
  Problem problem = cases.problem(team, op);
  const std::size_t elements = problem.bytes / problem.element_bytes;
  const std::size_t chunk = std::max<std::size_t>(elements / to_size(1 + cases.below(4)), 1);
  const auto schedules = [&] {
    return FeasibleSchedules(algorithm, problem, team.ample_budget(),
                             {.chunk = chunk * problem.element_bytes});
  };
  problem.order = combines(op) ? static_cast<Order>(cases.below(3)) : Order::any;
  if (schedules().empty()) problem.order = Order::any;
  if (algorithm.name == "multicast" && !team.group.multicast_tiles) return;
  REQUIRE_FALSE(schedules().empty());
  const Call call(problem, cases);
  for (const Schedule& schedule : schedules()) check_sound(algorithm, schedule, call);
}

TEST_CASE("every algorithm is sound on small teams of many shapes") {
  RandomCases cases(1);
  for (const auto& [op, algorithm] : all_algorithms()) {
    for (int size = 1; size <= 18; ++size) {
      for (int draw = 0; draw < 8; ++draw) check_algorithm(op, *algorithm, size, cases);
    }
  }
}

TEST_CASE("every algorithm is sound on a sample of teams up to 130 cores") {
  constexpr int stride = 13;
  RandomCases cases(2);
  for (const auto& [op, algorithm] : all_algorithms()) {
    for (int size = 19 + cases.below(stride); size < 130; size += stride) {
      check_algorithm(op, *algorithm, size, cases);
    }
    for (const int size : {48, 65, 130}) check_algorithm(op, *algorithm, size, cases);
  }
}

TEST_CASE("every algorithm is sound on every core count up to 130", "[.exhaustive]") {
  RandomCases cases(3 + static_cast<int>(Catch::rngSeed()));
  for (const auto& [op, algorithm] : all_algorithms()) {
    for (int size = 1; size <= 130; ++size) check_algorithm(op, *algorithm, size, cases);
  }
}

TEST_CASE("schedules are sound with parameters that are never candidates") {
  const auto [op, size, spec] = GENERATE(table<Op, int, const char*>({
      {Op::barrier, 130, "dissemination:k=64"},
      {Op::barrier, 5, "tree:k=1"},
      {Op::broadcast, 130, "oc:k=64,chunk=16"},
      {Op::broadcast, 9, "oc:k=1,chunk=48"},
      {Op::allreduce, 130, "tree:k=63,chunk=64"},
      {Op::allreduce, 70, "pipelined-ring:k=63"},
      {Op::allgatherv, 23, "pipelined-ring:k=5,chunk=64"},
      {Op::allreduce, 9, "rotating-trees:spines=64,chunk=16"},
      {Op::reduce, 130, "fnomial:f=64,split=2"},
      {Op::reduce, 47, "fnomial:f=3,split=8"},
      {Op::reduce, 6, "fnomial:f=9,split=64"},
      {Op::scan, 23, "direct:k=5"},
      {Op::alltoall, 23, "direct:k=1"},
      {Op::allreduce, 7, "recursive-multiplying:m1g2a3,n1g3a2"},
      {Op::allreduce, 19, "recursive-multiplying:m15g2a2,n15g2a2"},
      {Op::allreduce, 35, "recursive-multiplying:m5g10a3,a2,n5g6a5"},
      {Op::allreduce, 64, "recursive-multiplying:a64"},
      {Op::allreduce, 64, "recursive-multiplying:c64m64,e64m64"},
      {Op::allreduce, 20, "recursive-multiplying:c12m3,a4,a3,e12m3"},
      {Op::allreduce, 17, "recursive-multiplying:c12m4,m2g3a2,n2g2a3,e12m4"},
  }));
  base::Text error;
  const Choice choice = parse_spec(op, spec, error).value();
  RandomCases cases(size);
  const TestTeam team(size, size);
  const Problem problem = team.problem(op, 70, is_rooted(op) ? size - 2 : 0);
  const FeasibleSchedules schedules(*choice.algorithm, problem, team.ample_budget(),
                                    choice.parameters);
  REQUIRE(schedules.end() - schedules.begin() == 1);
  check_sound(*choice.algorithm, *schedules.begin(), Call(problem, cases));
}

}  // namespace
}  // namespace tilecast::collectives
