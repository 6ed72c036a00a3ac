#include "tests/lib/cxx/mixture.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "collectives/planner/search.hpp"
#include "collectives/registry/registry.hpp"
#include "collectives/registry/spec.hpp"
#include "lib/runtime/backend.hpp"
#include "tests/lib/cxx/jobs.hpp"

namespace tilecast::tests {
namespace {

using collectives::Op;
using Data = std::vector<std::uint32_t>;
using Counts = std::vector<std::size_t>;

/// One call. Its draws come from a seed that all cores share.
class Call {
 public:
  Call(Team& team, std::uint64_t seed, std::size_t salt, std::size_t longest,
       const std::function<void()>& meanwhile)
      : team_(team), meanwhile_(meanwhile), dice_(static_cast<std::uint32_t>(seed)), salt_(salt) {
    const std::array<std::size_t, 4> scales{4, 40, longest / 8, longest};
    count_ = roll(scales.at(roll(scales.size())) + 1);
    root_ = static_cast<int>(roll(size()));
    blocking_ = roll(4) != 0;
  }

  void run() {
    constexpr std::array calls{&Call::barrier,        &Call::broadcast, &Call::broadcast,
                               &Call::reduce,         &Call::allreduce, &Call::scatter,
                               &Call::gather,         &Call::allgather, &Call::reduce_scatter,
                               &Call::alltoall,       &Call::scan,      &Call::shift,
                               &Call::exclusive_scan, &Call::scatterv,  &Call::gatherv,
                               &Call::allgatherv,     &Call::alltoallv};
    (this->*calls.at(roll(calls.size())))();
  }

 private:
  std::size_t roll(std::size_t sides) { return dice_() % sides; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(team_.size()); }
  [[nodiscard]] std::size_t rank() const { return static_cast<std::size_t>(team_.rank()); }
  [[nodiscard]] std::size_t root() const { return static_cast<std::size_t>(root_); }

  /// The sum, over ranks `first` to `end` - 1, of their elements from `offset` on.
  [[nodiscard]] Data summed(std::size_t first, std::size_t end, std::size_t offset,
                            std::size_t count) const {
    Data data(count);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t from = first; from < end; ++from) {
        data[i] +=
            static_cast<std::uint32_t>(((from + 1) * 2654435761U) ^ ((offset + i) * 40503 + salt_));
      }
    }
    return data;
  }
  [[nodiscard]] Data of(std::size_t from, std::size_t offset, std::size_t count) const {
    return summed(from, from + 1, offset, count);
  }
  [[nodiscard]] Data from_each(std::size_t offset) const {
    return blocks(Counts(size(), count_),
                  [&](std::size_t from) { return of(from, offset, count_); });
  }

  /// Uneven counts, of which the largest is `count_`. The result is the same for swapped ranks.
  [[nodiscard]] Counts counts_of(std::size_t of_rank) const {
    Counts counts;
    for (std::size_t other = 0; other < size(); ++other) {
      counts.push_back(count_ - (of_rank + other) * 7 % (count_ + 1));
    }
    return counts;
  }
  /// The first `counts[r]` elements of each `block(r)`, end to end.
  [[nodiscard]] static Data blocks(const Counts& counts,
                                   const std::function<Data(std::size_t)>& block) {
    Data all;
    for (std::size_t from = 0; from < counts.size(); ++from) {
      const Data one = block(from);
      all.insert(all.end(), one.begin(), one.begin() + static_cast<std::ptrdiff_t>(counts[from]));
    }
    return all;
  }
  [[nodiscard]] Data own_blocks(const Counts& counts) const {
    return blocks(counts, [this](std::size_t from) { return of(from, 0, count_); });
  }

