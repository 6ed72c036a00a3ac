#include "collectives/planner/dry/copying_hardware.hpp"

#include <algorithm>

namespace tilecast::collectives {

using mpb::Picoseconds;

CopyingHardware::CopyingHardware(const Problem& problem, mpb::LineCosts memory)
    : problem_(problem),
      group_(*problem.group),
      topology_(problem.chip().topology),
      costs_(problem.chip().costs),
      memory_(memory),
      ports_(topology_.routers()),
      links_(topology_.link_numbers()) {}

void CopyingHardware::reset() {
  ports_.reset();
  links_.reset();
}

/// A line goes one way and a header the other. The line passes the link and the port at once.
Picoseconds CopyingHardware::line_time(Picoseconds cost, const mpb::RoundTrip& trip) const {
  return cost + (trip.there.hops() + trip.back.hops()) * costs_.hop + costs_.packets.header +
         std::max<Picoseconds>(costs_.link_service - costs_.mpb_service, 0);
}

Picoseconds CopyingHardware::access(int rank, int owner, Picoseconds cost, Picoseconds lines,
                                    Picoseconds start, Picoseconds between) {
  const mpb::RoundTrip trip = topology_.round_trip(group_.tile(rank), group_.tile(owner));
  MpbPort& port = port_of(owner);
  const Picoseconds each = line_time(cost, trip) + port.polls.backlog() + between;
  const Picoseconds service = port.polls.with_polls(costs_.mpb_service, 1);
  const Picoseconds all_served = port.all_lines.reserve(start, lines * service);
  const Picoseconds served = lines == 1 ? port.single_lines.reserve(start, service) : all_served;

  // Its last line can begin once the port and each link have had time for the others.
  Picoseconds last = std::max(start + (lines - 1) * each, served - service);
  for (const mpb::Segment& segment : trip.back) {
    topology_.for_each_link(segment, [&](std::size_t number) {
      const Picoseconds passed = links_[number].reserve(start, lines * costs_.link_service);
      last = std::max(last, passed - costs_.link_service);
    });
  }
  return last + each;
}

Picoseconds CopyingHardware::move(int rank, const Move& move, Picoseconds& clock) {
  const Picoseconds lines = lines_of(problem_, move.bytes);
  const int reads = (move.from_memory ? 1 : 0) + (move.combines ? 1 : 0);
  Picoseconds line = reads * memory_.read + (move.to_memory ? memory_.write : 0);
  if (move.combines) line += combine_time(problem_, move.bytes) / lines;

  clock += costs_.issue;
  clock = move.from_mpb ? access(rank, *move.from_mpb, costs_.mpb.read, lines, clock, line)
                        : clock + lines * line;
  if (!move.to_mpb) return clock;
  clock = access(rank, rank, costs_.mpb.write, lines, clock);
  if (move.to_mpb == ChunkPlace::slot) return write_own_flag(rank, clock);
  return clock - costs_.packets.entry_and_exit - costs_.packets.header;
}

/// The core waits for the acknowledgement too.
Picoseconds CopyingHardware::write_own_flag(int rank, Picoseconds& clock) {
  clock = access(rank, rank, costs_.mpb.write, 1, clock + costs_.issue);
  return clock - costs_.packets.entry_and_exit - costs_.packets.header;
}

void CopyingHardware::read_flag(int rank, int owner, Picoseconds& clock) {
  clock = access(rank, owner, costs_.mpb.read, 1, clock + costs_.issue);
}

void CopyingHardware::add_poller(int count, int rank, int owner) {
  if (group_.tile(rank) == group_.tile(owner)) return;
  const mpb::RoundTrip trip = topology_.round_trip(group_.tile(rank), group_.tile(owner));
  port_of(owner).polls.add(count, costs_.mpb_service, line_time(costs_.mpb.read, trip));
}

}  // namespace tilecast::collectives
