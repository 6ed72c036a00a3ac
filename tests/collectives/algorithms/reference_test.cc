// Every algorithm of every collective gives what a serial reference gives, through the public API,
// on a chip that pulls and on one that pushes. Buffers are unaligned and fenced with guard bytes.
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <tilecast/simulate.hpp>
#include <tilecast/tilecast.hpp>
#include <vector>

#include "collectives/patterns/blocks.hpp"
#include "collectives/registry/spec.hpp"
#include "tests/catch.hpp"
#include "tests/collectives/algorithms/all_algorithms.hpp"
#include "tests/collectives/algorithms/test_team.hpp"

namespace tilecast::collectives {
namespace {

/// Four bytes that may lie at any address.
struct [[gnu::packed]] Element {
  std::uint32_t value;

  friend bool operator==(Element a, Element b) { return a.value == b.value; }
};
using Elements = std::vector<Element>;
using Counts = std::vector<std::size_t>;

constexpr std::size_t chunk = 8;  ///< In elements. Up to 6 travel in their flag's line.
constexpr Element untouched{0xA5A5A5A5};

Element add(Element a, Element b) { return {a.value + b.value}; }

/// Composes two maps x -> mx + c of 16-bit numbers, m odd: associative, and not commutative.
Element compose(Element a, Element b) {
  const std::uint32_t m = (b.value >> 16) | 1;
  return {((a.value >> 16) | 1) * m << 16 | ((a.value * m + b.value) & 0xFFFF)};
}

/// Not even associative, so that the result tells where the brackets were.
Element mix(Element a, Element b) { return {(a.value ^ a.value >> 13) * 0x9E3779B1 + b.value}; }

/// One call, the same on all ranks.
struct Trial {
  Op op = Op::barrier;
  std::string spec;
  int size = 1;
  int root = 0;
  std::size_t count = 1;
  Order order = Order::any;
  bool in_place = false;
  std::uint32_t seed = 0;

  [[nodiscard]] auto function() const {
    return order == Order::any ? add : (order == Order::by_rank ? compose : mix);
  }

  [[nodiscard]] Element input(int rank, std::size_t index) const {
    return mix(mix({seed}, {static_cast<std::uint32_t>(rank)}),
               {static_cast<std::uint32_t>(index)});
  }

  /// Of the ranks from `first` up to `end`, bracketed as the fixed order is.
  [[nodiscard]] Element reduction(int first, int end, std::size_t index) const {
    if (end - first == 1) return input(first, index);
    int half = 1;
    while (first + 2 * half < end) half *= 2;
    return function()(reduction(first, first + half, index), reduction(first + half, end, index));
  }

  /// The length of the block that `from` has for `to`. In the forms with counts, some are empty.
  [[nodiscard]] std::size_t length(int from, int to) const {
    if (!has_counts(op)) return count;
    const int key = op != Op::alltoallv ? to : (in_place ? from + to : 2 * from + to);
    return key % 4 == 3 ? 0 : count - to_size(key % 4) * count / 3;
  }

  [[nodiscard]] std::size_t offset(int from, int to) const {
    std::size_t sum = 0;
    for (int before = 0; before < to; ++before) sum += length(from, before);
    return sum;
  }

  [[nodiscard]] std::string describe() const {
    return std::string(op_name(op)) + ' ' + spec + ", root " + std::to_string(root) + ", " +
           std::to_string(count) + " elements, order " + std::to_string(static_cast<int>(order)) +
           (in_place ? ", in place" : "");
  }
};

/// One rank's input, what its output must become, and where both begin if the call is in place.
struct Reference {
  Elements input;
  Elements output;
  std::size_t input_at = 0;
  std::size_t output_at = 0;
  bool leaves_output = false;