  /// Any algorithm that fits here. No public call tells which do, so this asks the planner.
  Options choose(Op op, const Counts& counts) {
    detail::TeamState& state = state_of(team_);
    const auto rows = collectives::builtin_registry.algorithms(op);
    const collectives::Choice choice{rows[roll(rows.size())]};
    Counts offsets(counts.empty() ? 0 : 1);
    for (const std::size_t count : counts) offsets.push_back(offsets.back() + count * 4);
    const collectives::Problem problem{
        .op = op,
        .group = &state.group,
        .root = op == Op::barrier ? 0 : root_,
        .bytes = op == Op::barrier ? 0 : std::max<std::size_t>(count_, 1) * 4,
        .element_bytes = collectives::combines(op) ? 4U : 1U,
        .offsets = offsets,
        .output_offsets = op == Op::alltoallv ? std::span(offsets) : std::span<std::size_t>()};
    const collectives::BufferBudget budget = state.backend->collectives().budget(state);
    const bool fits =
        collectives::search({problem, budget, choice, blocking_}).algorithm != nullptr;
    const Options options{.algorithm = fits && roll(3) != 0 ? choice.algorithm->name : "auto"};
    what_ = std::string(collectives::op_name(op)) + " by " + std::string(options.algorithm);
    return options;
  }

  /// Makes the call, blocking or not.
  template <class Use>
  void issue(Op op, Use use, const Counts& counts = {}) {
    const Options options = choose(op, counts);
    if (blocking_) {
      use(team_, options);
    } else {
      auto async = team_.async();
      Request request = use(async, options);
      meanwhile_();
      request.wait();
    }
  }

  void check(const Data& got, const Data& expected) const {
    if (got != expected) {
      throw std::runtime_error("wrong data from " + what_ + ", of " + std::to_string(count_) +
                               " elements on " + std::to_string(size()) + " cores");
    }
  }

  void barrier() {
    issue(Op::barrier, [](auto& on, const Options& how) { return on.barrier(how); });
  }

  void broadcast() {
    Data data = of(rank(), 0, count_);
    issue(Op::broadcast,
          [&](auto& on, const Options& how) { return on.broadcast(data, root_, how); });
    check(data, of(root(), 0, count_));
  }

  void reduce() {
    Data data = of(rank(), 0, count_);
    issue(Op::reduce,
          [&](auto& on, const Options& how) { return on.reduce(data, sum, root_, how); });
    check(data, rank() == root() ? summed(0, size(), 0, count_) : of(rank(), 0, count_));
  }

  void allreduce() {
    Data data = of(rank(), 0, count_);
    issue(Op::allreduce,
          [&](auto& on, const Options& how) { return on.allreduce(data, sum, how); });
    check(data, summed(0, size(), 0, count_));
  }

  void scan() {
    Data data = of(rank(), 0, count_);
    issue(Op::scan, [&](auto& on, const Options& how) { return on.scan(data, sum, how); });
    check(data, summed(0, rank() + 1, 0, count_));
  }

  void scatter() {
    count_ /= size();
    const Data in = of(rank(), 0, count_ * size());
    Data out(count_);
    issue(Op::scatter,
          [&](auto& on, const Options& how) { return on.scatter(in, out, root_, how); });
    check(out, of(root(), rank() * count_, count_));
  }

  void gather() {
    count_ /= size();
    const Data in = of(rank(), 0, count_);
    Data out(rank() == root() ? count_ * size() : 0);
    issue(Op::gather, [&](auto& on, const Options& how) { return on.gather(in, out, root_, how); });
    if (rank() == root()) check(out, from_each(0));
  }

  void allgather() {
    count_ /= 4;
    const Data in = of(rank(), 0, count_);
    Data out(count_ * size());
    issue(Op::allgather, [&](auto& on, const Options& how) { return on.allgather(in, out, how); });
    check(out, from_each(0));
  }

  void reduce_scatter() {
    count_ /= size();
    const Data in = of(rank(), 0, count_ * size());
    Data out(count_);
    issue(Op::reduce_scatter,
          [&](auto& on, const Options& how) { return on.reduce_scatter(in, out, sum, how); });
    check(out, summed(0, size(), rank() * count_, count_));
  }

