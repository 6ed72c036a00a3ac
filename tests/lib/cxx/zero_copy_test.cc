// Messages and collectives that go straight between buffers, against serial references.
#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tests/catch.hpp"
#include "tests/lib/cxx/jobs.hpp"

namespace tilecast::tests {
namespace {

using Catch::Matchers::Contains;
using Longs = std::span<std::int64_t>;

const Machine native{.mpb_bytes = 256U << 10U};
const Machine with_dma{.chip = "torus", .mpb_bytes = 32U << 10U};

std::int64_t value(int rank, std::size_t index, int round) {
  return (std::int64_t{rank + 1} << 32) + static_cast<std::int64_t>(index) * 3 + round;
}

/// One core's two buffers for `count` elements from each rank. Natively a shared array is memory
/// that other cores can reach, and the core `outsider` does not use it.
struct Buffers {
  Buffers(Team& team, std::size_t count, int outsider)
      : shared(team.share<std::int64_t>(2 * count * team.size())), plain(shared.size()) {
    const Longs all = team.rank() == outsider ? Longs(plain) : shared.local();
    in = all.first(all.size() / 2);
    out = all.last(all.size() / 2);
  }

  void fill(int rank, int round) const {
    for (std::size_t i = 0; i < in.size(); ++i) in[i] = value(rank, i, round);
    std::ranges::fill(out, -1);
  }

