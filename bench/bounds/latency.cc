#include "bench/bounds/latency.hpp"

#include <algorithm>
#include <cstdlib>

namespace tilecast::bench {
namespace {

using mpb::Picoseconds;

bool has_dma(const mpb::Chip& chip) { return chip.capabilities.dma_ports > 0; }

/// The most operands that a core can have covered by `time`, or else any number above `enough`.
///
/// An operand that has made n transfers has taken n writes and n reads. In the time that is left, m
/// more reads fit, and may come after any of those n. Each read brings `per_line` values. So there
/// are per_line^n (m + n choose n) such operands at most.
double operands_by(Picoseconds time, const mpb::Costs& costs, double per_line, double enough) {
  const Picoseconds transfer = costs.least_write + costs.least_read;
  double operands = 1;
  for (Picoseconds transfers = 1; transfers * transfer <= time && operands < enough; ++transfers) {
    const Picoseconds spare_reads = (time - transfers * transfer) / costs.least_read;
    double ways = 1;
    for (Picoseconds factor = 1; factor <= transfers; ++factor) {
      ways =
          ways * per_line * static_cast<double>(spare_reads + factor) / static_cast<double>(factor);
    }
    operands += ways;
  }
  return operands;
}

}  // namespace

int fewest_hops(mpb::Topology topology, mpb::Tile from, mpb::Tile to) {
  if (topology.kind == mpb::Topology::Kind::one_way_torus) {
    topology = {
        .kind = mpb::Topology::Kind::torus, .columns = topology.columns, .rows = topology.rows};
  }
  return topology.route(from, to).hops();
}

Picoseconds start_up_time(const mpb::Chip& chip) {
  const mpb::Costs& costs = chip.costs;
  return has_dma(chip) ? std::min(costs.least_write, costs.least_read) : costs.issue;
}

Picoseconds transfer_time(const mpb::Chip& chip) {
  const mpb::Costs& costs = chip.costs;
  // An atomic may be on its way before the write that it will see has landed.
  if (chip.capabilities.atomics) {
    return has_dma(chip) ? start_up_time(chip) : costs.least_write;
  }
  if (!has_dma(chip)) return costs.least_write + costs.least_read;
  return std::min(costs.least_write + costs.local_issue, costs.least_read);
}

Picoseconds fan_in_time(const mpb::Chip& chip, int cores, std::uint64_t operand_bytes) {
  const mpb::Costs& costs = chip.costs;
  if (has_dma(chip) || chip.capabilities.atomics || costs.least_read == 0) return 0;
  const std::uint64_t per_line = (chip.line_bytes + operand_bytes - 1) / operand_bytes;
  Picoseconds too_soon = 0;
  Picoseconds enough = costs.least_write + cores * costs.least_read;  // One core reads them all.
  while (enough - too_soon > 1) {
    const Picoseconds middle = too_soon + (enough - too_soon) / 2;
    const bool covers = operands_by(middle, costs, static_cast<double>(per_line), cores) >= cores;
    (covers ? enough : too_soon) = middle;
  }
  return enough;
}

}  // namespace tilecast::bench