  void alltoall() {
    count_ /= size();
    Data data = of(rank(), 0, count_ * size());
    issue(Op::alltoall, [&](auto& on, const Options& how) { return on.alltoall(data, how); });
    check(data, from_each(rank() * count_));
  }

  void exclusive_scan() {
    Data data = of(rank(), 0, count_);
    issue(Op::exclusive_scan,
          [&](auto& on, const Options& how) { return on.exclusive_scan(data, sum, how); });
    check(data, summed(0, std::max<std::size_t>(rank(), 1), 0, count_));
  }

  void scatterv() {
    count_ /= size();
    const Counts counts = counts_of(0);
    const Data in = rank() == root() ? own_blocks(counts) : Data();
    Data out(counts[rank()]);
    issue(
        Op::scatterv,
        [&](auto& on, const Options& how) { return on.scatterv(in, counts, out, root_, how); },
        counts);
    check(out, of(rank(), 0, counts[rank()]));
  }

  void gatherv() {
    count_ /= size();
    const Counts counts = counts_of(0);
    const Data in = of(rank(), 0, counts[rank()]);
    const Data expected = rank() == root() ? own_blocks(counts) : Data();
    Data out(expected.size());
    issue(
        Op::gatherv,
        [&](auto& on, const Options& how) { return on.gatherv(in, out, counts, root_, how); },
        counts);
    check(out, expected);
  }

  void allgatherv() {
    count_ /= size();
    const Counts counts = counts_of(0);
    const Data in = of(rank(), 0, counts[rank()]);
    const Data expected = own_blocks(counts);
    Data out(expected.size());
    issue(
        Op::allgatherv,
        [&](auto& on, const Options& how) { return on.allgatherv(in, out, counts, how); }, counts);
    check(out, expected);
  }

  /// Always blocking. data_test.cc has the non-blocking form.
  void alltoallv() {
    count_ /= size();
    blocking_ = true;
    const Counts counts = counts_of(rank());
    const Data in = blocks(counts, [this](std::size_t to) { return of(rank(), to, count_); });
    Data out(in.size());
    team_.alltoallv(in, counts, out, counts, choose(Op::alltoallv, counts));
    check(out, blocks(counts, [this](std::size_t from) { return of(from, rank(), count_); }));
  }

  void shift() {
    what_ = "sendrecv";
    const std::size_t from = (rank() + size() - root()) % size();
    Data got(count_);
    team_.sendrecv(of(rank(), 0, count_), (team_.rank() + root_) % team_.size(), got,
                   static_cast<int>(from));
    check(got, of(from, 0, count_));
  }

  Team& team_;
  const std::function<void()>& meanwhile_;
  std::mt19937 dice_;
  std::size_t salt_;
  std::size_t count_ = 0;
  int root_ = 0;
  bool blocking_ = true;
  std::string what_;
};

void run_on(std::span<Team* const> teams, const Mixture& mixture) {
  std::mt19937_64 dice(mixture.seed);
  for (int call = 0; call < mixture.calls; ++call) {
    dawdle(*teams.front(), dice());
    Team& team = *teams[dice() % teams.size()];
    // A call that comes again, with other data, may be replayed.
    const std::uint64_t seed = dice();
    for (int times = dice() % 4 == 0 ? 3 : 1; times > 0; --times) {
      run_call(team, seed, dice(), mixture.longest, [] {});
    }
  }
}

}  // namespace

void run_call(Team& team, std::uint64_t seed, std::size_t salt, std::size_t longest,
              const std::function<void()>& meanwhile) {
  Call(team, seed, salt, longest, meanwhile).run();
}

void run_mixture(Team& world, const Mixture& mixture) {
  if (!mixture.teams) return run_on(std::array{&world}, mixture);
  Team parity = world.split(world.rank() % 2, {.key = -world.rank()});
  Team run = world.split(world.rank() / 5);
  Team inner = parity.split(parity.rank() % 2);
  run_on(std::array{&world, &world, &parity, &run, &inner}, mixture);
}

}  // namespace tilecast::tests
