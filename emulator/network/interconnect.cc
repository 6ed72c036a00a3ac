// The choice of model, and what both models share: transactions, and the paths of multicasts.
#include <algorithm>
#include <span>

#include "emulator/network/transaction.hpp"

namespace tilecast::emulator {

Interconnect::Interconnect(const Description& chip, const mpb::Topology& topology,
                           EventQueue& events, bool contention)
    : events_(events),
      contention_(contention),
      period_(period_of(chip.network.clock_mhz)),
      packets_(chip, topology) {
  if (chip.network.model != NetworkModel::flit || !contention) return;
  flits_.emplace(chip, topology, events);
  longest_packet_ = link_width(chip).time_for(
      static_cast<std::uint32_t>(std::max(chip.network.packet, chip.line) + chip.network.header));
}

Transaction& Interconnect::new_transaction() {
  if (unused_.empty()) unused_.push_back(&pool_.emplace_back(*this));
  Transaction& transaction = *unused_.back();
  unused_.pop_back();
  transaction.serial_ = ++serial_;
  transaction.opened = nullptr;
  return transaction;
}

bool Interconnect::reserve(const MulticastTree& tree) {
  reserved_until_.resize(packets_.topology().link_numbers());
  const auto is_taken = [this](const MulticastTree::Node& node) {
    return reserved_until_[node.link] > events_.now();
  };
  if (contention_ && std::ranges::any_of(std::span(tree.nodes).subspan(1), is_taken)) return false;
  release(tree, INT64_MAX);  // Taken until a real `release`.
  return true;
}

void Interconnect::release(const MulticastTree& tree, Picoseconds time) {
  for (const auto& node : std::span(tree.nodes).subspan(1)) reserved_until_[node.link] = time;
}

std::vector<LinkUsage> Interconnect::usage() const {
  const mpb::Topology& topology = packets_.topology();
  std::vector<LinkUsage> used;
  for (Tile at; at.y < topology.rows; ++at.y) {
    for (at.x = 0; at.x < topology.columns; ++at.x) {
      for (const mpb::Direction direction : mpb::directions) {
        const std::size_t link = topology.link(at, direction);
        const Usage usage = flits_ ? flits_->usage(link) : packets_.usage(link);
        if (usage.packets == 0) continue;
        used.push_back({at, topology.neighbour(at, direction), direction, usage});
      }
    }
  }
  return used;
}

}  // namespace tilecast::emulator
