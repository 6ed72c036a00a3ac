#include "collectives/planner/dry/credits.hpp"

#include <algorithm>
#include <utility>

namespace tilecast::collectives {

using mpb::Picoseconds;

DryCredits::DryCredits(int ranks, FlagHardware& hardware, DryTurns& turns)
    : hardware_(hardware), turns_(turns), cores_(ranks), peers_(ranks, ranks <= 128 ? 67 : 31) {}

void DryCredits::next_call(Tick ticks) {
  cores_.reset();
  for (Peer& peer : peers_.all()) {
    if (peer.credit != Peer{}.credit) peer.credit -= static_cast<std::int32_t>(ticks);
    peer.has_address = false;
  }
}

DryCredits::Peer& DryCredits::peer_of(int rank, int owner) {
  Peer& peer = peers_.at(rank, to_size(owner));
  if (peer.rank != owner) peer = {.rank = static_cast<std::int16_t>(owner)};
  return peer;
}

void DryCredits::publish(int rank) {
  Core& core = cores_[rank];
  if (core.latest.back().credit == core.own) return;
  const Picoseconds lands = hardware_.write_own_flag(rank, turns_.clock(rank));
  std::shift_left(core.latest.begin(), core.latest.end(), 1);
  core.latest.back() = {core.own, lands};
  for (int* link = &core.first_waiter; *link != nobody;) {
    Core& waiter = cores_[*link];
    if (waiter.awaited > core.own) {
      link = &waiter.next_waiter;
    } else {
      hardware_.add_poller(-1, *link, rank);
      turns_.wake(std::exchange(*link, waiter.next_waiter), lands - hardware_.wait_overhead());
    }
  }
}

void DryCredits::infer(int rank, int owner, Tick credit) {
  std::int32_t& known = peer_of(rank, owner).credit;
  known = std::max(known, static_cast<std::int32_t>(credit));
}

Attempt DryCredits::read(int rank, int owner, Tick credit, bool waits) {
  Core& other = cores_[owner];
  if (waits) publish(rank);
  if (waits && other.latest.back().credit < credit) {
    cores_[rank].awaited = credit;
    cores_[rank].next_waiter = std::exchange(other.first_waiter, rank);
    hardware_.add_poller(1, rank, owner);
    return Attempt::suspended;
  }
  Picoseconds& clock = turns_.clock(rank);
  Tick seen = credit - 1;
  for (const Published& published : other.latest) {
    if (published.lands > clock && (!waits || seen >= credit)) break;
    clock = std::max(clock, published.lands - hardware_.wait_overhead());
    seen = published.credit;
  }
  peer_of(rank, owner).credit = static_cast<std::int32_t>(seen);
  hardware_.read_flag(rank, owner, clock);
  return seen >= credit ? Attempt::done : Attempt::failed;
}

bool DryCredits::must_read_address(int rank, int owner) {
  return !std::exchange(peer_of(rank, owner).has_address, true);
}

}  // namespace tilecast::collectives
