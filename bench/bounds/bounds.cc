#include "bench/bounds/bounds.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "bench/bounds/latency.hpp"
#include "bench/bounds/minimum_work.hpp"
#include "collectives/planner/saturating.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::bench {
namespace {

using collectives::accrue;
using collectives::Group;
using collectives::longest_time;
using collectives::Problem;
using collectives::times;
using mpb::Picoseconds;
using mpb::Tile;

void raise(Bound& bound, Picoseconds time, const char* limit) {
  if (time > bound.time) bound = {time, limit};
}

/// The links that leave a router. As many enter it.
int links_of(const mpb::Topology& topology, Tile tile) {
  int links = 0;
  for (const mpb::Direction direction : mpb::directions) {
    const Tile next = topology.neighbour(tile, direction);
    if (next != tile &&
        (topology.wraps() || topology.route(tile, next).front().direction == direction))
      ++links;
  }
  return links;
}

/// The loads of one problem on each kind of resource.
class Loads {
 public:
  Loads(const Problem& problem, Caches caches)
      : problem_(problem),
        group_(*problem.group),
        chip_(*group_.chip),
        costs_(chip_.costs),
        work_(minimum_work(problem.op, group_.size)),
        root_(is_rooted(problem.op) ? problem.root : 0),
        caches_(caches) {}

  /// A core without DMA copies and combines one line at a time. With DMA it only combines.
  void on_cores(Bound& bound) const {
    Picoseconds combine = combine_cost(problem_);
    if (problem_.element_bytes > 8) combine = combine * 8 / signed_size(problem_.element_bytes);
    if (chip_.capabilities.atomics) {
      combine = std::min(combine, chip_.line_bytes / mpb::flag_bytes * costs_.least_read);
    }
    const Picoseconds combining = time(bytes(work_.combines) / group_.size, combine);
    raise(bound, combining, "the cores' combining");
    if (chip_.capabilities.dma_ports > 0) return;

    Picoseconds mean = combining;
    for (int rank = 0; rank < group_.size; ++rank) {
      const Picoseconds own = copying(rank == root_ ? work_.root : work_.other, rank);
      raise(bound, costs_.issue + own, "a core's copying");
      mean += own / group_.size;
    }
    // The remaining gets belong to no particular core, so they are spread evenly.
    const std::int64_t other_gets = work_.gets - total(&MinimumWork::gets);
    mean += time(bytes(other_gets) / group_.size, shared_line().read);
    raise(bound, costs_.issue + mean, "the cores' copying and combining");
  }

  void on_memory(Bound& bound) const {
    const std::int64_t root = memory_traffic(work_.root);
    const std::int64_t other = memory_traffic(work_.other);
    raise(bound, time(std::max(root, other), costs_.memory_service), "a core's memory");
    if (chip_.controllers.empty()) return;
    const std::int64_t all = root + times(group_.size - 1, other);
    raise(bound, time(all / std::ssize(chip_.controllers), costs_.memory_service),
          "the memory controllers");
  }

  /// Remote memory can take the place of an MPB.
  void on_mpbs(Bound& bound) const {
    const std::int64_t all = bytes(work_.gets + total(&MinimumWork::puts));
    const std::int64_t memories =
        chip_.controllers.empty() ? chip_.cores : std::ssize(chip_.controllers);
    raise(bound,
          time(all / (chip_.cores + memories), std::min(costs_.mpb_service, costs_.memory_service)),
          "all MPBs and memories");
  }

  void on_links(Bound& bound) const {
    const mpb::Topology& topology = chip_.topology;
    if (!topology.has_links()) return;
    const Tile first = group_.tile(0);
    const Tile last = group_.tile(group_.size - 1);
    for (const Tile tile : {first, last, group_.tile(root_)}) {
      const auto inside = [tile](Tile other) { return other == tile; };
      raise(bound, across(inside, links_of(topology, tile)), "a tile's links");
    }
    const int cuts = topology.wraps() ? 2 : 1;
    const auto west = [&](Tile tile) { return 2 * tile.x < topology.columns; };
    const auto north = [&](Tile tile) { return 2 * tile.y <= first.y + last.y; };
    raise(bound,
          std::max(across(west, cuts * topology.rows), across(north, cuts * topology.columns)),
          "the links across the middle");

    if (shares_tiles()) return;
    const int ends = topology.wraps() ? 0 : 1;
    const int links =
        2 * ((topology.columns - ends) * topology.rows + topology.columns * (topology.rows - ends));
    raise(bound, time(bytes(work_.gets) / links, costs_.link_service), "all links together");
  }

