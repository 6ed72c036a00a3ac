// An access whose completion is an event. It has the stages that would time a `Packet` at once, and
// goes through them as virtual time passes. So it can wait for the flit model, which knows when a
// packet arrives only once it has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "emulator/events/event_queue.hpp"
#include "emulator/network/flit_network.hpp"
#include "emulator/network/network.hpp"

namespace tilecast::emulator {

class Interconnect;

/// Told of a time that is now, or lies ahead.
using TimeCallback = std::function<void(Picoseconds)>;

class Transaction final : private EventHandler, private FlitPacket {
 public:
  /// Told of the copy of a multicast that reaches one receiver.
  using Receive = std::function<void(std::size_t receiver, const Packet& copy)>;

  explicit Transaction(Interconnect& interconnect) : interconnect_(interconnect) {}

  // As for a `Packet`.
  void apply(std::function<void(Packet&)> stage) { stages_.push_back(std::move(stage)); }
  void delay(Picoseconds latency) {
    if (latency != 0) apply([latency](Packet& packet) { packet.delay(latency); });
  }
  void await_tail() {
    apply([](Packet& packet) { packet.await_tail(); });
  }
  void serialise(Picoseconds duration) {
    apply([duration](Packet& packet) { packet.serialise(duration); });
  }
  void pass(Resource& resource, Picoseconds duration, std::uint32_t bytes) {
    apply([=, &resource](Packet& packet) { packet.pass(resource, duration, bytes); });
  }

  /// `departed` is told when the source may send its next packet.
  void send(const mpb::Route& route, std::uint32_t bytes, PacketKind kind,
            TimeCallback departed = {});
  /// The last stage.
  void multicast(std::shared_ptr<const MulticastTree> tree, std::uint32_t bytes,
                 TimeCallback departed, Receive receive);
  /// Tells when the tail is through the stages so far.
  void then(TimeCallback callback) {
    apply([callback = std::move(callback)](Packet& packet) { callback(packet.tail); });
  }

  /// It goes as far as it can at once, and belongs to the interconnect again after its last stage.
  void run(Picoseconds start);
  void run(const Packet& packet);

 private:
  friend Interconnect;

  struct Send {
    mpb::Route route;
    std::uint32_t bytes = 0;
    PacketKind kind = PacketKind::posted;
    TimeCallback departed;
  };

  void handle_event() override { advance(); }
  void departed(Picoseconds time) override;
  void delivered(std::size_t receiver) override;
  void advance();
  void send_by_flits(const Send& send);
  void send_as_packet(const Send& send);

  Interconnect& interconnect_;
  std::uint64_t serial_ = 0;
  std::vector<std::function<void(Packet&)>> stages_;  ///< An empty one stands for the next send.
  std::vector<Send> sends_;
  std::size_t next_stage_ = 0;
  std::size_t next_send_ = 0;
  std::shared_ptr<const MulticastTree> tree_;
  Receive receive_;
  std::size_t undelivered_ = 0;
  Picoseconds start_ = 0;
  Packet packet_;
};

struct LinkUsage {
  Tile from;
  Tile to;
  mpb::Direction direction = mpb::Direction::east;
  Usage usage;
};

/// A chip's network in either model, and the transactions that cross it.
class Interconnect {
 public:
  /// Without `contention` no packet ever waits for another, which needs no flit model.
  Interconnect(const Description& chip, const mpb::Topology& topology, EventQueue& events,
               bool contention);

  /// If so, every packet must be sent by a transaction.
  [[nodiscard]] bool has_flits() const { return flits_.has_value(); }
  [[nodiscard]] Network& packets() { return packets_; }
  [[nodiscard]] Transaction& new_transaction();

  /// Takes the tree's links for one multicast, unless another has one of them.
  [[nodiscard]] bool reserve(const MulticastTree& tree);
  /// The links are free from `time` on.
  void release(const MulticastTree& tree, Picoseconds time);

  /// Only the links that carried anything.
  [[nodiscard]] std::vector<LinkUsage> usage() const;

 private:
  friend Transaction;

  /// For `Packet::now`. The flit model reports a packet when its tail arrives, and its head then
  /// reserves resources in the recent past.
  [[nodiscard]] Picoseconds horizon() const { return events_.now() - longest_packet_; }

  EventQueue& events_;
  bool contention_;
  Picoseconds period_;
  Picoseconds longest_packet_ = 0;
  Network packets_;
  std::optional<FlitNetwork> flits_;
  std::vector<Picoseconds> reserved_until_;  ///< By link. Empty until the first multicast.
  std::deque<Transaction> pool_;
  std::vector<Transaction*> unused_;
  std::uint64_t serial_ = 0;
};

// One spelling, for code that times either a `Packet` or a `Transaction`.
inline void transmit(Network& network, Packet& packet, const mpb::Route& route, std::uint32_t bytes,
                     PacketKind /*kind*/) {
  network.transmit(packet, route, bytes);
}
inline void transmit(Network& /*network*/, Transaction& transaction, const mpb::Route& route,
                     std::uint32_t bytes, PacketKind kind) {
  transaction.send(route, bytes, kind);
}

}  // namespace tilecast::emulator
