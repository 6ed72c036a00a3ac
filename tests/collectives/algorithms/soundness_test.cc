// Every row of the table, with every variant that it proposes, passes the verifier.
#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "collectives/algorithms/blocks.hpp"
#include "collectives/algorithms/spec.hpp"
#include "collectives/algorithms/table.hpp"
#include "collectives/verifier/verifier.hpp"
#include "tests/catch.hpp"
#include "tests/collectives/algorithms/floor.hpp"

namespace tilecast::collectives {
namespace {

using mpb::Topology;

/// Draws teams and calls of every kind, from a seed.
class Dice {
 public:
  explicit Dice(int seed) : random_(static_cast<unsigned>(seed)) {}

  int below(int end) { return static_cast<int>(random_() % static_cast<unsigned>(end)); }

  int divisor_of(int number) {
    std::vector<int> divisors;
    for (int divisor = 1; divisor <= number; ++divisor) {
      if (number % divisor == 0) divisors.push_back(divisor);
    }
    return divisors[to_size(below(static_cast<int>(divisors.size())))];
  }

  /// Mostly a full rectangle, which may be a row or a column; sometimes a ragged one.
  Floor floor(int size) {
    const int per_tile = size % 2 == 0 && below(4) == 0 ? 2 : 1;
    const int columns = below(6) == 0 ? 1 + below(size) : divisor_of(size / per_tile);
    return {size, columns, static_cast<Topology>(below(4)), per_tile};
  }

  /// A vector may have fewer elements than there are cores, or enough for each slice of each.
  Problem problem(const Floor& floor, Op op) {
    const int size = floor.group.size;
    const bool rooted = op == Op::broadcast || op == Op::reduce || op == Op::scatter ||
                        op == Op::gather || op == Op::scatter_v || op == Op::gather_v;
    const bool is_cut = op == Op::broadcast || op == Op::reduce || op == Op::allreduce;
    const int longest = is_cut && below(3) > 0 ? 5 * size + 20 : (size > 20 ? 5 : 21);
    Problem problem =
        floor.problem(op, to_size(1 + below(longest)), rooted && below(4) > 0 ? below(size) : 0,
                      below(3) == 0 ? 12 : 16);
    return problem;
  }

 private:
  std::mt19937 random_;
};

/// A call as each rank sees it. The `_v` forms get blocks of all lengths up to the problem's.
class Call {
 public:
  Call(const Problem& problem, Dice& dice) : by_rank_(to_size(problem.size()), problem) {
    if (problem.op < Op::scatter_v) return;
    const std::size_t size = by_rank_.size();
    const int choices = static_cast<int>(problem.bytes / problem.element_bytes) + 1;
    const bool symmetric = dice.below(2) == 0;
    std::vector<std::size_t> lengths(size * size);
    for (std::size_t from = 0; from < size; ++from) {
      for (std::size_t to = 0; to < size; ++to) {
        lengths[from * size + to] = symmetric && to < from
                                        ? lengths[to * size + from]
                                        : to_size(dice.below(choices)) * problem.element_bytes;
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
      by_rank_[rank].offsets = problem.op == Op::alltoall_v ? leaving : offsets_[0];
      if (problem.op == Op::alltoall_v) by_rank_[rank].output_offsets = arriving;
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
  const Grid grid = problem.group->grid;
  FAIL_CHECK(
      op_name(problem.op) << ' ' << print_spec({&algorithm, schedule.parameters}).view() << " on "
                          << grid.columns << " x " << grid.rows << " x " << grid.per_tile
                          << ", topology " << static_cast<int>(problem.group->chip->topology)
                          << ", root " << problem.root << ", " << problem.bytes
                          << " bytes in elements of " << problem.element_bytes << ": " << fault);
}

/// Verifies each row's variants for one drawn call, and returns how many there were.
int check_all_rows(int size, Dice& dice) {
  int verified = 0;
  for (std::size_t number = 0; number < op_count; ++number) {
    for (const Algorithm& algorithm : algorithms(static_cast<Op>(number))) {
      const Floor floor = dice.floor(size);
      Problem problem = dice.problem(floor, algorithm.op);
      const bool reduces = algorithm.op == Op::reduce || algorithm.op == Op::allreduce ||
                           algorithm.op == Op::reduce_scatter;
      problem.order = reduces ? static_cast<Order>(dice.below(3)) : Order::any;
      const std::size_t elements = problem.bytes / problem.element_bytes;
      const Parameters given{.chunk =
                                 std::max<std::size_t>(elements / to_size(1 + dice.below(4)), 1) *
                                 problem.element_bytes};
      if (Variants(algorithm, problem, floor.ample_room(), given).empty())
        problem.order = Order::any;
      const Call call(problem, dice);
      for (const Schedule& schedule : Variants(algorithm, problem, floor.ample_room(), given)) {
        check_sound(algorithm, schedule, call);
        ++verified;
      }
    }
  }
  return verified;
}

int row_count() {
  std::size_t rows = 0;
  for (std::size_t op = 0; op < op_count; ++op) rows += algorithms(static_cast<Op>(op)).size();
  return static_cast<int>(rows);
}

TEST_CASE("every algorithm is sound on small teams of many shapes") {
  Dice dice(1);
  for (int size = 1; size <= 18; ++size) {
    for (int draw = 0; draw < 12; ++draw) CHECK(check_all_rows(size, dice) >= row_count());
  }
}

TEST_CASE("every algorithm is sound up to 130 cores") {
  for (int size = 19; size <= 130; ++size) {
    Dice dice(size);
    CHECK(check_all_rows(size, dice) >= row_count());
  }
}

}  // namespace
}  // namespace tilecast::collectives
