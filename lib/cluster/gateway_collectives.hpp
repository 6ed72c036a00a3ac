// Collectives among the relays, on one chunk, over binomial trees of chips.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "lib/cluster/mpi_link.hpp"

namespace tilecast::lib::mpi {

class Relay {
 public:
  Relay(Backend& backend, Wire& wire, const Label& label)
      : backend_(backend), wire_(wire), label_(label) {}

  void spread(int origin, std::span<std::byte> data) {
    const int chips = wire_.chips();
    const int place = (wire_.chip() - origin + chips) % chips;
    int stride = 1;
    while (stride < chips && (place & stride) == 0) stride *= 2;
    if (place != 0) wire_.receive((origin + place - stride) % chips, label_, data);
    for (stride /= 2; stride > 0; stride /= 2) {
      if (place + stride < chips) wire_.send((origin + place + stride) % chips, label_, data);
    }
  }

  /// Onto chip 0, in the order of the chips.
  void combine(std::span<std::byte> data, const mpb::Combiner& combiner) {
    arriving_.resize(std::max(arriving_.size(), data.size()));
    climb(
        [&](int child, int /*chips_below*/) {
          wire_.receive(child, label_, std::span(arriving_).first(data.size()));
          if (data.empty()) return;
          backend_.move({.from_private = arriving_.data(),
                         .to_private = data.data(),
                         .bytes = data.size(),
                         .fold = {&combiner, data.data()}});
        },
        [&](int parent, int /*chips_below*/) { wire_.send(parent, label_, data); });
  }

  /// Onto chip 0. `blocks` has an equal part for each chip, and this chip's is filled.
  void collect(std::span<std::byte> blocks) {
    const std::size_t each = blocks.size() / static_cast<std::size_t>(wire_.chips());
    const auto parts = [&](int first, int count) {
      return blocks.subspan(static_cast<std::size_t>(first) * each,
                            static_cast<std::size_t>(count) * each);
    };
    climb([&](int child, int count) { wire_.receive(child, label_, parts(child, count)); },
          [&](int parent, int count) { wire_.send(parent, label_, parts(wire_.chip(), count)); });
  }

  void hand(int from, int to, std::span<std::byte> data) {
    if (from == to) return;
    if (wire_.chip() == from) wire_.send(to, label_, data);
    if (wire_.chip() == to) wire_.receive(from, label_, data);
  }

 private:
  /// Each is called with the other chip, and with the chips in the subtree that is passed up.
  template <class FromChild, class ToParent>
  void climb(FromChild from_child, ToParent to_parent) {
    const int chip = wire_.chip();
    const int chips = wire_.chips();
    for (int stride = 1; stride < chips; stride *= 2) {
      if ((chip & stride) != 0) return to_parent(chip - stride, std::min(stride, chips - chip));
      if (chip + stride < chips) from_child(chip + stride, std::min(stride, chips - chip - stride));
    }
  }

  Backend& backend_;
  Wire& wire_;
  Label label_;
  std::vector<std::byte> arriving_;
};

}  // namespace tilecast::lib::mpi