  Reference(const Trial& trial, int rank) : trial_(trial), rank_(rank) {
    const bool root = rank == trial.root;
    const std::size_t own = trial.length(rank, rank);
    const std::size_t own_at = trial.offset(rank, rank);
    const std::size_t all = trial.offset(rank, trial.size);
    std::size_t input_length = own;
    switch (trial.op) {
      case Op::broadcast:
        input_length = root ? own : 0;
        copy(output, trial.root, 0, own);
        break;
      case Op::scatter:
      case Op::scatterv:
        input_length = root ? all : 0;
        output_at = root ? own_at : 0;
        copy(output, trial.root, own_at, own);
        break;
      case Op::gather:
      case Op::gatherv:
      case Op::allgather:
      case Op::allgatherv:
        if (!root && (trial.op == Op::gather || trial.op == Op::gatherv)) break;
        input_at = own_at;
        for (int from = 0; from < trial.size; ++from)
          copy(output, from, 0, trial.length(from, from));
        break;
      case Op::alltoall:
      case Op::alltoallv:
        input_length = all;
        for (int from = 0; from < trial.size; ++from) {
          copy(output, from, trial.offset(from, rank), trial.length(from, rank));
        }
        break;
      case Op::reduce_scatter:
        input_length = all;
        output_at = own_at;
        reduce(trial.size, own_at);
        break;
      case Op::scan:
        reduce(rank + 1, 0);
        break;
      case Op::exclusive_scan:
        leaves_output = rank == 0;
        reduce(std::max(rank, 1), 0);
        break;
      default:
        if (root || trial.op == Op::allreduce) reduce(trial.size, 0);
    }
    copy(input, rank_, 0, input_length);
  }

 private:
  void copy(Elements& to, int from, std::size_t first, std::size_t count) const {
    for (std::size_t i = 0; i < count; ++i) to.push_back(trial_.input(from, first + i));
  }
  void reduce(int end, std::size_t first) {
    for (std::size_t i = 0; i < trial_.count; ++i)
      output.push_back(trial_.reduction(0, end, first + i));
  }

