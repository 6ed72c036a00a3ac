#include "collectives/planner/activity.hpp"

#include <algorithm>

#include "collectives/patterns/blocks.hpp"
#include "collectives/planner/ways.hpp"

namespace tilecast::collectives {
namespace {

/// At most 16 of `count` cores are asked. The stride is odd, so that it does not beat with patterns
/// in powers of two.
int sampling_stride(int count) { return count <= 16 ? 1 : (count / 16 + 1) | 1; }

Way way_of(const Group& group, int from, int to, mpb::Direction link) {
  return way_between(*group.chip, group.tile(from), group.tile(to), link);
}

/// On a one-way torus, an answer completes the circle in each dimension.
int round_trip_hops(const mpb::Chip& chip, const Way& way) {
  if (chip.topology.kind != mpb::Topology::Kind::one_way_torus) return 2 * way.hops();
  const auto circle = [&](const Leg& leg) {
    if (leg.hops == 0) return 0;
    return leg.vertical ? chip.topology.rows : chip.topology.columns;
  };
  return circle(way.first) + circle(way.second);
}

void tally(Traffic& traffic, std::int64_t weight, std::size_t bytes, int hops = 0) {
  traffic.count += weight;
  traffic.bytes += weight * static_cast<std::int64_t>(bytes);
  traffic.hops += weight * hops;
}

/// In place, a core's own block is already where it belongs.
bool is_needless(const Receive& receive) {
  return receive.route.peer == Receive::local && receive.combine == Combine::none &&
         receive.source.buffer == Buffer::input && receive.into.buffer == Buffer::output;
}

void tally_memory(const Receive& receive, int weight, Activity& activity) {
  const std::size_t bytes = receive.into.bytes;
  const bool folds = receive.combine != Combine::none;
  if (folds) tally(activity.folds, weight, bytes);
  if (folds && receive.operand.buffer == Buffer::input) tally(activity.inputs, weight, bytes);
  if (receive.transient) return;
  tally(activity.stores, weight, bytes);
  if (receive.into.buffer == Buffer::output && !(folds && receive.operand == receive.into)) {
    tally(activity.outputs, weight, bytes);
  }
}

/// In place, the input and the output are one.
bool overlap(const Block& a, const Block& b) {
  return (a.buffer == Buffer::scratch) == (b.buffer == Buffer::scratch) &&
         a.offset < b.offset + b.bytes && b.offset < a.offset + a.bytes;
}

/// Looks only at the first and the last send, which show the pattern of a step.
void relate(std::span<const Send> sends, const Receive& receive, Activity& activity) {
  if (sends.empty()) return;
  for (const Send* send : {&sends.front(), &sends.back()}) {
    activity.overwrites |= overlap(send->block, receive.into);
    activity.exchanges |= send->route.peer == receive.route.peer;
  }
}

/// Counts the bytes on the first, middle and last link of a leg.
class LinkCounter {
 public:
  LinkCounter(const mpb::Chip& chip, const Leg& leg)
      : size_(leg.vertical ? chip.topology.rows : chip.topology.columns),
        link_(leg.link()),
        routers_{leg.router(0, size_), leg.router(leg.hops / 2, size_),
                 leg.router(leg.hops - 1, size_)} {}

  /// `other` lies in the same row or column, if it runs the same way.
  void add(const Leg& other, int weight, std::size_t bytes) {
    for (std::size_t i = 0; i < routers_.size() && other.link() == link_; ++i) {
      if (other.leaves(routers_[i], size_)) counts_[i] += std::uint64_t{bytes} * to_size(weight);
    }
  }
  [[nodiscard]] std::uint64_t most() const {
    return *std::max_element(counts_.begin(), counts_.end());
  }

