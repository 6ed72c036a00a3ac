#include "collectives/planner/profile.hpp"

#include <algorithm>

#include "collectives/algorithms/blocks.hpp"
#include "collectives/planner/ways.hpp"

namespace tilecast::collectives {
namespace {

/// The most cores that are asked what they do in one step.
constexpr int most_samples = 16;

/// Odd, so that it does not beat with patterns in powers of two.
int sampling_stride(int count) {
  return count <= most_samples ? 1 : (count / most_samples + 1) | 1;
}

Way way_of(const Group& group, int from, int to, mpb::Link link) {
  return way_between(*group.chip, group.tile(from), group.tile(to), link);
}

void add(Traffic& traffic, std::int64_t weight, std::size_t bytes, int hops = 0) {
  traffic.count += weight;
  traffic.bytes += weight * static_cast<std::int64_t>(bytes);
  traffic.hops += weight * hops;
}

const Receive* last_remote(const Step& step) {
  const Receive* last = nullptr;
  for (const Receive& receive : step.receives()) {
    if (receive.route.peer != Receive::local) last = &receive;
  }
  return last;
}

/// Counts the transfers on the first, middle and last link of a leg.
class LinkCounter {
 public:
  LinkCounter(const Leg& leg, int size)
      : routers_{leg.router(0, size), leg.router(leg.hops / 2, size),
                 leg.router(std::max(leg.hops - 1, 0), size)},
        ascends_(leg.ascends),
        size_(size) {}

  void add(const Leg& other, int weight) {
    for (std::size_t i = 0; i < routers_.size(); ++i) {
      if (other.crosses(routers_[i], ascends_, size_)) counts_[i] += weight;
    }
  }
  [[nodiscard]] int most() const { return *std::max_element(counts_.begin(), counts_.end()); }

