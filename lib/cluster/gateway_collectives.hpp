// Collectives among the chips' gateways, on one chunk, over binomial trees.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "lib/cluster/mpi_link.hpp"

namespace tilecast::lib::cluster {

class GatewayCollectives {
 public:
  GatewayCollectives(Backend& backend, MpiLink& link, const CallId& call_id)
      : backend_(backend), link_(link), call_id_(call_id) {}

  void broadcast(int origin, std::span<std::byte> data) {
    const int chips = link_.chips();
    const int place = (link_.chip() - origin + chips) % chips;
    int stride = 1;
    while (stride < chips && (place & stride) == 0) stride *= 2;
    if (place != 0) link_.receive((origin + place - stride) % chips, call_id_, data);
    for (stride /= 2; stride > 0; stride /= 2) {
      if (place + stride < chips) link_.send((origin + place + stride) % chips, call_id_, data);
    }
  }

  /// Onto chip 0, in the order of the chips.
  void combine(std::span<std::byte> data, const mpb::Combiner& combiner) {
    arriving_.resize(std::max(arriving_.size(), data.size()));
    up_the_tree(
        [&](int child, int /*chips_below*/) {
          link_.receive(child, call_id_, std::span(arriving_).first(data.size()));
          if (data.empty()) return;
          backend_.access().move({.from_private = arriving_.data(),
                                  .to_private = data.data(),
                                  .bytes = data.size(),
                                  .fold = {&combiner, data.data()}});
        },
        [&](int parent, int /*chips_below*/) { link_.send(parent, call_id_, data); });
  }

  /// Onto chip 0. `blocks` has an equal part for each chip, and this chip's is filled.
  void gather(std::span<std::byte> blocks) {
    const std::size_t each = blocks.size() / static_cast<std::size_t>(link_.chips());
    const auto parts = [&](int first, int count) {
      return blocks.subspan(static_cast<std::size_t>(first) * each,
                            static_cast<std::size_t>(count) * each);
    };
    up_the_tree(
        [&](int child, int count) { link_.receive(child, call_id_, parts(child, count)); },
        [&](int parent, int count) { link_.send(parent, call_id_, parts(link_.chip(), count)); });
  }

  void forward(int from, int to, std::span<std::byte> data) {
    if (from == to) return;
    if (link_.chip() == from) link_.send(to, call_id_, data);
    if (link_.chip() == to) link_.receive(from, call_id_, data);
  }

 private:
  /// Each is called with the other chip, and with the chips in the subtree that is passed up.
  template <class FromChild, class ToParent>
  void up_the_tree(FromChild from_child, ToParent to_parent) {
    const int chip = link_.chip();
    const int chips = link_.chips();
    for (int stride = 1; stride < chips; stride *= 2) {
      if ((chip & stride) != 0) return to_parent(chip - stride, std::min(stride, chips - chip));
      if (chip + stride < chips) from_child(chip + stride, std::min(stride, chips - chip - stride));
    }
  }

  Backend& backend_;
  MpiLink& link_;
  CallId call_id_;
  std::vector<std::byte> arriving_;
};

}  // namespace tilecast::lib::cluster
