#include "collectives/planner/multicast_cost.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "collectives/patterns/blocks.hpp"
#include "collectives/planner/fit.hpp"
#include "collectives/planner/saturating.hpp"

namespace tilecast::collectives {
namespace {

using mpb::Picoseconds;

/// The most hops between the root and any member.
struct Reach {
  int out = 0;         ///< Of the multicast.
  int back = 0;        ///< Of an acknowledgement.
  int addition = 0;    ///< Of an atomic addition,
  int round_trip = 0;  ///< and of that with its reply.
};

Reach reach_of(const Problem& problem) {
  const mpb::Topology& topology = problem.chip().topology;
  // A multicast stays on one network, even where the other has a shorter route.
  mpb::Topology one_network = topology;
  if (topology.default_hint == mpb::Direction::any) one_network.default_hint = mpb::Direction::east;
  const mpb::Tile root = problem.group->tile(problem.root);
  Reach reach;
  for (int rank = 0; rank < problem.size(); ++rank) {
    const mpb::Tile tile = problem.group->tile(rank);
    const auto [there, back] = topology.round_trip(tile, root);
    reach.out = std::max(reach.out, one_network.route(root, tile).hops());
    reach.back = std::max(reach.back, one_network.route(tile, root).hops());
    reach.addition = std::max(reach.addition, there.hops());
    reach.round_trip = std::max(reach.round_trip, there.hops() + back.hops());
  }
  return reach;
}

/// Of a remote read or an atomic addition, from its issue on.
Picoseconds round_trip(const mpb::Costs& costs, int hops) {
  const mpb::PacketCosts& packets = costs.packets;
  return packets.read_startup + packets.entry_and_exit + hops * costs.hop + costs.link_service +
         packets.header;
}

/// A root that needs the slots of the call before reads its members' credits, one by one, until it
/// sees that all have been counted.
Picoseconds reading_credits(const Problem& problem, Picoseconds counted) {
  const mpb::Chip& chip = problem.chip();
  Picoseconds time = 0;
  for (int rank = 0; rank < problem.size() && time < counted; ++rank) {
    if (rank == problem.root) continue;
    const auto [there, back] =
        chip.topology.round_trip(problem.group->tile(problem.root), problem.group->tile(rank));
    time += chip.costs.local_issue + chip.costs.packets.read_issue +
            round_trip(chip.costs, there.hops() + back.hops());
  }
  return time;
}

/// The links' time for a chunk. Every receiver acknowledges each of its packets, and its flag's.
/// On a one-way torus the acknowledgements go on round the rings, over the links of the data.
Picoseconds with_acknowledgements(const Problem& problem, std::size_t chunk, Picoseconds stream) {
  const mpb::Chip& chip = problem.chip();
  const std::uint64_t packet = std::uint64_t{chip.costs.packets.lines} * chip.line_bytes;
  const std::uint64_t packets = 1 + ceil_div<std::uint64_t>(chunk, packet);
  const Picoseconds all = times(packets * to_size(problem.size() - 1), chip.costs.link_service);
  return chip.topology.kind == mpb::Topology::Kind::one_way_torus ? stream + all
                                                                  : std::max(stream, all);
}

}  // namespace

Picoseconds multicast_time(const Problem& problem, const BufferBudget& budget,
                           const Schedule& schedule) {
  const mpb::Costs& costs = problem.chip().costs;
  const Reach reach = reach_of(problem);
  const std::size_t chunk = std::min(schedule.parameters.chunk, problem.bytes);
  const std::size_t ticks = chunk == 0 ? 1 : ceil_div(problem.bytes, chunk);
  const bool in_cell = chunk <= budget.inline_bytes;
  const auto lines =
      static_cast<Picoseconds>(ceil_div<std::size_t>(chunk, problem.chip().line_bytes));

  const Picoseconds issue = costs.issue + (in_cell ? 0 : costs.setup);
  const Picoseconds line = std::max(costs.port_service, costs.link_service);
  const Picoseconds stream = (in_cell ? 1 : lines + 2) * line;  // The flag's packet has a header.
  const Picoseconds reserve = costs.packets.entry_and_exit / 2 + reach.out * costs.reserve_hop;
  const Picoseconds flight = costs.startup + reach.out * costs.hop;
  const Picoseconds receive =
      2 * costs.local_issue + lines * std::max(costs.mpb.read, costs.memory.write);
  // A member waits for the reply to its addition, which takes effect halfway. The replies
  // queue at the root's link, while the additions of farther members are still on their way.
  const Picoseconds replies = (problem.size() - 2) * (costs.link_service + costs.packets.header);
  const Picoseconds trip = round_trip(costs, reach.round_trip) +
                           std::max<Picoseconds>(replies - reach.addition * costs.hop, 0);
  const Picoseconds addition = costs.packets.read_issue + trip;
  const Picoseconds count = addition - trip / 2 + costs.local_issue;

  // The root sends half a ring at a time. It waits if that half is not counted free in time.
  const std::size_t depth = to_size(depth_of(problem, budget, schedule.shape(problem), chunk));
  const std::size_t half = std::max<std::size_t>(depth / 2, 1);
  const Picoseconds tick =
      std::max({issue, with_acknowledgements(problem, chunk, stream), receive});
  const Picoseconds own_half = times(half, tick) + reserve;
  const Picoseconds stall =
      std::max<Picoseconds>({flight + receive + count - (depth > 1 ? own_half : 0),
                             times(half, receive) + addition - own_half, 0});
  const std::size_t later_ticks = ticks - std::min({ticks, 2 * half, depth});

  Picoseconds start = 0;
  if (problem.op == Op::barrier) {
    start = count;
  } else if (2 * ticks > depth) {
    start = reading_credits(problem, count);
  }
  // A member reads the first chunk's flag only after its first addition. At the end it publishes
  // its credit.
  Picoseconds time = std::max(start + issue + flight + stream, addition - reserve) + receive +
                     (chunk == 0 ? 0 : costs.local_issue);
  accrue(time, ticks - 1, tick);
  accrue(time, ceil_div(ticks - later_ticks, most_linked_chunks), reserve);
  accrue(time, ceil_div(later_ticks, std::min(half, most_linked_chunks)), reserve);
  accrue(time, ceil_div(later_ticks, half), stall);
  // The root's buffer is free once the farthest receiver has acknowledged.
  if (!in_cell) time += std::max<Picoseconds>(reach.back * costs.hop - receive, 0);
  return time;
}

}  // namespace tilecast::collectives
