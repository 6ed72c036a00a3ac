#include "collectives/planner/activity.hpp"

#include <algorithm>
#include <cstdint>

#include "collectives/patterns/blocks.hpp"

namespace tilecast::collectives {
namespace {

/// At most 16 of `count` cores are sampled. The stride is odd, so that it does not alias with
/// patterns in powers of two.
int sampling_stride(int count) { return count <= 16 ? 1 : (count / 16 + 1) | 1; }

void tally(Traffic& traffic, std::int64_t weight, std::size_t bytes, int hops = 0) {
  traffic.count += weight;
  traffic.bytes += weight * static_cast<std::int64_t>(bytes);
  traffic.hops += weight * hops;
}

/// In place, a core's own block is already where it belongs.
bool is_needless(const Receive& receive) {
  return receive.endpoint.peer == Receive::local && receive.combine == Combine::none &&
         receive.source.buffer == Buffer::input && receive.into.buffer == Buffer::output;
}

void tally_memory(const Receive& receive, int weight, StepActivity& activity) {
  const std::size_t bytes = receive.into.bytes;
  const bool reduces = receive.combine != Combine::none;
  if (reduces) tally(activity.reductions, weight, bytes);
  if (reduces && receive.operand.buffer == Buffer::input) tally(activity.inputs, weight, bytes);
  if (receive.transient) return;
  tally(activity.stores, weight, bytes);
  if (receive.into.buffer == Buffer::output && !(reduces && receive.operand == receive.into)) {
    tally(activity.outputs, weight, bytes);
  }
}

/// In place, the input and the output are one.
bool overlap(const Block& a, const Block& b) {
  return (a.buffer == Buffer::scratch) == (b.buffer == Buffer::scratch) &&
         a.offset < b.offset + b.bytes && b.offset < a.offset + a.bytes;
}

/// Looks only at the first and the last send, which show the pattern of a step.
void relate(std::span<const Send> sends, const Receive& receive, StepActivity& activity) {
  if (sends.empty()) return;
  for (const Send* send : {&sends.front(), &sends.back()}) {
    activity.overwrites |= overlap(send->block, receive.into);
    activity.exchanges |= send->endpoint.peer == receive.endpoint.peer;
  }
}

/// Counts the bytes on the first, middle and last link of a segment.
class LinkCounter {
 public:
  LinkCounter(const mpb::Topology& topology, const mpb::Segment& segment)
      : topology_(topology),
        direction_(segment.direction),
        routers_{segment.from, topology.neighbour(segment.from, direction_, segment.hops / 2),
                 topology.neighbour(segment.from, direction_, segment.hops - 1)} {}

  /// If `other` has the same direction, it is taken to lie in the same row or column.
  void add(const mpb::Segment& other, int weight, std::size_t bytes) {
    for (std::size_t i = 0; i < routers_.size() && other.direction == direction_; ++i) {
      if (topology_.distance(other.from, routers_[i], direction_) >= other.hops) continue;
      counts_[i] += std::uint64_t{bytes} * to_size(weight);
    }
  }

  [[nodiscard]] std::uint64_t most() const { return std::ranges::max(counts_); }

