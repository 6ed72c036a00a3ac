#include "collectives/planner/step_costs.hpp"

#include <array>
#include <cstdint>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives {
namespace {

using mpb::Picoseconds;

/// A workstation's MPB is cached memory. A few chunks are in flight at once, beside their sources
/// and targets, so only short ones stay in a core's own cache, and none where cores share one.
mpb::LineCosts mpb_costs(const mpb::Chip& chip, std::size_t tick_bytes) {
  const mpb::Costs& costs = chip.costs;
  const bool stays = !chip.oversubscribed() && tick_bytes <= costs.cache_bytes / 8;
  if (chip.topology.has_links() || stays) return costs.mpb;
  return {costs.mpb.read + costs.memory.read, costs.mpb.write + costs.memory.write};
}

mpb::LineCosts first_touch(const Problem& problem, mpb::LineCosts again) {
  const mpb::LineCosts first = private_costs(problem, problem.bytes);
  const Picoseconds read = first.read - again.read;
  // A result that replaces its operand has been fetched already.
  const bool fetched = combines(problem.op) || problem.op == Op::alltoall;
  return {read, std::max<Picoseconds>(first.write - again.write - (fetched ? read : 0), 0)};
}

}  // namespace

bool fits_cache(const Problem& problem, std::size_t bytes, std::uint64_t cache_bytes) {
  return bytes <= cache_bytes / (is_elementwise(problem.op) ? 1 : to_size(problem.size()));
}

mpb::LineCosts private_costs(const Problem& problem, std::size_t bytes) {
  const mpb::Costs& costs = problem.chip().costs;
  if (!fits_cache(problem, bytes, costs.cache_bytes)) return costs.memory;
  const bool spills =
      costs.inner_cache_bytes != 0 && !fits_cache(problem, bytes, costs.inner_cache_bytes);
  return spills ? costs.outer_cache : costs.cache;
}

StepCostModel::StepCostModel(const Problem& problem, std::size_t pass_bytes, std::size_t tick_bytes,
                             const BufferBudget& budget, Protocol protocol)
    : chip_(problem.chip()),
      costs_(chip_.costs),
      budget_(budget),
      protocol_(protocol),
      local_issue_(costs_.local_issue != 0 ? costs_.local_issue : costs_.issue),
      near_(!chip_.topology.has_links() ? costs_.hop : 0),
      mpb_(mpb_costs(chip_, tick_bytes)),
      private_(private_costs(problem, pass_bytes)),
      first_touch_(first_touch(problem, private_)),
      combine_(combine_cost(problem)) {}

StepCostModel::ChunkGroup StepCostModel::chunks_of(const Traffic& traffic, Scale scale) const {
  if (traffic.count == 0) return {};
  const auto block = static_cast<std::uint64_t>(traffic.bytes / traffic.count);
  const auto bytes = ceil_div<std::uint64_t>(block * scale.numerator, scale.denominator);
  const auto first = std::min<std::uint64_t>(block, scale.first_chunk);
  return {.count = traffic.count,
          .lines = static_cast<std::int64_t>(ceil_div<std::uint64_t>(bytes, chip_.line_bytes)),
          .in_cell = std::max(bytes, first) <= budget_.inline_bytes,
          .transit = costs_.hop * traffic.hops / traffic.count};
}

Picoseconds StepCostModel::remote_read(Picoseconds round_trip) const {
  return costs_.issue + costs_.startup + costs_.mpb.read + round_trip + 2 * near_;
}

Picoseconds StepCostModel::busiest_link(const StepActivity& activity, const ChunkGroup& sends,
                                        const ChunkGroup& receives) const {
  const std::int64_t own = std::max(std::ranges::max(activity.leaving) * sends.sent_lines(),
                                    std::ranges::max(activity.arriving) * receives.sent_lines());
  std::int64_t shared = activity.link_sharers * std::max(sends.lines, receives.lines);
  // Where many cores' transfers meet, one that waits for a link holds up those behind it. The
  // widest steps get about half of the link's rate.
  constexpr std::int64_t widest = 16;
  const std::int64_t width = std::min(std::max(sends.count, receives.count), widest);
  if (activity.link_sharers > std::ranges::max(activity.leaving))
    shared += shared * (width - 1) / widest;
  return costs_.link_service * std::max(own, shared);
}

