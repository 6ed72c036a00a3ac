// Bounds that can be worked out by hand. commands_test.sh compares them with emulated times.
#include "bench/bounds/bounds.hpp"

#include <cstdint>
#include <string>

#include "tests/catch.hpp"
#include "tests/collectives/planner/test_chip.hpp"

namespace tilecast::collectives {
namespace {

using bench::Bound;
using bench::Caches;

constexpr std::size_t kibibyte = 1024;

/// The generic chips run at 1 GHz.
std::int64_t cycles(const TestChip& setup, Op op, std::size_t bytes) {
  return load_bound(setup.problem(op, bytes), Caches::warm).time / 1000;
}

std::int64_t picoseconds(const TestChip& setup, Op op, std::size_t bytes) {
  return lower_bound(setup.problem(op, bytes), Caches::warm).time;
}

}  // namespace

TEST_CASE("links of 16 bytes a cycle bound the generic chips") {
  const TestChip mesh("mesh", 64);
  const TestChip torus("torus", 64);
  // A corner has two links, and a tile of a torus four.
  CHECK(cycles(mesh, Op::broadcast, 64 * kibibyte) == 64 * 1024 / (2 * 16));
  CHECK(cycles(torus, Op::broadcast, 64 * kibibyte) == 64 * 1024 / (4 * 16));
  CHECK(cycles(torus, Op::gather, kibibyte) == 63 * 1024 / (4 * 16));
  // Each half sends 32 x 32 blocks to the other, over 8 links or 16.
  CHECK(cycles(mesh, Op::alltoall, kibibyte) == 32 * 32 * 1024 / (8 * 16));
  CHECK(cycles(torus, Op::alltoall, kibibyte) == 32 * 32 * 1024 / (16 * 16));
  // The vector crosses 2 x 63 links, of which there are 256.
  CHECK(cycles(torus, Op::allreduce, 64 * kibibyte) == 2 * 63 * 64 * 1024 / (256 * 16));
  // One local access of 4 cycles, and 14 hops of 2.
  CHECK(cycles(mesh, Op::barrier, 0) == 4 + 14 * 2);
}

TEST_CASE("a transfer's start comes on top of the hops and of the links' load") {
  const TestChip mesh("mesh", 64);
  // A get takes 20 cycles to issue and 30 to start. A put takes 4 more, to be read.
  CHECK(picoseconds(mesh, Op::broadcast, 8) == (50 + 14 * 2) * 1000);
  CHECK(picoseconds(mesh, Op::alltoall, 8) == (50 + 32 * 32 * 8 / (8 * 16)) * 1000);
  const TestChip quick_gets("mesh", 64, {"dma.get_issue_cycles=2", "dma.get_start_cycles=3"});
  CHECK(picoseconds(quick_gets, Op::broadcast, 8) == (5 + 14 * 2) * 1000);
  // An atomic lands halfway through 46 cycles of start and 20 of entry and exit. The farthest core
  // is 5 + 6 hops away.
  CHECK(picoseconds(TestChip("wormhole", 80), Op::barrier, 0) == (25 + 33 + 11 * 9) * 1000);
}

TEST_CASE("on the SCC, four operands of a sum share a line") {
  const TestChip scc("scc", 48);
  const mpb::Costs& costs = scc.chip.costs;
  // Core cycles of software and of the access, and mesh cycles to enter the router and the link.
  CHECK(costs.least_write == (130 + 70) * 1875 + (4 + 1) * 1250);
  CHECK(costs.least_read == 49 * 1875 + (8 + 1) * 1250);
  // A write takes between 3 and 4 reads. In two writes and two reads, a core covers its own
  // operand, 5 lines of 4 single operands, and a line of 4 values of 4 more each: 37. One more read
  // makes 73.
  CHECK(picoseconds(scc, Op::reduce, 8) == 2 * costs.least_write + 3 * costs.least_read);
}

TEST_CASE("slow MPBs do not bound a chip whose data can go round them") {
  const TestChip slow("wormhole", 8, {"network.mpb_bytes_per_cycle=4"});
  CHECK(picoseconds(slow, Op::broadcast, 256 * kibibyte) ==
        picoseconds(TestChip("wormhole", 8), Op::broadcast, 256 * kibibyte));
}

TEST_CASE("the SCC's broadcast is bound by the core that is farthest from its memory") {
  const TestChip scc("scc", 48);
  const mpb::Costs& costs = scc.chip.costs;
  const std::int64_t lines = 1024 * 1024 / 32;
  const std::int64_t evicted = lines - static_cast<std::int64_t>(costs.cache_bytes) / 32;
  const std::int64_t trip = costs.hop * 2 * 3;  // From (2,1) to (0,0).
  const Problem problem = scc.problem(Op::broadcast, kibibyte * kibibyte);
  const Bound cold = lower_bound(problem, Caches::cold);
  CHECK(cold.time == costs.issue + lines * (costs.mpb.read + costs.memory.read + trip) +
                         evicted * (costs.memory.write - costs.memory.read + trip));
  CHECK(std::string(cold.limit) == "a core's copying");
  CHECK(lower_bound(problem, Caches::warm).time < cold.time);
}

TEST_CASE("one core has no bound, and an absurd size does not overflow") {
  CHECK(cycles(TestChip("mesh", 1), Op::allreduce, kibibyte) == 0);
  const TestChip scc("scc", 48);
  CHECK(cycles(scc, Op::alltoall, SIZE_MAX / 64) > cycles(scc, Op::alltoall, 1U << 30U));
}

}  // namespace tilecast::collectives