  /// In every collective something must travel between the root and each other core.
  void on_path(Bound& bound, Picoseconds access) const {
    int hops = 0;
    for (int rank = 0; rank < group_.size; ++rank) {
      hops = std::max(hops, fewest_hops(chip_.topology, group_.tile(root_), group_.tile(rank)));
    }
    raise(bound, access + hops * costs_.hop, "the longest path");
  }

  /// Some core's result depends on every core.
  void on_fan_in(Bound& bound) const {
    if (problem_.op != Op::barrier && !combines(problem_.op)) return;
    const int operands = group_.size - (problem_.op == Op::exclusive_scan ? 1 : 0);
    // No write is shorter than a byte.
    const std::uint64_t operand_bytes = problem_.op == Op::barrier ? 1 : problem_.element_bytes;
    raise(bound, fan_in_time(chip_, operands, operand_bytes), "bringing the operands together");
  }

 private:
  static std::int64_t signed_size(std::uint64_t size) {
    return static_cast<std::int64_t>(std::min<std::uint64_t>(size, longest_time));
  }

  [[nodiscard]] std::int64_t bytes(std::int64_t blocks) const {
    return times(blocks, signed_size(problem_.bytes));
  }
  [[nodiscard]] Picoseconds time(std::int64_t bytes, Picoseconds per_line) const {
    return times(bytes / chip_.line_bytes, per_line);
  }
  [[nodiscard]] std::int64_t total(std::int64_t MinimumWork::* kind) const {
    return work_.root.*kind + (group_.size - 1) * (work_.other.*kind);
  }

  /// In an MPB or in remote memory, which no cache holds.
  [[nodiscard]] mpb::LineCosts shared_line() const {
    const Picoseconds fetch = costs_.cache_bytes == 0 ? 0 : costs_.memory.read;
    return {std::min(costs_.mpb.read, costs_.memory.read),
            std::min(costs_.mpb.write, costs_.memory.write - fetch)};
  }

  [[nodiscard]] std::int64_t beyond_cache(std::int64_t blocks) const {
    return std::max<std::int64_t>(bytes(blocks) - signed_size(costs_.cache_bytes), 0);
  }
  [[nodiscard]] std::int64_t misses(const MinimumWork& work) const {
    return caches_ == Caches::cold ? bytes(work.touches) : beyond_cache(work.touches);
  }

  [[nodiscard]] std::int64_t memory_traffic(const MinimumWork& work) const {
    if (costs_.cache_bytes == 0) return bytes(work.reads + work.writes);
    return misses(work) + beyond_cache(work.writes);
  }

  [[nodiscard]] int hops_to_memory(int rank) const {
    int hops = chip_.controllers.empty() ? 0 : chip_.topology.columns + chip_.topology.rows;
    for (const Tile controller : chip_.controllers) {
      hops = std::min(hops, chip_.topology.route(group_.tile(rank), controller).hops());
    }
    return hops;
  }

  [[nodiscard]] Picoseconds copying(const MinimumWork& work, int rank) const {
    Picoseconds total = 0;
    const auto add = [&](std::int64_t bytes, Picoseconds per_line) {
      accrue(total, bytes / chip_.line_bytes, per_line);
    };
    add(bytes(work.gets), shared_line().read);
    add(bytes(work.puts), shared_line().write);
    add(memory_traffic(work), 2 * costs_.hop * hops_to_memory(rank));
    if (costs_.cache_bytes == 0) {
      add(bytes(work.reads), costs_.memory.read);
      add(bytes(work.writes), costs_.memory.write);
      return total;
    }
    // What is still dirty in the cache at the end is written back later, at no cost to this call.
    add(misses(work), costs_.memory.read);
    add(beyond_cache(work.writes), costs_.memory.write - costs_.memory.read);
    add(bytes(work.reads + work.writes) - misses(work), costs_.cache.read);
    return total;
  }

