// The flit model: wormhole routers with virtual channels, finite buffers and credits, as in Dally
// and Towles, "Principles and Practices of Interconnection Networks". A link is looked at only when
// flits or credits reach it, so idle and blocked routers cost no host time.
//
// No cycle of waiting packets can form. A packet that crosses a torus's edge, the dateline, takes
// other channels until it turns. One that turns against the order of dimensions, as a detour does,
// takes a later set of channels. Each channel has one flit of buffer that no other can borrow.
// Multicasts have one channel, and take it on all their links in the order of their sending.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "emulator/chip/durations.hpp"
#include "emulator/events/event_queue.hpp"
#include "emulator/network/flit_state.hpp"
#include "emulator/network/multicast_tree.hpp"

namespace tilecast::emulator {

using flit::FlitPacket;

class FlitNetwork final : private EventHandler {
 public:
  FlitNetwork(const Description& chip, const mpb::Topology& topology, EventQueue& events);

  /// The packet joins its source's queue now. The source takes at least `span` to make it.
  void send(FlitPacket& packet, const mpb::Route& route, PacketKind kind, std::uint32_t bytes,
            Picoseconds span);
  void send(FlitPacket& packet, const MulticastTree& tree, std::uint32_t bytes, Picoseconds span);

  [[nodiscard]] Usage usage(std::size_t link) const {
    return links_[link] ? links_[link]->usage : Usage{};
  }

 private:
  using Channel = flit::Channel;
  using ChannelSet = flit::ChannelSet;
  using Cycle = flit::Cycle;
  using Hop = flit::Hop;
  using Link = flit::Link;

  static constexpr Cycle never = INT64_MAX;

  /// Flits or credits that begin to arrive, one in each cycle. None can be used faster than that,
  /// so all count from the first.
  template <class Target>
  struct Arrival {
    Target* target;
    int count;
  };
  /// What happens in one cycle.
  struct Bucket {
    std::vector<Arrival<Hop>> flits;
    std::vector<Arrival<Channel>> credits;
    std::vector<Link*> links;
  };

  // flit_routes.cc lays a packet's hops.
  Link& link_at(std::size_t number);
  Link& tile_link(Tile tile, mpb::Direction direction, bool exit);
  ChannelSet& set_of(Link& link, PacketKind kind, int turns, bool past_dateline) const;
  Hop& begin(FlitPacket& packet, PacketKind kind, std::uint32_t bytes, Picoseconds span,
             std::size_t hops);
  static Hop& add_hop(Hop& parent, ChannelSet& set, int latency);
  [[nodiscard]] int hop_latency(int hops_before) const;

  // flit_network.cc moves its flits.
  void handle_event() override;
  void launch(Hop& source, Channel& queue);
  Bucket& bucket_at(Cycle cycle);
  void wake_at(Cycle cycle);
  void enqueue(Hop& hop, Channel& channel);
  void receive(Hop& hop, int flits);
  void route_head(Hop& hop);
  void request_channel(Hop& hop);
  void allocate_channels(ChannelSet& set);
  [[nodiscard]] Channel* free_channel(const Hop& hop) const;
  void arbitrate_at(Link& link, Cycle cycle);
  void grant(Link& link);
  void accept_grants();
  void use_buffer(Channel& channel, int flits) const;
  void return_credits(Channel& channel, int flits);
  [[nodiscard]] bool can_send(const Hop& hop) const;
  [[nodiscard]] int next_run(const Hop& hop) const;
  [[nodiscard]] Cycle earliest_run(const Hop& hop) const;
  void send_run(Hop& hop);
  void drain(Hop& hop, int run);

  mpb::Topology topology_;
  EventQueue& events_;
  NetworkDescription network_;
  FlitDescription routers_;
  Width width_;
  int entry_;
  int exit_;
  bool exits_need_credits_;  ///< A tile takes flits at once, so only a short buffer runs out.
  std::vector<std::unique_ptr<Link>> links_;  ///< As `Topology::link`, and then those of the tiles.

  std::vector<Bucket> wheel_;            ///< A power of two, and longer than any delay.
  std::vector<std::uint64_t> occupied_;  ///< A bit for each bucket.
  std::vector<Hop*> granted_;
  Cycle now_ = 0;
  Cycle wakes_at_ = never;
  bool running_ = false;
};

}  // namespace tilecast::emulator
