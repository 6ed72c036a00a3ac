#include "collectives/planner/dry_hardware.hpp"

#include <algorithm>
#include <utility>

#include "collectives/patterns/blocks.hpp"

namespace tilecast::collectives {

using mpb::Picoseconds;

DryHardware::DryHardware(const Problem& problem)
    : group_(*problem.group),
      topology_(problem.chip().topology),
      costs_(problem.chip().costs),
      combine_(combine_cost(problem)),
      line_on_link_(costs_.link_service - costs_.packets.header / costs_.packets.lines) {
  reset();
}

void DryHardware::reset() {
  std::fill_n(tiles_.data(), group_.size, Tile{});
  std::fill_n(links_.data(), std::min(links_.size(), topology_.link_numbers()), Link{});
}

Picoseconds DryHardware::lines_of(std::size_t bytes) const {
  return static_cast<Picoseconds>(ceil_div<std::size_t>(bytes, group_.chip->line_bytes));
}

DryHardware::Delivery DryHardware::put(const Put& put, Picoseconds& clock, Picoseconds& lands) {
  const mpb::PacketCosts& packets = costs_.packets;
  Tile& source = tiles_[to_size(put.from)];
  Tile& target = tiles_[to_size(put.to)];
  const bool in_cell = put.target == Place::cell;
  const int last_peer = std::exchange(source.last_peer, put.to);
  clock += costs_.issue + (in_cell ? 0 : costs_.setup) + (last_peer == put.to ? 0 : costs_.turn);

  const Picoseconds lines = in_cell ? 1 : lines_of(put.bytes);
  const auto count = ceil_div<Picoseconds>(lines, packets.lines);
  const Picoseconds flag = in_cell ? 0 : line_on_link_ + packets.header;
  const Picoseconds on_link = lines * line_on_link_ + count * packets.header + flag;
  const auto [there, back] =
      topology_.round_trip(group_.tile(put.from), group_.tile(put.to), put.hint);
  const mpb::Direction first = there.front().direction;
  Picoseconds& port_free =
      source.port_free[index_of(first) % to_size(group_.chip->capabilities.dma_ports)];
  const Picoseconds start = std::max(port_free, clock + costs_.startup - packets.entry_and_exit);

  // The resources on the route work as a pipeline, and the chunk waits at each in turn.
  const Picoseconds unloaded = start + there.hops() * costs_.hop + packets.entry_and_exit;
  Picoseconds head = start;
  Picoseconds slowest = lines * costs_.port_service;
  Picoseconds lasts = slowest;
  Picoseconds queued = 0;
  const auto pass = [&](Occupancy& resource, Picoseconds duration) {
    const Picoseconds served = resource.reserve(head + queued, duration) - head;
    lasts = std::max(lasts, served);
    slowest = std::max(slowest, duration);
    queued = served - duration;
  };
  // Streams take turns packet by packet. The one that waited here still ends last, but those before
  // it end later than they would have alone.
  const auto share = [&](Link& shared, Picoseconds arrives) {
    const Picoseconds waited_until = head + queued;
    for (Stream& earlier : shared.streams) {
      const Picoseconds overlap = std::min(earlier.ends, waited_until) - arrives - on_link / count;
      if (overlap <= 0) continue;
      earlier.ends += std::min(overlap, on_link);
      *earlier.lands = std::max(*earlier.lands, earlier.ends + earlier.onward);
    }
    std::shift_left(shared.streams.begin(), shared.streams.end(), 1);
    shared.streams.back() = {waited_until + on_link, unloaded - head, &lands};
  };
  if (!in_cell) pass(source.memory, lines * costs_.memory_service);
  for (const mpb::Segment& segment : there) {
    topology_.for_each_link(segment, [&](std::size_t number) {
      const Picoseconds arrives = head + queued;
      pass(link(number).busy, on_link);
      if (count > 1) share(link(number), arrives);
      head += costs_.hop;
    });
  }
  if (packets.tile_links) pass(target.exits[to_size(topology_.network_of(first))], on_link);
  head += packets.entry_and_exit;
  if (put.target == Place::memory) {
    pass(target.memory, lines * costs_.memory_service);
  } else {
    head += poll_backlog(target);
    pass(target.mpb, mpb_time(target, lines));
  }

  // The route buffers one packet, and a longer wait stalls the port.
  port_free = start + std::max(slowest, lasts - on_link / count);
  lands = head + lasts;
  const Picoseconds reply = std::min<Picoseconds>(lines, packets.lines) * packets.acknowledgement +
                            packets.entry_and_exit + back.hops() * costs_.hop + packets.header;
  return {start, lands + reply};
}

void DryHardware::copy(int rank, Place source, std::size_t bytes, bool combines,
                       Picoseconds& clock) {
  Tile& tile = tiles_[to_size(rank)];
  Picoseconds start = clock + costs_.local_issue;
  const Picoseconds lines = lines_of(bytes);
  const Picoseconds each = std::max(lines * costs_.memory_service, costs_.packets.single_line);
  const int accesses = 1 + (combines ? 1 : 0) + (source == Place::memory ? 1 : 0);
  const auto pass = [&](Occupancy& resource, Picoseconds duration) {
    const Picoseconds served = resource.reserve(start, duration);
    clock = std::max(clock, served);
    if (lines <= costs_.packets.lines) start = served - duration;
  };
  if (source == Place::slot) {
    start += poll_backlog(tile);
    pass(tile.mpb, mpb_time(tile, lines));
  }
  pass(tile.memory, accesses * each);
  if (!combines) return;
  const Picoseconds exact = combine_ * static_cast<Picoseconds>(bytes) / group_.chip->line_bytes;
  clock = std::max(clock, start + ceil_div(exact, costs_.combine_cycle) * costs_.combine_cycle);
}

void DryHardware::access_own_flag(int rank, Picoseconds& clock) const {
  const Tile& tile = tiles_[to_size(rank)];
  clock += costs_.local_issue + poll_backlog(tile);
  const Picoseconds one_packet = costs_.packets.lines * costs_.mpb_service;
  clock += std::min(tile.mpb.busy_for(clock), one_packet);
  clock += costs_.packets.single_line;
}

/// The reply waits at each link for the packet that is on it.
void DryHardware::read_flag(int rank, int owner, Picoseconds& clock) {
  const auto [there, back] = topology_.round_trip(group_.tile(rank), group_.tile(owner));
  clock += read_time(there.hops()) + poll_backlog(tiles_[to_size(owner)]);
  for (const mpb::Segment& segment : back) {
    topology_.for_each_link(segment, [&](std::size_t number) {
      clock +=
          std::min(link(number).busy.busy_for(clock), costs_.packets.lines * costs_.link_service);
      clock += costs_.hop;
    });
  }
}

void DryHardware::add_poller(int count, int rank, int owner) {
  const auto [there, back] = topology_.round_trip(group_.tile(rank), group_.tile(owner));
  Tile& tile = tiles_[to_size(owner)];
  tile.pollers += count;
  const Picoseconds period = std::max<Picoseconds>(read_time(there.hops() + back.hops()), 1);
  tile.poll_load += count * (costs_.packets.single_line * full_load / period);
}

Picoseconds DryHardware::read_time(int hops) const {
  const mpb::PacketCosts& packets = costs_.packets;
  return packets.read_issue + packets.read_startup + packets.entry_and_exit + hops * costs_.hop +
         2 * packets.header + line_on_link_;
}

Picoseconds DryHardware::poll_backlog(const Tile& tile) const {
  if (tile.poll_load <= full_load) return 0;
  const Picoseconds round = tile.pollers * costs_.packets.single_line;
  return round - round * full_load / tile.poll_load;
}

Picoseconds DryHardware::mpb_time(const Tile& tile, Picoseconds lines) const {
  const Picoseconds own = std::max(lines * costs_.mpb_service, costs_.packets.single_line);
  if (tile.pollers == 0) return own;
  const Picoseconds rounds = ceil_div<Picoseconds>(lines, costs_.packets.lines) * tile.pollers;
  return own + std::min(own * std::min(tile.poll_load, full_load) / full_load,
                        rounds * costs_.packets.single_line);
}

}  // namespace tilecast::collectives
