#include "collectives/patterns/allreduce_timetable.hpp"

#include <algorithm>
#include <cstdint>

namespace tilecast::collectives {
namespace {

constexpr auto buffered_hop = static_cast<std::uint32_t>(steps_per_buffered_hop);

static_assert(Forest::most_trees <= 32, "a word has a bit for each step of the period");

class Timetable {
 public:
  Timetable(const TreePacking& packing, Forest& forest, base::Arena& arena)
      : packing_(packing),
        graph_(packing.graph()),
        forest_(forest),
        taken_(filled_array<std::uint32_t>(arena, graph_.grid().link_numbers())),
        lanes_(filled_array<std::uint8_t>(arena, forest.period * to_size(graph_.size()))) {}

  /// Until a core has its transfer down, `down.step` is when its partial result can leave.
  void add_partial_results(int tree) {
    const std::span<const int> order = packing_.order(tree);
    for (std::size_t i = order.size() - 1; i > 0; --i) {
      Forest::Node& node = forest_.node(tree, order[i]);
      const int arc = LinkGraph::reverse(packing_.arc_to(tree, order[i]));
      node.parent = static_cast<std::int16_t>(graph_.arc(arc).to);
      node.up = reserve(arc, node.down.step);
      std::uint32_t& ready = forest_.node(tree, node.parent).down.step;
      ready = std::max(ready, node.up.step + buffered_hop);
    }
  }

  void add_results(int tree) {
    for (const int rank : packing_.order(tree).subspan(1)) {
      Forest::Node& node = forest_.node(tree, rank);
      const Forest::Node& parent = forest_.node(tree, node.parent);
      const std::uint32_t wait = parent.parent == Forest::nobody ? 0 : buffered_hop;
      node.down = reserve(packing_.arc_to(tree, rank), parent.down.step + wait);
    }
  }

 private:
  /// If no step has the links free, it takes the one in which the receiver has the least to do.
  Forest::Transfer reserve(int arc, std::uint32_t ready) {
    const auto period = static_cast<std::uint32_t>(forest_.period);
    const std::span lanes = lanes_.subspan(to_size(graph_.arc(arc).to) * period, period);
    std::uint32_t taken = 0;
    graph_.for_each_link(arc, [&](std::size_t link) { taken |= taken_[link]; });
    const auto crowding = [&](std::uint32_t step) {
      const int used = lanes[step % period];
      const bool free = (taken >> (step % period) & 1U) == 0 && used < std::ssize(mpb::directions);
      return free ? 0 : 1 + used;
    };
    std::uint32_t best = ready;
    for (std::uint32_t step = ready + 1; step < ready + period && crowding(best) > 0; ++step) {
      if (crowding(step) < crowding(best)) best = step;
    }
    const std::uint32_t phase = best % period;
    graph_.for_each_link(arc, [&](std::size_t link) { taken_[link] |= 1U << phase; });
    const std::uint8_t lane = lanes[phase]++;
    forest_.down_lanes = std::max(forest_.down_lanes, lane + 1);
    forest_.steps = std::max<std::size_t>(forest_.steps, best + 1);
    return {best, lane, graph_.arc(arc).hint};
  }

  const TreePacking& packing_;
  const LinkGraph& graph_;
  Forest& forest_;
  std::span<std::uint32_t> taken_;  ///< By link: a bit for each step of the period.
  std::span<std::uint8_t> lanes_;   ///< By rank and step of the period: its receives.
};

}  // namespace

void time_allreduce(const TreePacking& packing, Forest& forest, base::Arena& arena) {
  Timetable timetable(packing, forest, arena);
  for (int tree = 0; tree < forest.trees; ++tree) timetable.add_partial_results(tree);
  for (int tree = 0; tree < forest.trees; ++tree) timetable.add_results(tree);
}

std::size_t allreduce_timetable_bytes(const Group& group, int trees) {
  return TeamGrid::most_links(group) * sizeof(std::uint32_t) +
         to_size(trees) * to_size(group.size) + arena_overhead;
}

}  // namespace tilecast::collectives