  template <class Inside>
  [[nodiscard]] Picoseconds across(const Inside& inside, int links) const {
    int near = 0;
    for (int rank = 0; rank < group_.size; ++rank) {
      if (inside(group_.tile(rank)) == inside(group_.tile(root_))) ++near;
    }
    const std::int64_t blocks = blocks_across(problem_.op, near, group_.size - near);
    return blocks == 0 ? 0 : time(bytes(blocks) / links, costs_.link_service);
  }

  /// The cores of a tile are numbered one after another.
  [[nodiscard]] bool shares_tiles() const {
    return std::adjacent_find(chip_.tiles.begin(), chip_.tiles.end()) != chip_.tiles.end();
  }

  const Problem& problem_;
  const Group& group_;
  const mpb::Chip& chip_;
  const mpb::Costs& costs_;
  MinimumTeamWork work_;
  int root_;
  Caches caches_;
};

bool has_bound(const Problem& problem) { return problem.size() > 1 && problem.op < Op::scatterv; }

}  // namespace

Bound load_bound(const Problem& problem, Caches caches) {
  Bound bound;
  if (!has_bound(problem)) return bound;
  const Loads loads(problem, caches);
  const mpb::Chip& chip = problem.chip();
  loads.on_path(bound, std::min(chip.costs.local_issue, transfer_time(chip)));
  if (problem.op == Op::barrier) return bound;
  loads.on_cores(bound);
  loads.on_memory(bound);
  loads.on_mpbs(bound);
  loads.on_links(bound);
  return bound;
}

Bound lower_bound(const Problem& problem, Caches caches) {
  Bound bound = load_bound(problem, caches);
  if (!has_bound(problem)) return bound;
  const Loads loads(problem, caches);
  loads.on_path(bound, transfer_time(problem.chip()));
  loads.on_fan_in(bound);
  if (problem.op == Op::barrier) return bound;
  Bound links;
  loads.on_links(links);
  accrue(links.time, 1, start_up_time(problem.chip()));
  raise(bound, links.time, links.limit);
  return bound;
}

Bound message_bound(const mpb::Chip& chip, int from, int to, std::size_t bytes, Caches caches) {
  const std::array cores = {from, to};
  const Group pair = rma::make_group(chip, 2, cores);
  return lower_bound({.op = Op::broadcast, .group = &pair, .bytes = bytes}, caches);
}

Bound burst_bound(const mpb::Chip& chip, const Burst& burst) {
  Bound bound;
  if (burst.bytes == 0) return bound;
  const mpb::Costs& costs = chip.costs;
  const Group all{.chip = &chip};
  const int hops = fewest_hops(chip.topology, all.tile(burst.core), all.tile(burst.peer));
  const Picoseconds round_trip = 2 * costs.hop * hops;
  const std::size_t lines = burst.bytes / chip.line_bytes;
  if (chip.capabilities.dma_ports == 0) {
    const Picoseconds each = times(lines, costs.mpb.read + costs.mpb.write + round_trip);
    raise(bound, times(burst.count, costs.issue + each), "the core's copying");
    return bound;
  }
  const bool remote_put = burst.kind == Burst::Kind::put && burst.peer != burst.core;
  raise(bound, times(burst.count, remote_put ? costs.issue : costs.local_issue) + round_trip,
        "the core's issuing");
  raise(bound, times(burst.count, times(lines, costs.mpb_service)) + round_trip, "an MPB's port");
  if (burst.peer != burst.core) {
    const Picoseconds last =
        remote_put ? times(burst.count, costs.issue) + costs.startup : costs.least_read;
    raise(bound, last + round_trip, "the last transfer's start and round trip");
  }
  if (hops == 0) return bound;
  raise(bound, times(burst.count, times(lines, costs.link_service)) + round_trip, "a link");
  return bound;
}

}  // namespace tilecast::bench