StepCost StepCostModel::copying(const StepActivity& activity, Scale scale, bool fused) const {
  const ChunkGroup sends = chunks_of(activity.sends, scale);
  const ChunkGroup receives = chunks_of(activity.receives, scale);
  const bool pushes = budget_.pushes && sends.lines + receives.lines > 0;
  const bool relays = fused && activity.forwards;
  const ChunkGroup puts = pushes ? sends : chunks_of(activity.sent_blocks, scale);
  const Picoseconds fetching = chunks_of(activity.inputs, scale).all_lines() * first_touch_.read;
  const bool sends_input = puts.count > 0 && !activity.forwards;
  const Picoseconds put =
      puts.sent_lines() * mpb_.write +
      (relays && puts.lines > 0 ? 0 : costs_.issue + puts.lines * private_.read) +
      (puts.in_cell ? 0 : costs_.issue) + (sends_input ? puts.lines * first_touch_.read : 0);

  // A workstation fetches many lines at once, so it pays for the distance only once.
  const Picoseconds transit = pushes ? 0 : receives.transit;
  Picoseconds line = mpb_.read + (near_ == 0 ? 2 * transit : 0);
  if (protocol_ == Protocol::oc_bcast) line += costs_.mpb.write + costs_.mpb.read;
  Picoseconds receive = remote_read(2 * transit);
  if (receives.lines > 0) receive += costs_.issue;
  // Of the cores that share a processor, only the first to read a signal fetches its line. Data
  // gets no such discount, because the executor's own work for each transfer costs about as much.
  if (receives.lines == 0) receive -= 2 * (near_ - near_ / ceil_div(chip_.cores, chip_.processors));
  const Picoseconds progress = receives.lines > 0 ? costs_.issue + costs_.mpb.write : 0;
  if (!receives.in_cell) receive += receives.lines * line + 2 * near_;
  const ChunkGroup copies = chunks_of(activity.copies, scale);
  const Picoseconds receiving =
      receives.count * receive + progress + copies.count * costs_.issue +
      copies.all_lines() * private_.read +
      chunks_of(activity.reductions, scale).all_lines() * (private_.read + combine_) +
      chunks_of(activity.stores, scale).all_lines() * private_.write +
      chunks_of(activity.outputs, scale).all_lines() * first_touch_.write +
      std::max<Picoseconds>(fetching - (sends_input ? puts.all_lines() * first_touch_.read : 0), 0);

  const Picoseconds network = std::max(busiest_link(activity, sends, receives),
                                       sends.count * sends.sent_lines() * costs_.mpb_service);
  const Picoseconds flight = pushes ? sends.transit : 0;
  // A core begins to poll before the data is there, and returns credit only after forwarding it.
  const Picoseconds delay = receiving - progress - (receives.count > 0 ? costs_.issue : 0);
  return {.core = puts.count * put + receiving,
          .network = network,
          .one_sent = put + flight,
          .all_sent = puts.count * put + flight,
          .all_read = pushes ? 0 : put + network,
          .one_received = delay / std::max<std::int64_t>(receives.count, 1),
          .all_received = delay,
          .credit_poll = sends.lines > 0 ? sends.count * remote_read(2 * sends.transit) : 0};
}

/// How much a core's own moves are delayed by packets that arrive in its MPB or leave its memory.
/// If the links cannot keep those busy, the moves proceed in the gaps.
Picoseconds StepCostModel::delay_of(Picoseconds moving, std::int64_t lines,
                                    Picoseconds service) const {
  if (moving == 0) return 0;
  const Picoseconds busy = chip_.capabilities.dma_ports * service;
  const Picoseconds gap = costs_.link_service - busy;
  return gap <= 0 ? lines * service : std::min(lines * service, moving * busy / gap);
}

