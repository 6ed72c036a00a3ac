// Allocates channels and links, and moves flits. They move in runs, which is one flit unless the
// chip trades precision for host time. A run may overdraw its channel's credits, but not the pool.
//
// Both are allocated round-robin, as by McKeown's iSLIP. Links get one iteration: each output
// grants one input, each input accepts one grant, and an output whose grant is declined idles for a
// cycle.
#include "emulator/network/flit_network.hpp"

#include <algorithm>
#include <bit>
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

/// Removes the hop that gets a free channel. The router's input channels take turns, but multicasts
/// keep the order of their sending.
Hop& take_next(Hop*& waiting, flit::Channel& channel) {
  Hop** first = &waiting;
  if (waiting->packet->kind != PacketKind::multicast) {
    const auto turns = [&channel](const Hop* hop) {
      return hop->parent->channel->number - channel.next_input;
    };
    for (Hop** at = &waiting->next; *at != nullptr; at = &(*at)->next) {
      if (turns(*at) < turns(*first)) first = at;
    }
    flit::Channel& input = *(*first)->parent->channel;
    channel.next_input = input.number + 1;
    input.last_output = &channel;
  }
  return *std::exchange(*first, (*first)->next);
}

/// How many turns a port is from the one that a round-robin arbiter serves first.
unsigned turns_until(unsigned port, unsigned first) { return (port - first) % 16; }

/// The router's input that the hop competes for. A source has none, and a multicast's branches
/// read theirs together.
flit::Link* input_of(const Hop& hop) {
  return hop.packet->kind == PacketKind::multicast ? nullptr : hop.parent->link;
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
    for (const auto [channel, count] : bucket.credits) return_credits(*channel, count);
    bucket.credits.clear();
    // A receiver may send here, but that adds only links.
    for (const auto [hop, count] : bucket.flits) receive(*hop, count);
    bucket.flits.clear();
    if (!bucket.links.empty()) occupied_[index / 64] &= ~bit;
    // A link that asks again does so for a later cycle, and so in another bucket.
    for (Link* link : bucket.links) grant(*link);
    bucket.links.clear();
    accept_grants();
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

/// The search begins after the channel that this input took last, if that is in the same set. A
/// router takes a free channel even if its buffer is full, but a tile that has a choice does not.
flit::Channel* FlitNetwork::free_channel(const Hop& hop) const {
  std::vector<Channel>& channels = hop.set->channels;
  if (channels.size() == 1) return channels[0].owner == nullptr ? channels.data() : nullptr;
  const Channel* const last = hop.parent->channel->last_output;
  const bool same_set = last != nullptr && last->set == hop.set;
  std::size_t index = same_set ? static_cast<std::size_t>(last - channels.data()) + 1 : 0;
  for (std::size_t left = channels.size(); left > 0; --left, ++index) {
    if (index == channels.size()) index = 0;
    Channel& channel = channels[index];
    const bool has_room = channel.used < routers_.buffer_flits;
    if (channel.owner == nullptr && (has_room || hop.parent->link != nullptr)) return &channel;
  }
  return nullptr;
}

void FlitNetwork::allocate_channels(ChannelSet& set) {
  while (set.waiting != nullptr) {
    if (routers_.open_requests != 0 && set.open_requests >= routers_.open_requests) return;
    Channel* const channel = free_channel(*set.waiting);
    if (channel == nullptr) return;
    Hop& hop = take_next(set.waiting, *channel);
    channel->owner = &hop;
    hop.channel = channel;
    if (hop.child != nullptr) {
      enqueue(hop, *channel);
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

/// Round-robin among the free inputs, and then among the channels of one.
void FlitNetwork::grant(Link& link) {
  if (link.due != now_) return;
  link.due = -1;
  const auto turns = [&link](const Hop& hop) {
    return hop.parent->link == nullptr ? 0 : turns_until(hop.parent->link->port, link.next_input);
  };
  Cycle retry = never;
  Hop* chosen = nullptr;
  for (Hop* hop = link.owners; hop != nullptr; hop = hop->next) {
    if (!can_send(*hop)) continue;
    if (const Cycle earliest = earliest_run(*hop); earliest > now_) {
      retry = std::min(retry, earliest);
    } else if (chosen == nullptr || turns(*hop) < turns(*chosen)) {
      chosen = hop;
    }
  }
  if (chosen == nullptr) {
    if (retry != never) arbitrate_at(link, std::min(retry, now_ + std::ssize(wheel_) - 1));
    return;
  }
  link.free_from = now_ + 1;
  granted_.push_back(chosen);
  Link* const input = input_of(*chosen);
  if (input == nullptr) return;
  if (input->accepted == nullptr ||
      turns_until(link.port, input->next_output) <
          turns_until(input->accepted->link->port, input->next_output)) {
    input->accepted = chosen;
  }
}

void FlitNetwork::accept_grants() {
  for (Hop* hop : granted_) {
    Link& link = *hop->link;
    if (Link* const input = input_of(*hop)) {
      if (input->accepted != hop) {
        arbitrate_at(link, now_);
        continue;
      }
      input->accepted = nullptr;
      input->next_output = link.port + 1;
    }
    if (hop->parent->link != nullptr) link.next_input = hop->parent->link->port + 1;
    Hop** at = &link.owners;
    while (*at != hop) at = &(*at)->next;
    *at = hop->next;
    send_run(*hop);
  }
  granted_.clear();
}

/// A channel's first flit has a place of its own, and the others borrow from the link's pool.
void FlitNetwork::use_buffer(Channel& channel, int flits) const {
  const auto borrowed = [&] { return std::clamp(channel.used, 1, routers_.buffer_flits); };
  channel.link->pool += borrowed();
  channel.used += flits;
  channel.link->pool -= borrowed();
}

void FlitNetwork::return_credits(Channel& channel, int flits) {
  Link& link = *channel.link;
  const bool exhausted = link.pool == 0;
  use_buffer(channel, -flits);
  if (channel.owner == nullptr) allocate_channels(*channel.set);
  if (exhausted || (channel.owner != nullptr && can_send(*channel.owner))) arbitrate_at(link, now_);
}

/// For a hop that owns a channel: it has a flit to send, and a credit.
bool FlitNetwork::can_send(const Hop& hop) const {
  const int used = hop.channel->used;
  return hop.parent->arrived > hop.sent && hop.parent->at_front && used < routers_.buffer_flits &&
         (used == 0 || hop.link->pool > 0);
}

int FlitNetwork::next_run(const Hop& hop) const {
  const int run = std::min(routers_.run_flits, hop.parent->arrived - hop.sent);
  const int used = hop.channel->used;
  const int room = hop.link->pool + (used == 0 ? 1 : 0);
  return room < routers_.buffer_flits - used ? std::min(run, room) : run;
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
    use_buffer(*hop.channel, run);
    bucket_at(now_ + hop.latency).flits.push_back({&hop, run});
  } else {
    if (tail) bucket_at(now_ + hop.latency + run).flits.push_back({&hop, run});
    if (exits_need_credits_) {
      use_buffer(*hop.channel, run);
      bucket_at(now_ + hop.latency + network_.credit_cycles).credits.push_back({hop.channel, run});
    }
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
