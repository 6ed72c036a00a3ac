#include "collectives/planner/dry/dma_hardware.hpp"

#include <algorithm>
#include <utility>

namespace tilecast::collectives {

using mpb::Picoseconds;

namespace {

/// A chunk on its way. The resources on its route work as a pipeline, and it waits at each in turn.
struct ChunkInFlight {
  Picoseconds head = 0;     ///< When it would reach the next resource on an idle chip.
  Picoseconds queued = 0;   ///< How much later it does.
  Picoseconds slowest = 0;  ///< The longest that it has occupied one resource.
  Picoseconds tail = 0;     ///< How long after `head` its last byte follows.

  [[nodiscard]] Picoseconds arrival() const { return head + queued; }

  void pass(Occupancy& resource, Picoseconds duration) {
    const Picoseconds served = resource.reserve(arrival(), duration) - head;
    tail = std::max(tail, served);
    slowest = std::max(slowest, duration);
    queued = served - duration;
  }
};

}  // namespace

DmaHardware::DmaHardware(const Problem& problem)
    : problem_(problem),
      group_(*problem.group),
      topology_(problem.chip().topology),
      costs_(problem.chip().costs),
      line_on_link_(costs_.link_service - costs_.packets.header / costs_.packets.lines),
      tiles_(problem.size()),
      links_(topology_.link_numbers()) {}

void DmaHardware::reset() {
  tiles_.reset();
  links_.reset();
}

/// Puts take turns on a link, packet by packet. The one that had to wait for it still ends last,
/// but those before it end later than they would have alone.
void DmaHardware::Link::interleave(const LongPut& put, Picoseconds arrived, Picoseconds duration,
                                   Picoseconds packet) {
  for (LongPut& earlier : latest_puts) {
    const Picoseconds overlap = std::min(earlier.ends, put.ends - duration) - arrived - packet;
    if (overlap <= 0) continue;
    earlier.ends += std::min(overlap, duration);
    *earlier.lands = std::max(*earlier.lands, earlier.ends + earlier.onward);
  }
  std::shift_left(latest_puts.begin(), latest_puts.end(), 1);
  latest_puts.back() = put;
}

DmaHardware::PutTimes DmaHardware::put(const Put& put, Picoseconds& clock, Picoseconds& lands) {
  const mpb::PacketCosts& packets = costs_.packets;
  Tile& source = tiles_[put.from];
  Tile& target = tiles_[put.to];
  const bool in_cell = put.target == ChunkPlace::cell;
  const int last_peer = std::exchange(source.last_peer, put.to);
  clock += costs_.issue + (in_cell ? 0 : costs_.setup) + (last_peer == put.to ? 0 : costs_.turn);

  const Picoseconds lines = in_cell ? 1 : lines_of(problem_, put.bytes);
  const auto packet_count = ceil_div<Picoseconds>(lines, packets.lines);
  const Picoseconds flag = in_cell ? 0 : line_on_link_ + packets.header;
  const Picoseconds on_link = lines * line_on_link_ + packet_count * packets.header + flag;
  const Picoseconds one_packet = on_link / packet_count;
  const auto [there, back] =
      topology_.round_trip(group_.tile(put.from), group_.tile(put.to), put.hint);
  const mpb::Direction first = there.front().direction;
  Picoseconds& port_free =
      source.port_free[index_of(first) % to_size(group_.chip->capabilities.dma_ports)];
  const Picoseconds start = std::max(port_free, clock + costs_.startup - packets.entry_and_exit);
  const Picoseconds unloaded = start + there.hops() * costs_.hop + packets.entry_and_exit;

  const Picoseconds in_port = lines * costs_.port_service;
  ChunkInFlight chunk{.head = start, .slowest = in_port, .tail = in_port};
  if (!in_cell) chunk.pass(source.memory, lines * costs_.memory_service);
  for (const mpb::Segment& segment : there) {
    topology_.for_each_link(segment, [&](std::size_t number) {
      Link& link = links_[number];
      const Picoseconds arrived = chunk.arrival();
      chunk.pass(link.busy, on_link);
      if (packet_count > 1) {
        link.interleave({chunk.arrival() + on_link, unloaded - chunk.head, &lands}, arrived,
                        on_link, one_packet);
      }
      chunk.head += costs_.hop;
    });
  }
  if (packets.tile_links) chunk.pass(target.exits[to_size(topology_.network_of(first))], on_link);
  chunk.head += packets.entry_and_exit;
  if (put.target == ChunkPlace::memory) {
    chunk.pass(target.memory, lines * costs_.memory_service);
  } else {
    chunk.head += target.polls.backlog();
    chunk.pass(target.mpb, mpb_time(target, lines));
  }

  // The route buffers one packet, and a longer wait stalls the port.
  port_free = start + std::max(chunk.slowest, chunk.tail - one_packet);
  lands = chunk.head + chunk.tail;
  const Picoseconds reply = std::min<Picoseconds>(lines, packets.lines) * packets.acknowledgement +
                            packets.entry_and_exit + back.hops() * costs_.hop + packets.header;
  return {start, lands + reply};
}

void DmaHardware::copy(int rank, ChunkPlace source, std::size_t bytes, bool combines,
                       Picoseconds& clock) {
  Tile& tile = tiles_[rank];
  Picoseconds start = clock + costs_.local_issue;
  const Picoseconds lines = lines_of(problem_, bytes);
  // The stages overlap, but a move of one packet waits for each in turn.
  const auto pass = [&](Occupancy& resource, Picoseconds duration) {
    const Picoseconds served = resource.reserve(start, duration);
    clock = std::max(clock, served);
    if (lines <= costs_.packets.lines) start = served - duration;
  };
  if (source == ChunkPlace::slot) {
    start += tile.polls.backlog();
    pass(tile.mpb, mpb_time(tile, lines));
  }
  // The write, and the reads of the operand and of the source.
  const int accesses = 1 + (combines ? 1 : 0) + (source == ChunkPlace::memory ? 1 : 0);
  pass(tile.memory, accesses * std::max(lines * costs_.memory_service, costs_.packets.single_line));
  if (combines) clock = std::max(clock, start + combine_time(problem_, bytes));
}

/// It waits for the packet that the port is serving.
void DmaHardware::read_own_flag(int rank, Picoseconds& clock) const {
  const Tile& tile = tiles_[rank];
  clock += costs_.local_issue + tile.polls.backlog();
  clock += std::min(tile.mpb.busy_for(clock), costs_.packets.lines * costs_.mpb_service);
  clock += costs_.packets.single_line;
}

Picoseconds DmaHardware::write_own_flag(int rank, Picoseconds& clock) {
  read_own_flag(rank, clock);  // It takes as long.
  return clock;
}

/// The reply waits at each link for the packet that is on it.
void DmaHardware::read_flag(int rank, int owner, Picoseconds& clock) {
  const auto [there, back] = topology_.round_trip(group_.tile(rank), group_.tile(owner));
  const Picoseconds one_packet = costs_.packets.lines * costs_.link_service;
  clock += read_time(there.hops()) + tiles_[owner].polls.backlog();
  for (const mpb::Segment& segment : back) {
    topology_.for_each_link(segment, [&](std::size_t number) {
      clock += std::min(links_[number].busy.busy_for(clock), one_packet) + costs_.hop;
    });
  }
}

void DmaHardware::add_poller(int count, int rank, int owner) {
  const auto [there, back] = topology_.round_trip(group_.tile(rank), group_.tile(owner));
  tiles_[owner].polls.add(count, costs_.packets.single_line, read_time(there.hops() + back.hops()));
}

Picoseconds DmaHardware::read_time(int hops) const {
  const mpb::PacketCosts& packets = costs_.packets;
  return packets.read_issue + packets.read_startup + packets.entry_and_exit + hops * costs_.hop +
         2 * packets.header + line_on_link_;
}

Picoseconds DmaHardware::mpb_time(const Tile& tile, Picoseconds lines) const {
  return tile.polls.with_polls(std::max(lines * costs_.mpb_service, costs_.packets.single_line),
                               ceil_div<Picoseconds>(lines, costs_.packets.lines));
}

}  // namespace tilecast::collectives