StepCost StepCostModel::with_dma(const StepActivity& activity, Scale scale) const {
  const ChunkGroup sends = chunks_of(activity.sends, scale);
  const ChunkGroup receives = chunks_of(activity.receives, scale);
  const Picoseconds own_flag = local_issue_ + costs_.mpb.write;
  if (sends.lines + receives.lines == 0 && activity.copies.count == 0 && !budget_.posts_signals) {
    const Picoseconds signal = sends.count > 0 ? own_flag : 0;
    const Picoseconds await =
        remote_read(std::max(2 * receives.transit, costs_.hop * activity.round_trip_hops /
                                                       std::max<std::int64_t>(sends.count, 1)));
    return {.core = signal + receives.count * await,
            .one_sent = signal,
            .all_sent = signal,
            .one_received = await,
            .all_received = receives.count * await};
  }

  std::array<int, 4> by_port = {};
  for (std::size_t link = 0; link < by_port.size(); ++link) {
    by_port[link % to_size(chip_.capabilities.dma_ports)] += activity.leaving[link];
  }
  const Picoseconds stream =
      sends.sent_lines() * std::max(costs_.port_service, costs_.link_service);
  const Picoseconds links = busiest_link(activity, sends, receives);
  const Picoseconds leaving = std::max(std::ranges::max(by_port) * stream, links);
  // A core that has several sends in a step has a peer for each.
  const Picoseconds issue =
      costs_.issue + (sends.count > 1 ? costs_.turn : 0) + (sends.in_cell ? 0 : costs_.setup);
  const Picoseconds flight = issue + costs_.startup + sends.transit;

  // The parts of a move within the tile overlap, but a reduction reads and writes the same memory.
  const ChunkGroup copies = chunks_of(activity.copies, scale);
  const std::int64_t put_in = chunks_of(activity.puts_in, scale).all_lines();
  const std::int64_t through_slots = std::max<std::int64_t>(receives.all_lines() - put_in, 0);
  const std::int64_t moved = through_slots + copies.all_lines();
  const std::int64_t folded = chunks_of(activity.reductions, scale).all_lines();
  const Picoseconds plain = std::max(costs_.mpb.read, private_.write);
  const Picoseconds fold = std::max({plain, combine_, private_.read + private_.write});
  const Picoseconds moving = (moved - folded) * plain + folded * fold;
  const Picoseconds receiving =
      receives.count * own_flag +
      (receives.lines > 0 ? receives.count - activity.puts_in.count : 0) * local_issue_ +
      (receives.count > 0 ? own_flag : 0) + copies.count * local_issue_ + moving;
  const Picoseconds memory =
      (sends.all_lines() + copies.all_lines() + folded + moved + put_in) * costs_.memory_service;
  const Picoseconds one_received = receiving / std::max<std::int64_t>(receives.count, 1);
  const Picoseconds arrivals = links - receives.sent_lines() * costs_.link_service;
  // Cores in lockstep all wait for the longest route.
  const Picoseconds detour =
      activity.exchanges ? costs_.hop * activity.farthest.hops - sends.transit : 0;
  const Picoseconds all_sent =
      flight + detour + std::max((sends.count - 1) * issue + stream, leaving);
  const Picoseconds round_trip =
      costs_.hop * activity.round_trip_hops / std::max<std::int64_t>(sends.count, 1);
  const Picoseconds held_up = delay_of(moving, through_slots, costs_.mpb_service) +
                              delay_of(moving, sends.all_lines(), costs_.memory_service);
  return {
      .core = sends.count * issue + receiving + held_up,
      .network = std::max({leaving, memory, 2 * through_slots * costs_.mpb_service}),
      .one_sent = flight + stream,
      .all_sent = all_sent,
      .one_received = one_received,
      .all_received = std::max(receiving, arrivals + one_received),
      .blocked = activity.overwrites && !sends.in_cell ? all_sent + round_trip - sends.transit : 0,
      .credit_poll = sends.count * remote_read(round_trip)};
}

StepCost StepCostModel::cost(const StepActivity& activity, Scale scale, bool fused) const {
  if (activity.idle()) return {};
  return chip_.capabilities.dma_ports > 0 ? with_dma(activity, scale)
                                          : copying(activity, scale, fused);
}

Picoseconds StepCostModel::between_caches(const StepActivity& team, Scale scale) const {
  const ChunkGroup receives = chunks_of(team.receives, scale);
  const int between_nodes = team.arriving[index_of(mpb::Direction::south)];
  const int all = between_nodes + team.arriving[index_of(mpb::Direction::east)];
  const Picoseconds each = receives.sent_lines() * costs_.link_service;
  return std::max(all * each / chip_.topology.columns,
                  between_nodes * each / std::max(chip_.topology.rows - 1, 1));
}

}  // namespace tilecast::collectives