 private:
  std::array<int, 3> routers_;
  std::array<int, 3> counts_{};
  bool ascends_;
  int size_;
};

/// The ranks in a full row of tiles, even if the team leaves its last row short.
int ranks_per_row(const Group& group) {
  if (group.grid.rows > 1) return group.grid.columns * group.grid.per_tile;
  int count = 1;
  while (count < group.size && group.tile(count).y == group.tile(0).y) ++count;
  return count;
}

}  // namespace

void Profiler::compute(const Problem& problem, int rank, std::size_t index) {
  step_.begin(index);
  schedule_.step(problem, schedule_.parameters, rank, index, step_);
}

void Profiler::add_step(const Problem& problem, int rank, std::size_t index, Activity& activity,
                        std::int64_t weight) {
  compute(problem, rank, index);
  const auto distance = [&](int from, int to, mpb::Link link) {
    const int hops = way_of(*problem.group, from, to, link).hops();
    if (hops > activity.farthest.hops) activity.farthest = {from, to, hops, link, index};
    return hops;
  };
  int lane = -1;
  for (const Send& send : step_.sends()) {
    add(activity.sends, weight, send.block.bytes, distance(rank, send.route.peer, send.route.link));
    if (send.route.lanes.out != lane) add(activity.offers, weight, send.block.bytes);
    lane = send.route.lanes.out;
    activity.longest = std::max(activity.longest, send.block.bytes);
    const bool source = problem.op == Op::broadcast && rank == problem.root;
    activity.forwards |= !source && send.block.buffer != Buffer::input;
  }
  for (const Receive& receive : step_.receives()) {
    const std::size_t bytes = receive.into.bytes;
    if (receive.route.peer == Receive::local) {
      add(activity.copies, weight, bytes);
    } else {
      add(activity.takes, weight, bytes, distance(receive.route.peer, rank, receive.route.link));
    }
    if (receive.combine != Combine::none) add(activity.folds, weight, bytes);
    if (!receive.transient) add(activity.stores, weight, bytes);
    activity.longest = std::max(activity.longest, bytes);
  }
}

void Profiler::read(const Problem& problem, const Plan& plan, bool pipelined) {
  schedule_ = plan.schedule;
  short_ = problem;
  if (plan.segment_bytes != 0) short_.bytes = plan.segment_bytes;
  profile_.unit = pipelined ? std::min(short_.bytes, schedule_.parameters.chunk) : 0;
  const bool flows = profile_.unit != 0;
  if (flows) short_.bytes = profile_.unit;
  profile_.steps = schedule_.shape(short_, schedule_.parameters).steps;
  profile_.length = 0;

  // Every core plans, so a large team can afford fewer stages.
  const std::size_t stages = problem.size() <= 256 ? Profile::most_stages - 2 : 10;
  stride_ = std::max<std::size_t>(ceil_div(profile_.steps, stages), 1);
  // The root is on the path: all before its first send leads to it, and all after from it.
  const std::size_t turn = first_send_of_root();
  follow(0, turn, Towards::start);
  std::reverse(profile_.path.begin(), profile_.path.begin() + profile_.length);
  follow(turn, profile_.steps, Towards::end);

  bool first = true;
  for (Stage& stage : std::span(profile_.path.data(), profile_.length)) {
    if (stage.receiver.idle()) continue;
    stage.waits = first || stage.sender.forwards;
    first = false;
  }
  if (flows) read_workers();
}

/// Or as far as it gets, if the root receives for very many steps first.
std::size_t Profiler::first_send_of_root() {
  std::size_t index = 0;
  for (std::size_t tries = 0; tries < Profile::most_stages && index < profile_.steps; ++tries) {
    compute(short_, short_.root, index);
    if (!step_.sends().empty()) break;
    index = std::max(step_.next(), index + 1);
  }
  return std::min(index, profile_.steps);
}

void Profiler::follow(std::size_t first, std::size_t end, Towards towards) {
  const std::size_t begun = profile_.length;
  int rank = short_.root;
  for (std::size_t done = 0; done < end - first; done += stride_) {
    Stage& stage = profile_.path[profile_.length];
    stage = {};
    stage.step = towards == Towards::end ? first + done : end - 1 - done;
    stage.repeats = std::min(stride_, end - first - done);
    int root = short_.root;
    if (read_stage(rank, towards, stage) || (rank != root && read_stage(root, towards, stage))) {
      ++profile_.length;
    } else if (profile_.length > begun) {
      // The path has skipped ahead of its data, or has taken a short branch. Others go on alike.
      profile_.path[profile_.length - 1].repeats += stage.repeats;
    }
  }
}

/// Reads what `rank` and one of its peers do, and moves on to the one that the path continues at.
/// Schedules list their deepest subtree first among sends, and last among receives.
bool Profiler::read_stage(int& rank, Towards towards, Stage& stage) {
  Activity own;
  add_step(short_, rank, stage.step, own);
  if (own.idle()) return false;
  const Receive* receive = last_remote(step_);
  if (own.sends.count > 0 && (towards == Towards::end || receive == nullptr)) {
    const int peer = step_.sends().front().route.peer;
    stage.sender = own;
    add_step(short_, peer, stage.step, stage.receiver);
    if (towards == Towards::end) rank = peer;
  } else if (receive != nullptr) {
    const int peer = receive->route.peer;
    stage.receiver = own;
    add_step(short_, peer, stage.step, stage.sender);
    if (towards == Towards::start) rank = peer;
  } else {
    stage.sender = own;
  }
  return true;
}

/// The cores that are likely to be busiest: the root, its farthest peer, that one's, and the last.
void Profiler::read_workers() {
  profile_.window = to_size(std::max(schedule_.parameters.split, 1));
  full_at_ = profile_.steps;
  long_ = short_;
  long_.bytes = profile_.unit * (full_at_ + profile_.window + 1);
  schedule_.parameters.chunk = profile_.unit;
  profile_.team = {};

  int rank = long_.root;
  for (Activity& worker : profile_.workers) {
    if (&worker == &profile_.workers.back()) rank = long_.size() - 1;
    worker = {};
    int next = rank;
    for (std::size_t i = 0; i < profile_.window; ++i) {
      add_step(long_, rank, full_at_ + i, worker);
      const Receive* receive = last_remote(step_);
      if (long_.op == Op::reduce || long_.op == Op::allreduce) {
        if (receive != nullptr && !step_.receives().empty())
          next = step_.receives().front().route.peer;
      } else if (!step_.sends().empty()) {
        next = step_.sends().front().route.peer;
      }
    }
    if (next != Receive::local) rank = next;
  }
}

void Profiler::read_contention() {
  const mpb::Chip& chip = *short_.group->chip;
  const bool has_links = chip.topology != mpb::Topology::shared_memory;
  const bool takes_turns = chip.processors < chip.cores;
  for (Stage& stage : std::span(profile_.path.data(), profile_.length)) {
    if (has_links && stage.sender.longest > chip.line_bytes) {
      const bool fans_in = stage.receiver.takes.count > stage.sender.sends.count;
      Activity& wider = fans_in ? stage.receiver : stage.sender;
      wider.link_sharers = count_link_sharers(short_, wider.farthest);
    }
    if (takes_turns) add_team(short_, stage.step, stage.team);
  }
  if (profile_.unit == 0) return;
  for (Activity& worker : profile_.workers) {
    if (has_links) worker.link_sharers = count_link_sharers(long_, worker.farthest);
  }
  for (std::size_t i = 0; takes_turns && i < profile_.window; ++i) {
    add_team(long_, full_at_ + i, profile_.team);
  }
}

/// Only senders in the flow's first row can use its links there, and only receivers in its last
/// column can use the rest.
int Profiler::count_link_sharers(const Problem& problem, const Flow& flow) {
  if (flow.hops <= 1) return 1;
  const Group& group = *problem.group;
  const Way way = way_of(group, flow.from, flow.to, flow.link);
  const int width = ranks_per_row(group);

  LinkCounter row(way.along_row, group.chip->columns);
  const int row_stride = sampling_stride(width);
  for (int i = 0; i < width && way.along_row.hops > 0; i += row_stride) {
    const int rank = flow.from - flow.from % width + (flow.from + i) % width;
    if (rank >= group.size) continue;
    compute(problem, rank, flow.step);
    for (const Send& send : step_.sends()) {
      row.add(way_of(group, rank, send.route.peer, send.route.link).along_row,
              i == 0 ? 1 : row_stride);
    }
  }

  LinkCounter column(way.along_column, group.chip->rows);
  const int height = ceil_div(group.size, width);
  const int column_stride = sampling_stride(height);
  for (int i = 0; i < height && way.along_column.hops > 0; i += column_stride) {
    const int rank = (flow.to + i * width) % (height * width);
    if (rank >= group.size) continue;
    compute(problem, rank, flow.step);
    for (const Receive& receive : step_.receives()) {
      if (receive.route.peer == Receive::local) continue;
      column.add(way_of(group, receive.route.peer, rank, receive.route.link).along_column,
                 (i == 0 ? 1 : column_stride) * group.grid.per_tile);
    }
  }
  return std::max({1, row.most(), column.most()});
}

void Profiler::add_team(const Problem& problem, std::size_t index, Activity& team) {
  const int stride = sampling_stride(problem.size());
  for (int i = 0; i < problem.size(); i += i == 0 ? 1 : stride) {
    const int weight = i == 0 ? 1 : std::min(stride, problem.size() - i);
    add_step(problem, (problem.root + i) % problem.size(), index, team, weight);
  }
}

}  // namespace tilecast::collectives