  Shared<std::int64_t> shared;
  std::vector<std::int64_t> plain;
  Longs in;
  Longs out;
};

template <class Expected>
void expect_each(Longs data, Expected expected, int line = __builtin_LINE()) {
  for (std::size_t i = 0; i < data.size(); ++i) expect(data[i] == expected(i), __FILE__, line);
}

/// Each collective that has a zero-copy form, out of place and then in place.
void run_collectives(Team& team, const Buffers& buffers, std::size_t count, int round) {
  const int rank = team.rank();
  const int root = round % team.size();
  const Longs in = buffers.in;
  const Longs out = buffers.out;
  const auto total = [&](std::size_t i) {
    std::int64_t result = 0;
    for (int from = 0; from < team.size(); ++from) result += value(from, i, round);
    return result;
  };
  const auto gathered = [&](std::size_t i) { return value(int(i / count), i % count, round); };
  const auto swapped = [&](std::size_t i) {
    return value(int(i / count), rank * count + i % count, round);
  };
  int calls = 0;
  const auto begin = [&] {
    buffers.fill(rank, round);
    dawdle(team, 100 * round + ++calls);
  };

  begin();
  team.broadcast(in, root);
  expect_each(in, [&](std::size_t i) { return value(root, i, round); });
  begin();
  team.allreduce(in, out, sum);
  expect_each(out, total);
  begin();
  team.async().allreduce(in, sum).wait();
  expect_each(in, total);
  begin();
  team.reduce(in, sum, root);
  expect_each(in, [&](std::size_t i) { return rank == root ? total(i) : value(rank, i, round); });
  begin();
  team.reduce_scatter(in, out.first(count), sum);
  expect_each(out.first(count), [&](std::size_t i) { return total(rank * count + i); });
  begin();
  team.scatter(in, out.first(count), root);
  expect_each(out.first(count),
              [&](std::size_t i) { return value(root, rank * count + i, round); });
  begin();
  team.gather(in.first(count), out, root);
  if (rank == root) expect_each(out, gathered);
  begin();
  team.async().allgather(in.first(count), out).wait();
  expect_each(out, gathered);
  begin();
  team.alltoall(in, out);
  expect_each(out, swapped);
  begin();
  // Only one core works in place, so the others may take puts and it may not.
  rank == root ? team.alltoall(in) : team.alltoall(in, out);
  expect_each(rank == root ? in : out, swapped);
}

Body collectives_of(std::size_t count) {
  return [count](Team& world) {
    for (const int outsider : {-1, 1, -1}) {
      const Buffers buffers(world, count, outsider);
      for (const int round : {0, 1}) run_collectives(world, buffers, count, round);
    }
  };
}

TEST_CASE("zero-copy collectives are right, also if one core's buffers cannot be reached") {
  for (const int cores : {2, 3, 6}) {
    REQUIRE_NOTHROW(run_job(native, cores, collectives_of(2501)));
    REQUIRE_NOTHROW(run_job(with_dma, cores, collectives_of(701)));
  }
}

TEST_CASE("every algorithm with a zero-copy form is right in it, at any length") {
  const auto forced = [](const std::vector<std::string>& ops, const std::string& spec) {
    std::string all;
    for (const std::string& op : ops) {
      all.append(all.empty() ? "" : ";").append(op).append("=").append(spec).append("zero-copy=1");
    }
    return all;
  };
  const std::vector<std::string> all = {"broadcast", "allreduce", "reduce",    "reduce-scatter",
                                        "scatter",   "gather",    "allgather", "alltoall"};
  for (const std::string& algorithms :
       {forced(all, "direct:"), forced(all, "direct:k=2,"),
        forced({"alltoall"}, "pairwise:chunk=96,"),
        forced({"broadcast", "allreduce"}, "tree:k=2,chunk=64,"),
        forced({"broadcast", "allreduce"}, "mesh-tree:"),
        forced({"broadcast"}, "disjoint-trees:trees=4,chunk=64,"),
        forced({"allreduce"}, "rotating-trees:"), forced({"allgather"}, "two-way-ring:"),
        forced({"broadcast", "allreduce", "allgather"}, "ring:"),
        forced({"allreduce", "allgather"}, "pipelined-ring:k=2,chunk=128,"),
        forced({"broadcast", "allreduce", "allgather"}, "multilink-bucket:chunk=96,")}) {
    CAPTURE(algorithms);
    for (Machine machine : {native, with_dma}) {
      if (machine.chip.empty() && algorithms.find("direct") == std::string::npos) continue;
      machine.algorithms = algorithms;
      REQUIRE_NOTHROW(run_job(machine, 6, collectives_of(1)));
      REQUIRE_NOTHROW(run_job(machine, 9, collectives_of(45)));
    }
  }
}

TEST_CASE("a chip or an algorithm that cannot be zero-copy says so") {
  const auto broadcast_by = [](const char* spec) {
    return [spec](Team& world) { world.broadcast(std::vector<int>(9), 0, {.algorithm = spec}); };
  };
  CHECK_THAT(failure_of(2, broadcast_by("tree:zero-copy=1")),
             Contains("cannot reach each other's"));
  CHECK_THAT(failure_of(2, broadcast_by("oc:zero-copy=1")), Contains("oc does not take"));
  CHECK_THAT(failure_of(2, broadcast_by("auto:zero-copy=yes")), Contains("must be 0 or 1"));
  CHECK_THROWS_WITH(run_job(native, 2, broadcast_by("tree:zero-copy=1")), Contains("'direct' is"));
}

TEST_CASE("zero-copy messages arrive whole, whichever end can be reached, and write nothing else") {
  const Body body = [](Team& world) {
    const int other = 1 - world.rank();
    for (const int outsider : {-1, 0, 1}) {
      const Buffers buffers(world, 20'000, outsider);
      int round = 0;
      for (const std::size_t count : {5U, 2048U, 2049U, 39'999U}) {
        for (const int tag : {3, any_tag}) {
          buffers.fill(world.rank(), ++round);
          Request receive = world.async().recv(buffers.out, other, {.tag = tag, .up_to = true});
          dawdle(world, round);
          world.send(buffers.in.first(count), other, {.tag = 3});
          std::ranges::fill(buffers.in, 0);
          const Received received = receive.wait();
          expect(received.count == count && received.tag == 3);
          expect_each(buffers.out,
                      [&](std::size_t i) { return i < count ? value(other, i, round) : -1; });
        }
      }
    }
  };
  REQUIRE_NOTHROW(run_job(native, 2, body));
  REQUIRE_NOTHROW(run_job(with_dma, 2, body));
}

}  // namespace
}  // namespace tilecast::tests