 private:
  const mpb::Topology& topology_;
  mpb::Direction direction_;
  std::array<mpb::Tile, 3> routers_;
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
  schedule_.step(problem, rank, index, step_);
  return step_;
}

void StepReader::add(const Problem& problem, int rank, std::size_t index, StepActivity& activity,
                     int weight) {
  read(problem, rank, index);
  const Group& group = *problem.group;
  const auto note_farthest = [&](const Flow& flow) {
    if (flow.hops > activity.farthest.hops) activity.farthest = flow;
  };
  const auto is_put = [this](const Endpoint& endpoint) {
    return endpoint.path == Path::put && schedule_.parameters.zero_copy == ZeroCopy::on;
  };
  activity.rank = rank;
  const bool source = problem.op == Op::broadcast && rank == problem.root;
  int lane = -1;
  for (const auto& [endpoint, block] : step_.sends()) {
    const auto [there, back] =
        group.chip->topology.round_trip(group.tile(rank), group.tile(endpoint.peer), endpoint.hint);
    note_farthest({rank, endpoint.peer, there.hops(), endpoint.hint, index});
    tally(activity.sends, weight, block.bytes, there.hops());
    if (is_put(endpoint)) tally(activity.puts_out, weight, block.bytes);
    const bool original = source || block.buffer == Buffer::input;
    if (endpoint.lanes.out != lane) tally(activity.sent_blocks, weight, block.bytes);
    if (endpoint.lanes.out != lane && original) tally(activity.inputs, weight, block.bytes);
    lane = endpoint.lanes.out;
    if (there.hops() > 0) activity.leaving[index_of(there.front().direction)] += weight;
    activity.round_trip_hops += std::int64_t{weight} * (there.hops() + back.hops());
    activity.longest = std::max(activity.longest, block.bytes);
    activity.forwards |= !original;
    if (activity.first_target < 0) activity.first_target = endpoint.peer;
  }
  for (const Receive& receive : step_.receives()) {
    if (is_needless(receive)) continue;
    const std::size_t bytes = receive.into.bytes;
    if (receive.endpoint.peer == Receive::local) {
      const std::size_t piece = receive.stride.piece != 0 ? receive.stride.piece : bytes;
      tally(activity.copies, weight * static_cast<std::int64_t>(bytes / piece), piece);
    } else {
      const mpb::Route route = group.route(receive.endpoint.peer, rank, receive.endpoint.hint);
      note_farthest({receive.endpoint.peer, rank, route.hops(), receive.endpoint.hint, index});
      tally(activity.receives, weight, bytes, route.hops());
      if (is_put(receive.endpoint)) tally(activity.puts_in, weight, bytes);
      if (route.hops() > 0) activity.arriving[index_of(route.back().direction)] += weight;
      activity.last_source = receive.endpoint.peer;
      if (activity.first_source < 0) activity.first_source = receive.endpoint.peer;
    }
    relate(step_.sends(), receive, activity);
    tally_memory(receive, weight, activity);
    activity.longest = std::max(activity.longest, bytes);
  }
}

void StepReader::add_team(const Problem& problem, std::size_t index, StepActivity& team) {
  // The root is often unlike the rest, so it stands only for itself.
  add(problem, problem.root, index, team);
  const int stride = sampling_stride(problem.size());
  for (int i = 1; i < problem.size(); i += stride) {
    const int weight = std::min(stride, problem.size() - i);
    add(problem, (problem.root + i + weight / 2) % problem.size(), index, team, weight);
  }
}

StepActivity StepReader::most_contended(const Problem& problem, std::size_t index) {
  StepActivity worst;
  for (int rank = 0; rank < problem.size(); rank += sampling_stride(problem.size())) {
    StepActivity activity;
    add(problem, rank, index, activity);
    activity.link_sharers = count_link_sharers(problem, activity);
    if (activity.link_sharers > worst.link_sharers) worst = activity;
  }
  return worst;
}

StepActivity StepReader::busiest(const Problem& problem, std::size_t index) {
  const auto transfers = [](const StepActivity& core) {
    return core.sends.count + core.receives.count;
  };
  StepActivity most;
  for (int rank = 0; rank < problem.size(); rank += sampling_stride(problem.size())) {
    StepActivity activity;
    add(problem, rank, index, activity);
    if (transfers(activity) > transfers(most)) most = activity;
  }
  return most;
}

/// True if a core sends its own data in this step, and was idle in the one before.
bool StepReader::starts_early(const Problem& problem, int rank, std::size_t index) {
  const std::span<const Send> sends = read(problem, rank, index).sends();
  if (index == 0 || sends.empty() || sends.front().block.buffer != Buffer::input) return false;
  const Step& before = read(problem, rank, index - 1);
  return before.sends().empty() && before.receives().empty();
}

/// A transfer that uses a link of a row or a column begins or ends in that row or column, so only
/// those cores are sampled.
int StepReader::count_link_sharers(const Problem& problem, const StepActivity& activity,
                                   bool late) {
  const Flow& flow = activity.farthest;
  if (flow.hops <= 1) return 1;
  const Group& group = *problem.group;
  const int width = ranks_per_row(group);
  const auto load_on = [&](const mpb::Segment& segment, int anchor) {
    const bool vertical = is_vertical(segment.direction);
    LinkCounter counter(group.chip->topology, segment);
    const int count = vertical ? ceil_div(group.size, width) : width;
    const int stride = sampling_stride(count);
    for (int i = 0; i < count; i += stride) {
      const int rank = vertical ? (anchor + i * width) % (count * width)
                                : anchor - anchor % width + (anchor + i) % width;
      if (rank >= group.size || (late && i > 0 && starts_early(problem, rank, flow.step))) continue;
      const int weight = i == 0 ? 1 : stride;
      for (const auto& [endpoint, block] : read(problem, rank, flow.step).sends()) {
        counter.add(group.route(rank, endpoint.peer, endpoint.hint).front(), weight, block.bytes);
      }
      for (const Receive& receive : step_.receives()) {
        if (receive.endpoint.peer == Receive::local) continue;
        const mpb::Route route = group.route(receive.endpoint.peer, rank, receive.endpoint.hint);
        // A first segment has been counted at its sender.
        if (route.size() > 1) counter.add(route.back(), weight, receive.into.bytes);
      }
    }
    return counter.most();
  };
  const mpb::Route route = group.route(flow.from, flow.to, flow.hint);
  std::uint64_t bytes = 0;
  for (const mpb::Segment& segment : route) {
    bytes = std::max(bytes, load_on(segment, &segment == route.begin() ? flow.from : flow.to));
  }
  const auto usual = static_cast<std::uint64_t>((activity.sends.bytes + activity.receives.bytes) /
                                                (activity.sends.count + activity.receives.count));
  return usual == 0 ? 1 : std::max(static_cast<int>((bytes + usual / 2) / usual), 1);
}

}  // namespace tilecast::collectives