  const Trial& trial_;
  int rank_;
};

template <class Operator>
void reduce(Team& team, const Trial& trial, std::span<const Element> in, std::span<Element> out,
            const Operator& op) {
  const Options options{.algorithm = trial.spec, .fixed_order = trial.order == Order::fixed};
  if (trial.op == Op::reduce) team.reduce(in, out, op, trial.root, options);
  if (trial.op == Op::allreduce) team.allreduce(in, out, op, options);
  if (trial.op == Op::reduce_scatter) team.reduce_scatter(in, out, op, options);
  if (trial.op == Op::scan) team.scan(in, out, op, options);
  if (trial.op == Op::exclusive_scan) team.exclusive_scan(in, out, op, options);
}

void call(Team& team, const Trial& trial, std::span<const Element> in, std::span<Element> out) {
  const Options options{.algorithm = trial.spec};
  Counts leaving;
  Counts arriving;
  for (int peer = 0; peer < trial.size && has_counts(trial.op); ++peer) {
    leaving.push_back(trial.length(team.rank(), peer));
    arriving.push_back(trial.length(peer, team.rank()));
  }
  switch (trial.op) {
    case Op::broadcast:
      return team.broadcast(out, trial.root, options);
    case Op::scatter:
      return team.scatter(in, out, trial.root, options);
    case Op::gather:
      return team.gather(in, out, trial.root, options);
    case Op::allgather:
      return team.allgather(in, out, options);
    case Op::alltoall:
      return team.alltoall(in, out, options);
    case Op::scatterv:
      return team.scatterv(in, leaving, out, trial.root, options);
    case Op::gatherv:
      return team.gatherv(in, out, leaving, trial.root, options);
    case Op::allgatherv:
      return team.allgatherv(in, out, leaving, options);
    case Op::alltoallv:
      return team.alltoallv(in, leaving, out, arriving, options);
    default:
      if (trial.order == Order::any) return reduce(team, trial, in, out, commutative(&add));
      return reduce(team, trial, in, out, trial.function());
  }
}

/// True if the call leaves this rank's memory, guards and input included, exactly as it should be.
bool matches_reference(Team& team, const Trial& trial) {
  constexpr std::size_t guard = 16;
  const Reference reference(trial, team.rank());
  const bool in_place = trial.in_place || trial.op == Op::broadcast;
  const std::size_t input_at = guard + (in_place ? reference.input_at : 0);
  const std::size_t output_at =
      guard + (in_place ? reference.output_at : reference.input.size() + guard);
  Elements expected(2 * guard + reference.input.size() + reference.output.size() + guard,
                    untouched);
  std::copy(reference.input.begin(), reference.input.end(), &expected[input_at]);

  std::vector<std::byte> storage((expected.size() + 1) * sizeof(Element));
  auto* const memory = reinterpret_cast<Element*>(&storage[trial.seed % sizeof(Element)]);
  std::copy(expected.begin(), expected.end(), memory);
  call(team, trial, {memory + input_at, reference.input.size()},
       {memory + output_at, reference.output.size()});

  if (!reference.leaves_output) {
    std::copy(reference.output.begin(), reference.output.end(), &expected[output_at]);
  }
  return __builtin_memcmp(expected.data(), memory, expected.size() * sizeof(Element)) == 0;
}

/// Lengths just below and above one chunk, and if the vector is cut, one chunk for each core. Small
/// teams also try the limits of a cell, of two chunks, and of one chunk for each slice.
Counts counts_for(Op op, int size) {
  const std::size_t all = to_size(size) * chunk;
  Counts counts{chunk - 1, chunk + 1};
  if (is_cut(op)) counts.push_back(all + 1);
  if (size <= 17) counts.push_back(chunk);
  if (size <= 17 && is_cut(op)) counts.push_back(all - 1);
  if (size <= 9) counts.insert(counts.end(), {1, 6, 2 * chunk + 1});
  if (size <= 9 && is_cut(op)) counts.push_back(4 * all + 1);
  return counts;
}

/// Roots, orders and being in place are cycled through, each with its own period.
std::vector<Trial> trials_for(const TestTeam& team) {
  const int size = team.group.size;
  BufferBudget budget = team.ample_budget();
  budget.cells = 16;  // No chip here has fewer.
  std::vector<Trial> trials;
  auto serial = static_cast<std::uint32_t>(size);
  for (const auto& [op, algorithm] : all_algorithms()) {
    if (op == Op::barrier || algorithm->name == "multicast") continue;
    for (const std::size_t count : counts_for(op, size)) {
      ++serial;
      Problem problem = team.problem(op, count, 0, sizeof(Element));
      if (is_rooted(op) && serial % 5 > 0) problem.root = static_cast<int>(serial * 19) % size;
      problem.order = combines(op) ? static_cast<Order>(serial % 3) : Order::any;
      if (FeasibleSchedules(*algorithm, problem, budget).empty()) problem.order = Order::any;
      trials.push_back(
          {.op = op,
           .spec = std::string(print_spec({algorithm, {.chunk = chunk * sizeof(Element)}}).view()),
           .size = size,
           .root = problem.root,
           .count = count,
           .order = problem.order,
           .in_place = serial % 2 == 0,
           .seed = serial * 0x01000193 >> 3});
    }
  }
  return trials;
}

std::vector<int> team_sizes() {
  std::vector<int> sizes(17);
  std::iota(sizes.begin(), sizes.end(), 1);
  sizes.insert(sizes.end(), {47, 48});
  return sizes;
}

TEST_CASE("every algorithm matches a serial reference") {
  const std::string chip = GENERATE("scc", "torus");
  const int size = GENERATE(from_range(team_sizes()));
  const std::vector<Trial> trials = trials_for(
      TestTeam(size, 8, chip == "scc" ? mpb::Topology::Kind::mesh : mpb::Topology::Kind::torus));
  std::vector<int> right(trials.size());
  simulate(chip, size, [&](Team& world) {
    for (std::size_t i = 0; i < trials.size(); ++i) {
      if (matches_reference(world, trials[i])) ++right[i];
    }
  });
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (right[i] != size)
      FAIL_CHECK(trials[i].describe() << " on " << size << " cores of " << chip);
  }
  CHECK(std::accumulate(right.begin(), right.end(), 0) == size * static_cast<int>(trials.size()));
}

TEST_CASE("scattered teams on a damaged chip get right results at once, with no race") {
  const std::string chip = GENERATE("mesh", "wormhole");
  const std::string zero_copy = GENERATE("zero-copy=0", "zero-copy=1");
  int right = 0;
  const auto program = [&](Team& world) {
    Team team = world.split(world.rank() % 5 == 2 ? 1 : 0, {.key = world.rank() * 7 % 11});
    // Enough chunks to go round the slots.
    std::vector<int> mine(4001);
    std::iota(mine.begin(), mine.end(), team.rank());
    const int size = team.size();
    std::vector<int> sums(mine.size());
    for (int i = 0; i < std::ssize(sums); ++i) sums[to_size(i)] = size * i + size * (size - 1) / 2;

    std::vector<int> all(mine.size());
    team.allreduce(mine, all, sum);
    bool same = all == sums;
    for (const int root : {size - 1, 1}) {
      std::ranges::fill(all, 0);
      team.reduce(mine, all, sum, root);
      team.broadcast(all, root);
      same = same && all == sums;
    }
    right += same ? 1 : 0;
  };
  simulate(chip, 29, program,
           {.set = {"grid=7x8", "mpb=16K", "dead_tiles=2,2", "dead_links=3,1:4,1:3,3:3,4"},
            .algorithms = {"allreduce=rotating-trees:spines=3,chunk=128," + zero_copy,
                           "broadcast=packed-trees:chunk=256," + zero_copy,
                           "reduce=packed-trees:chunk=128"},
            .seed = 1,
            .check = true});
  CHECK(right == 29);
}

TEST_CASE("partial results that wait in their slots cause no race, at any depth of the slots") {
  // With four lanes, these leave each lane 4, 6, 7 and 16 slots, so the first holds nothing.
  const std::string chunk_bytes = GENERATE("896", "608", "512", "96");
  const std::string zero_copy = GENERATE("0", "1");
  constexpr int size = 20;
  int right = 0;
  const auto program = [&](Team& world) {
    std::vector<int> sums(9001);
    for (int i = 0; i < std::ssize(sums); ++i) sums[to_size(i)] = size * i + size * (size - 1) / 2;
    std::vector<int> mine(sums.size());
    std::iota(mine.begin(), mine.end(), world.rank());
    std::vector<int> all(sums.size());
    Request request = world.async().allreduce(mine, all, sum);
    world.compute(to_size(world.rank() % 3) * 500);
    request.wait();
    world.allreduce(mine, mine, sum);
    right += all == sums && mine == sums ? 1 : 0;
  };
  simulate("mesh", size, program,
           {.set = {"grid=5x4", "mpb=16K"},
            .algorithms = {"allreduce=rotating-trees:spines=2,chunk=" + chunk_bytes +
                           ",zero-copy=" + zero_copy},
            .seed = 1,
            .check = true});
  CHECK(right == size);
}

TEST_CASE("nobody leaves a barrier before a late core has arrived") {
  const std::string chip = GENERATE("scc", "wormhole");
  const int size = GENERATE(from_range(team_sizes()));
  for (const Algorithm* algorithm : builtin_registry.algorithms(Op::barrier)) {
    if (algorithm->name == "multicast" && chip != "wormhole") continue;
    std::vector<Duration> arrived(to_size(size));
    std::vector<Duration> first_left(to_size(size), Duration::max());
    simulate(chip, size, [&](Team& world) {
      for (int late = 0; late < size; ++late) {
        if (world.rank() == late) {
          world.compute(100'000);
          arrived[to_size(late)] = world.now();
        }
        world.barrier({.algorithm = algorithm->name});
        first_left[to_size(late)] = std::min(first_left[to_size(late)], world.now());
      }
    });
    INFO(algorithm->name << " on " << size << " cores of " << chip);
    CHECK(std::equal(arrived.begin(), arrived.end(), first_left.begin(), std::less_equal{}));
  }
}

}  // namespace
}  // namespace tilecast::collectives
