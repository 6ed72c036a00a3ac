// What the flit model knows of its links, their virtual channels, and the packets in flight. Flits
// are counted, not stored: a packet has a `Hop` for each link of its route, which says how many of
// its flits have crossed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "emulator/network/resource.hpp"

namespace tilecast::emulator {

/// Requests and answers have channels of their own, so that an answer never waits for a request.
enum class PacketKind : std::uint8_t {
  posted,   ///< A request that gets no answer.
  request,  ///< Its answer must be the next packet of the same `FlitPacket`.
  answer,
  multicast,
};

namespace flit {

using Cycle = std::int64_t;

class FlitPacket;
struct ChannelSet;
struct Hop;
struct Link;

/// A virtual channel, with its buffer at the link's far end. Or a queue of packets in a tile.
struct Channel {
  Link* link = nullptr;
  ChannelSet* set = nullptr;
  unsigned number = 0;                   ///< Tells it from the other channels into its router.
  unsigned next_input = 0;               ///< The number of the channel whose packet gets it first.
  const Channel* last_output = nullptr;  ///< The channel that its latest packet went on to.
  Hop* owner = nullptr;                  ///< From its head to its tail.
  int used = 0;                          ///< The flits whose credits have yet to return.
  Hop* front = nullptr;                  ///< The packets in the buffer, linked by `Hop::behind`.
  Hop* back = nullptr;
  Cycle free_from = 0;  ///< For a tile's queue: when the last packet has left it.
};

/// The channels of a link among which a packet may choose.
struct ChannelSet {
  Link* link = nullptr;
  std::vector<Channel> channels;
  Hop* waiting = nullptr;  ///< Linked by `Hop::next`.
  int open_requests = 0;   ///< Out of the network: the requests that the tile has yet to answer.
};

struct Link {
  Hop* owners = nullptr;  ///< Of its channels, linked by `Hop::next`. The first has the next turn.
  Cycle free_from = 0;
  Cycle due = -1;             ///< When it will next be arbitrated, if that is known.
  Cycle input_free_from = 0;  ///< The router's input at its far end also passes one flit a cycle.
  int pool = 0;       ///< The flits that its channels may still borrow, beyond one of their own.
  unsigned port = 0;  ///< Tells it from the other links at either of its routers.
  unsigned next_input = 0;   ///< The port that it grants first.
  unsigned next_output = 0;  ///< The port whose grant its far end accepts first.
  Hop* accepted = nullptr;   ///< Of this cycle's grants to its far end.
  Usage usage;
  std::vector<std::unique_ptr<ChannelSet>> sets;  ///< Each is made when it is first needed.
  /// Into the network: the tile's requests, multicasts and answers.
  std::array<Channel, 3> queues;
};

/// One packet on one link. The first has no link, and stands for the packet in its source's queue.
/// One with no child leaves the network.
struct Hop {
  FlitPacket* packet = nullptr;
  Hop* parent = nullptr;
  Link* link = nullptr;
  ChannelSet* set = nullptr;
  int latency = 0;
  std::uint32_t receiver = 0;
  Hop* child = nullptr;
  Hop* sibling = nullptr;
  Hop* next = nullptr;
  Hop* behind = nullptr;
  Channel* channel = nullptr;
  int sent = 0;
  int arrived = 0;
  int forwarded = 0;  ///< By all its children.
  bool at_front = false;
  Cycle since = 0;  ///< When its head began to wait for the link.
};

/// A packet that the flit model carries. It may be sent again once all its copies are delivered.
class FlitPacket {
 public:
  /// The tail will have left its source at `time`, which is a few cycles ahead.
  virtual void departed(Picoseconds time) = 0;
  /// The tail has reached a receiver. They are numbered as in the multicast's tree.
  virtual void delivered(std::size_t receiver) = 0;

  // The rest is the network's.
  std::vector<Hop> hops;
  PacketKind kind = PacketKind::posted;
  std::uint32_t bytes = 0;
  int flits = 0;
  Cycle span = 0;                ///< The source makes the flits evenly over this time.
  ChannelSet* opened = nullptr;  ///< Where the request left the network.

 protected:
  ~FlitPacket() = default;
};

}  // namespace flit
}  // namespace tilecast::emulator
