#include "collectives/planner/prices.hpp"

#include "collectives/algorithms/blocks.hpp"

namespace tilecast::collectives {

using mpb::Picoseconds;

Prices::Prices(const Problem& problem, const Room& room, Protocol protocol, int depth)
    : chip_(*problem.group->chip),
      costs_(chip_.costs),
      room_(room),
      protocol_(protocol),
      depth_(depth),
      private_(problem.bytes < costs_.cache_bytes / 2 ? costs_.cache : costs_.memory),
      combine_(problem.arithmetic == mpb::Arithmetic::floating ? costs_.combine_floats
                                                               : costs_.combine_integers) {}

Prices::Chunk Prices::chunk_of(const Traffic& traffic, Scale scale) const {
  if (traffic.count == 0) return {};
  const auto block = static_cast<std::uint64_t>(traffic.bytes / traffic.count);
  const std::uint64_t bytes = ceil_div<std::uint64_t>(block * scale.numerator, scale.denominator);
  const auto lines = static_cast<std::int64_t>(ceil_div<std::uint64_t>(bytes, chip_.line_bytes));
  return {lines, bytes <= room_.inline_bytes,
          costs_.hop + costs_.hop * traffic.hops / traffic.count};
}

Picoseconds Prices::flag_read(Picoseconds way) const {
  return costs_.issue + costs_.startup + costs_.mpb.read + 2 * way;
}

Picoseconds Prices::own_flag_write() const { return costs_.issue + costs_.mpb.write; }

void Prices::add_sends(const Activity& activity, Scale scale, bool fused, Effort& effort) const {
  const Chunk chunk = chunk_of(activity.sends, scale);
  const bool pushes = room_.pushes && chunk.lines > 0;
  const std::int64_t moves = pushes ? activity.sends.count : activity.offers.count;
  const std::int64_t lines = chunk.lines + (chunk.in_cell ? 0 : 1);
  Picoseconds each = costs_.issue;
  if (chip_.dma_ports == 0) {
    const bool relays = fused && activity.forwards;
    each += std::max<std::int64_t>(lines, 1) * costs_.mpb.write +
            (relays ? 0 : chunk.lines * private_.read);
  }
  const std::int64_t ports = std::max(chip_.dma_ports, 1);
  const Picoseconds flight = pushes ? costs_.startup + chunk.way : 0;
  const Picoseconds stream = lines * costs_.link_service;
  const Picoseconds network =
      std::max({stream * ceil_div(activity.sends.count, ports), stream * activity.link_sharers,
                activity.sends.count * lines * costs_.mpb_service});
  effort.core += moves * each;
  effort.network = std::max(effort.network, network);
  effort.one_sent = each + flight + (pushes ? stream : 0);
  effort.all_sent = std::max(moves * each + (pushes ? stream : 0), each + network) + flight;
  effort.reclaiming = chunk.lines > 0 ? activity.sends.count * flag_read(chunk.way) : 0;
}

void Prices::add_takes(const Activity& activity, Scale scale, Effort& effort) const {
  const Chunk chunk = chunk_of(activity.takes, scale);
  const Picoseconds way = room_.pushes && chunk.lines > 0 ? 0 : chunk.way;
  const bool per_line = chip_.topology != mpb::Topology::shared_memory && chip_.dma_ports == 0;
  Picoseconds line = costs_.mpb.read + (per_line ? 2 * way : 0);
  if (protocol_ == Protocol::notified) line += costs_.mpb.write + costs_.mpb.read;
  Picoseconds each = flag_read(way);
  if (chunk.lines > 0) each += costs_.issue + own_flag_write();
  if (!chunk.in_cell) each += chunk.lines * line;
  const Picoseconds all =
      activity.takes.count * each +
      activity.copies.count *
          (costs_.issue + chunk_of(activity.copies, scale).lines * private_.read) +
      activity.folds.count * chunk_of(activity.folds, scale).lines * (private_.read + combine_) +
      activity.stores.count * chunk_of(activity.stores, scale).lines * private_.write;
  const std::int64_t ports = std::max(chip_.dma_ports, 1);
  const Picoseconds stream = chunk.lines * costs_.link_service;
  const Picoseconds network =
      stream * std::max<std::int64_t>(ceil_div(activity.takes.count, ports), activity.link_sharers);
  effort.core += all;
  effort.network = std::max(effort.network, network);
  effort.one_taken = all / std::max<std::int64_t>(activity.takes.count, 1);
  effort.all_taken = std::max(all, network - stream + effort.one_taken);
}

Effort Prices::effort(const Activity& activity, Scale scale, bool fused) const {
  Effort effort;
  if (activity.sends.count > 0) add_sends(activity, scale, fused, effort);
  if (activity.takes.count + activity.copies.count > 0) add_takes(activity, scale, effort);
  return effort;
}

}  // namespace tilecast::collectives