 private:
  int size_;
  std::size_t link_;
  std::array<int, 3> routers_;
  std::array<std::uint64_t, 3> counts_ = {};
};

/// The ranks in a full row of tiles, even if the team leaves its last row short.
int ranks_per_row(const Group& group) {
  if (group.grid.rows > 1) return group.grid.columns * group.grid.per_tile;
  int count = 1;
  while (count < group.size && group.tile(count).y == group.tile(0).y) ++count;
  return count;
}

}  // namespace

const Step& StepReader::read(const Problem& problem, int rank, std::size_t index) {
  step_.begin(index);
  schedule_.step(problem, schedule_.parameters, rank, index, step_);
  return step_;
}

void StepReader::add(const Problem& problem, int rank, std::size_t index, Activity& activity,
                     int weight) {
  read(problem, rank, index);
  const auto way_for = [&](int from, int to, mpb::Direction link) {
    const Way way = way_of(*problem.group, from, to, link);
    if (way.hops() > activity.farthest.hops)
      activity.farthest = {from, to, way.hops(), link, index};
    return way;
  };
  activity.rank = rank;
  const bool source = problem.op == Op::broadcast && rank == problem.root;
  int lane = -1;
  for (const auto& [route, block] : step_.sends()) {
    const Way way = way_for(rank, route.peer, route.link);
    tally(activity.sends, weight, block.bytes, way.hops());
    const bool original = source || block.buffer == Buffer::input;
    if (route.lanes.out != lane) tally(activity.offers, weight, block.bytes);
    if (route.lanes.out != lane && original) tally(activity.inputs, weight, block.bytes);
    lane = route.lanes.out;
    if (way.hops() > 0) activity.leaving[way.first.link()] += weight;
    activity.round_trip_hops += std::int64_t{weight} * round_trip_hops(*problem.group->chip, way);
    activity.longest = std::max(activity.longest, block.bytes);
    activity.forwards |= !original;
    if (activity.first_target < 0) activity.first_target = route.peer;
  }
  for (const Receive& receive : step_.receives()) {
    if (is_needless(receive)) continue;
    const std::size_t bytes = receive.into.bytes;
    if (receive.route.peer == Receive::local) {
      tally(activity.copies, weight, bytes);
    } else {
      const Way way = way_for(receive.route.peer, rank, receive.route.link);
      tally(activity.takes, weight, bytes, way.hops());
      if (way.hops() > 0) activity.arriving[way.last().link()] += weight;
      activity.last_source = receive.route.peer;
      if (activity.first_source < 0) activity.first_source = receive.route.peer;
    }
    relate(step_.sends(), receive, activity);
    tally_memory(receive, weight, activity);
    activity.longest = std::max(activity.longest, bytes);
  }
}

void StepReader::add_team(const Problem& problem, std::size_t index, Activity& team) {
  // The root is often unlike the rest, so it stands only for itself.
  add(problem, problem.root, index, team);
  const int stride = sampling_stride(problem.size());
  for (int i = 1; i < problem.size(); i += stride) {
    const int weight = std::min(stride, problem.size() - i);
    add(problem, (problem.root + i + weight / 2) % problem.size(), index, team, weight);
  }
}

Activity StepReader::most_crowded(const Problem& problem, std::size_t index) {
  Activity worst;
  for (int rank = 0; rank < problem.size(); rank += sampling_stride(problem.size())) {
    Activity activity;
    add(problem, rank, index, activity);
    activity.link_sharers = count_link_sharers(problem, activity);
    if (activity.link_sharers > worst.link_sharers) worst = activity;
  }
  return worst;
}

/// True if a core sends its own data in this step, and was idle in the one before.
bool StepReader::starts_early(const Problem& problem, int rank, std::size_t index) {
  const std::span<const Send> sends = read(problem, rank, index).sends();
  if (index == 0 || sends.empty() || sends.front().block.buffer != Buffer::input) return false;
  const Step& before = read(problem, rank, index - 1);
  return before.sends().empty() && before.receives().empty();
}

/// Whoever uses a link of a row or a column either begins or ends its way there.
int StepReader::count_link_sharers(const Problem& problem, const Activity& activity, bool late) {
  const Flow& flow = activity.farthest;
  if (flow.hops <= 1) return 1;
  const Group& group = *problem.group;
  const int width = ranks_per_row(group);
  const auto on_leg = [&](const Leg& leg, int anchor) -> std::uint64_t {
    if (leg.hops == 0) return 0;
    LinkCounter counter(*group.chip, leg);
    const int count = leg.vertical ? ceil_div(group.size, width) : width;
    const int stride = sampling_stride(count);
    for (int i = 0; i < count; i += stride) {
      const int rank = leg.vertical ? (anchor + i * width) % (count * width)
                                    : anchor - anchor % width + (anchor + i) % width;
      if (rank >= group.size || (late && i > 0 && starts_early(problem, rank, flow.step))) continue;
      const int weight = i == 0 ? 1 : stride;
      for (const auto& [route, block] : read(problem, rank, flow.step).sends()) {
        counter.add(way_of(group, rank, route.peer, route.link).first, weight, block.bytes);
      }
      for (const Receive& receive : step_.receives()) {
        if (receive.route.peer == Receive::local) continue;
        counter.add(way_of(group, receive.route.peer, rank, receive.route.link).second, weight,
                    receive.into.bytes);
      }
    }
    return counter.most();
  };
  const Way way = way_of(group, flow.from, flow.to, flow.link);
  const std::uint64_t bytes = std::max(on_leg(way.first, flow.from), on_leg(way.second, flow.to));
  const auto usual = static_cast<std::uint64_t>((activity.sends.bytes + activity.takes.bytes) /
                                                (activity.sends.count + activity.takes.count));
  return usual == 0 ? 1 : std::max(static_cast<int>((bytes + usual / 2) / usual), 1);
}

}  // namespace tilecast::collectives
