#include "emulator/network/transaction.hpp"

#include <algorithm>

namespace tilecast::emulator {

void Transaction::send(const mpb::Route& route, std::uint32_t bytes, PacketKind kind,
                       TimeCallback departed) {
  stages_.emplace_back();
  sends_.push_back({route, bytes, kind, std::move(departed)});
}

void Transaction::multicast(std::shared_ptr<const MulticastTree> tree, std::uint32_t bytes,
                            TimeCallback departed, Receive receive) {
  tree_ = std::move(tree);
  receive_ = std::move(receive);
  send({}, bytes, PacketKind::multicast, std::move(departed));
}

void Transaction::run(Picoseconds start) {
  run({.contends = interconnect_.contention_, .head = start, .tail = start});
}

void Transaction::run(const Packet& packet) {
  packet_ = packet;
  start_ = packet.head;
  next_stage_ = next_send_ = 0;
  advance();
}

void Transaction::advance() {
  packet_.now = interconnect_.horizon();
  for (; next_stage_ < stages_.size(); ++next_stage_) {
    if (stages_[next_stage_]) {
      stages_[next_stage_](packet_);
    } else if (interconnect_.has_flits()) {
      return send_by_flits(sends_[next_send_]);
    } else {
      send_as_packet(sends_[next_send_++]);
    }
  }
  stages_.clear();
  sends_.clear();
  tree_ = nullptr;
  receive_ = nullptr;
  interconnect_.unused_.push_back(this);
}

void Transaction::send_as_packet(const Send& send) {
  Network& network = interconnect_.packets_;
  if (send.kind != PacketKind::multicast) {
    network.transmit(packet_, send.route, send.bytes);
    if (send.departed) send.departed(packet_.source_free(start_));
    return;
  }
  const std::vector<Packet> copies = network.transmit(packet_, *tree_, send.bytes);
  Picoseconds free = start_;
  for (const Packet& copy : copies) free = std::max(free, copy.source_free(start_));
  send.departed(free);
  for (std::size_t index = 0; index < copies.size(); ++index) receive_(index, copies[index]);
}

void Transaction::send_by_flits(const Send& send) {
  EventQueue& events = interconnect_.events_;
  if (!events.proceed(*this, packet_.head, Priority::transaction(serial_))) return;
  const Picoseconds span = packet_.tail - events.now();
  if (send.kind != PacketKind::multicast) {
    return interconnect_.flits_->send(*this, send.route, send.kind, send.bytes, span);
  }
  undelivered_ = tree_->receivers.size();
  interconnect_.flits_->send(*this, *tree_, send.bytes, span);
}

void Transaction::departed(Picoseconds time) {
  if (const TimeCallback& callback = sends_[next_send_].departed) callback(time);
}

void Transaction::delivered(std::size_t receiver) {
  packet_.tail = interconnect_.events_.now();
  packet_.head = packet_.tail - flits * interconnect_.period_;
  if (kind == PacketKind::multicast) {
    receive_(receiver, packet_);
    if (--undelivered_ > 0) return;
  }
  ++next_stage_;
  ++next_send_;
  advance();
}

}  // namespace tilecast::emulator
