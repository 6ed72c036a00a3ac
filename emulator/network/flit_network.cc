// Allocates channels and links, and moves flits. They move in runs, which is one flit unless the
// chip trades precision for host time. A run needs one credit, and may overdraw the rest.
#include "emulator/network/flit_network.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

namespace tilecast::emulator {
namespace {

using flit::Hop;

void append(Hop*& list, Hop& hop) {
  Hop** end = &list;
  while (*end != nullptr) end = &(*end)->next;
  *end = &hop;
  hop.next = nullptr;
}

/// For a hop that owns a channel: it has a flit to send, and a credit.
bool can_send(const Hop& hop) {
  return hop.parent->arrived > hop.sent && hop.parent->at_front && hop.channel->credits > 0;
}

}  // namespace

[[gnu::flatten]] void FlitNetwork::handle_event() {
  now_ = events_.now() / width_.period;
  if (wakes_at_ == now_) wakes_at_ = never;
  running_ = true;
  const std::size_t index = static_cast<std::size_t>(now_) & (wheel_.size() - 1);
  const std::uint64_t bit = std::uint64_t{1} << index % 64;
  // What takes no time, such as an entry of 0 cycles, fills this bucket again.
  for (Bucket& bucket = wheel_[index]; (occupied_[index / 64] & bit) != 0;) {
    occupied_[index / 64] &= ~bit;
    for (const auto [channel, count] : bucket.credits) {
      channel->credits += count;
      Hop* const owner = channel->owner;
      if (owner != nullptr && can_send(*owner)) arbitrate_at(*owner->link, now_);
    }
    bucket.credits.clear();
    // A receiver may send here, but that adds only links.
    for (const auto [hop, count] : bucket.flits) receive(*hop, count);
    bucket.flits.clear();
    if (!bucket.links.empty()) occupied_[index / 64] &= ~bit;
    // Backwards, so that the link which lost an input in the last cycle now asks first.
    std::swap(bucket.links, arbitrated_);
    for (Link* link : arbitrated_ | std::views::reverse) arbitrate(*link);
    arbitrated_.clear();
  }
  running_ = false;

  for (std::size_t ahead = 1; ahead < wheel_.size();) {
    const std::size_t next = (index + ahead) & (wheel_.size() - 1);
    if (const std::uint64_t bits = occupied_[next / 64] >> next % 64; bits != 0) {
      return wake_at(now_ + static_cast<Cycle>(ahead) + std::countr_zero(bits));
    }
    ahead += 64 - next % 64;
  }
}

FlitNetwork::Bucket& FlitNetwork::bucket_at(Cycle cycle) {
  const std::size_t index = static_cast<std::size_t>(cycle) & (wheel_.size() - 1);
  occupied_[index / 64] |= std::uint64_t{1} << index % 64;
  if (!running_) wake_at(cycle);
  return wheel_[index];
}

[[gnu::noinline]] void FlitNetwork::wake_at(Cycle cycle) {
  if (cycle >= wakes_at_) return;
  wakes_at_ = cycle;
  events_.schedule(*this, cycle * width_.period, Priority::routers);
}

void FlitNetwork::launch(Hop& source, Channel& queue) {
  enqueue(source, queue);
  if (source.at_front) route_head(source);
}

void FlitNetwork::enqueue(Hop& hop, Channel& channel) {
  hop.channel = &channel;
  hop.at_front = channel.front == nullptr;
  (hop.at_front ? channel.front : channel.back->behind) = &hop;
  channel.back = &hop;
}

void FlitNetwork::receive(Hop& hop, int flits) {
  if (hop.child == nullptr) return hop.packet->delivered(hop.receiver);
  const bool head = hop.arrived == 0;
  hop.arrived += flits;
  if (!hop.at_front) return;
  if (head) return route_head(hop);
  for (Hop* child = hop.child; child != nullptr; child = child->sibling) {
    if (child->channel != nullptr && can_send(*child)) arbitrate_at(*child->link, now_);
  }
}

/// The packet's head is at the front of its buffer.
void FlitNetwork::route_head(Hop& hop) {
  if (hop.link == nullptr) hop.since = std::max(now_, hop.channel->free_from);
  for (Hop* child = hop.child; child != nullptr; child = child->sibling) {
    child->since = now_;
    if (hop.packet->kind != PacketKind::multicast) {
      request_channel(*child);
    } else if (child->channel != nullptr) {
      arbitrate_at(*child->link, now_);
    }
  }
}

void FlitNetwork::request_channel(Hop& hop) {
  append(hop.set->waiting, hop);
  allocate_channels(*hop.set);
}

void FlitNetwork::allocate_channels(ChannelSet& set) {
  for (std::size_t left = set.channels.size(); left > 0 && set.waiting != nullptr; --left) {
    if (routers_.open_requests != 0 && set.open_requests >= routers_.open_requests) return;
    Channel& channel = set.channels[set.next];
    if (++set.next == set.channels.size()) set.next = 0;
    if (channel.owner != nullptr) continue;
    Hop& hop = *std::exchange(set.waiting, set.waiting->next);
    channel.owner = &hop;
    hop.channel = &channel;
    if (hop.child != nullptr) {
      enqueue(hop, channel);
    } else if (hop.packet->kind == PacketKind::request) {
      hop.packet->opened = &set;
      ++set.open_requests;
    }
    append(set.link->owners, hop);
    if (can_send(hop)) arbitrate_at(*set.link, now_);
  }
}

void FlitNetwork::arbitrate_at(Link& link, Cycle cycle) {
  cycle = std::max(cycle, link.free_from);
  if (link.due >= 0 && link.due <= cycle) return;
  link.due = cycle;
  bucket_at(cycle).links.push_back(&link);
}

/// Round-robin among the channels whose input is free.
void FlitNetwork::arbitrate(Link& link) {
  if (link.due != now_) return;
  link.due = -1;
  Cycle retry = never;
  for (Hop** at = &link.owners; *at != nullptr; at = &(*at)->next) {
    Hop& hop = **at;
    if (!can_send(hop)) continue;
    const Cycle earliest = earliest_run(hop);
    if (earliest <= now_) {
      *at = hop.next;
      return send_run(hop);
    }
    retry = std::min(retry, earliest);
  }
  if (retry != never) arbitrate_at(link, std::min(retry, now_ + std::ssize(wheel_) - 1));
}

int FlitNetwork::next_run(const Hop& hop) const {
  return std::min(routers_.run_flits, hop.packet->flits - hop.sent);
}

flit::Cycle FlitNetwork::earliest_run(const Hop& hop) const {
  const FlitPacket& packet = *hop.packet;
  const Hop& from = *hop.parent;
  if (from.link != nullptr) {
    return packet.kind == PacketKind::multicast ? 0 : from.link->input_free_from;
  }
  if (packet.span <= packet.flits) return from.since;
  const int run = next_run(hop);
  return from.since + (hop.sent + run) * packet.span / packet.flits - run;
}

void FlitNetwork::send_run(Hop& hop) {
  const FlitPacket& packet = *hop.packet;
  Link& link = *hop.link;
  const int run = next_run(hop);
  if (hop.sent == 0) {
    ++link.usage.packets;
    link.usage.bytes += packet.bytes;
    link.usage.busy += packet.flits * width_.period;
    link.usage.queued += (now_ - hop.since) * width_.period;
  }
  hop.sent += run;
  link.free_from = now_ + run;
  const bool tail = hop.sent == packet.flits;
  if (hop.child != nullptr) {
    hop.channel->credits -= run;
    bucket_at(now_ + hop.latency).flits.push_back({&hop, run});
  } else if (tail) {
    bucket_at(now_ + hop.latency + run).flits.push_back({&hop, run});
  }
  if (tail) {
    hop.channel->owner = nullptr;
    allocate_channels(*hop.set);
  } else {
    append(link.owners, hop);
  }
  drain(*hop.parent, run);
  for (const Hop* owner = link.owners; owner != nullptr; owner = owner->next) {
    if (can_send(*owner)) return arbitrate_at(link, now_);
  }
}

/// One of the hop's children has sent a run. What all have sent leaves the buffer.
void FlitNetwork::drain(Hop& hop, int run) {
  FlitPacket& packet = *hop.packet;
  Channel& channel = *hop.channel;
  int forwarded = packet.flits;
  for (const Hop* child = hop.child; child != nullptr; child = child->sibling) {
    forwarded = std::min(forwarded, child->sent);
  }
  const int freed = forwarded - std::exchange(hop.forwarded, forwarded);
  if (freed == 0) return;
  if (hop.link != nullptr) {
    hop.link->input_free_from = std::max(hop.link->input_free_from, now_ + run);
    bucket_at(now_ + network_.credit_cycles).credits.push_back({&channel, freed});
  }
  if (forwarded < packet.flits) return;

  if (hop.link == nullptr) {
    channel.free_from = now_ + run;
    if (packet.kind == PacketKind::answer && packet.opened != nullptr) {
      --packet.opened->open_requests;
      allocate_channels(*packet.opened);
    }
    packet.departed(channel.free_from * width_.period);
  }
  channel.front = hop.behind;
  if (channel.front == nullptr) return;
  channel.front->at_front = true;
  if (channel.front->arrived > 0) route_head(*channel.front);
}

}  // namespace tilecast::emulator
