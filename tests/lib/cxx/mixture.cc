#include "tests/lib/cxx/mixture.hpp"

#include <array>
#include <cstdint>
#include <random>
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

/// One call. Its draws come from a seed that all cores share.
class Call {
 public:
  Call(Team& team, std::uint64_t seed, std::size_t salt, std::size_t longest)
      : team_(team), dice_(static_cast<std::uint32_t>(seed)), salt_(salt) {
    const std::array<std::size_t, 4> scales{4, 40, longest / 8, longest};
    count_ = roll(scales.at(roll(scales.size())) + 1);
    root_ = static_cast<int>(roll(size()));
    blocking_ = roll(4) != 0;
  }

  void run() {
    constexpr std::array calls{&Call::barrier,  &Call::broadcast, &Call::broadcast,
                               &Call::reduce,   &Call::allreduce, &Call::scatter,
                               &Call::gather,   &Call::allgather, &Call::reduce_scatter,
                               &Call::alltoall, &Call::scan,      &Call::shift};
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
    Data all;
    for (std::size_t from = 0; from < size(); ++from) {
      const Data block = of(from, offset, count_);
      all.insert(all.end(), block.begin(), block.end());
    }
    return all;
  }

  /// Makes the call with any algorithm that has room here, blocking or not.
  template <class Use>
  void issue(Op op, Use use) {
    detail::TeamState& state = state_of(team_);
    const auto rows = collectives::builtin_registry.algorithms(op);
    const collectives::Choice choice{rows[roll(rows.size())]};
    const bool reduces =
        op == Op::reduce || op == Op::allreduce || op == Op::reduce_scatter || op == Op::scan;
    const collectives::Problem problem{
        .op = op,
        .group = &state.group,
        .root = op == Op::barrier ? 0 : root_,
        .bytes = op == Op::barrier ? 0 : std::max<std::size_t>(count_, 1) * 4,
        .element_bytes = reduces ? 4U : 1U};
    const collectives::BufferBudget budget = state.backend->collectives().budget(state);
    const bool fits =
        collectives::search({problem, budget, choice, blocking_}).algorithm != nullptr;
    const Options options{.algorithm = fits && roll(3) != 0 ? choice.algorithm->name : "auto"};
    what_ = std::string(collectives::op_name(op)) + " by " + std::string(options.algorithm);
    if (blocking_) {
      use(team_, options);
    } else {
      auto async = team_.async();
      use(async, options).wait();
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

  void shift() {
    what_ = "sendrecv";
    const std::size_t from = (rank() + size() - root()) % size();
    Data got(count_);
    team_.sendrecv(of(rank(), 0, count_), (team_.rank() + root_) % team_.size(), got,
                   static_cast<int>(from));
    check(got, of(from, 0, count_));
  }

  Team& team_;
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
      Call(team, seed, dice(), mixture.longest).run();
    }
  }
}

}  // namespace

void run_mixture(Team& world, const Mixture& mixture) {
  if (!mixture.teams) return run_on(std::array{&world}, mixture);
  Team parity = world.split(world.rank() % 2, {.key = -world.rank()});
  Team run = world.split(world.rank() / 5);
  Team inner = parity.split(parity.rank() % 2);
  run_on(std::array{&world, &world, &parity, &run, &inner}, mixture);
}

}  // namespace tilecast::tests
