#include "collectives/planner/profile.hpp"

#include <algorithm>
#include <utility>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives {
namespace {

/// True if cores share processors, or the links between a workstation's caches.
bool cores_interfere(const mpb::Chip& chip) {
  return chip.crowded() || (!chip.topology.has_links() && chip.topology.columns > 1);
}

}  // namespace

void Profiler::read(const Problem& problem, const Plan& plan, const Algorithm& algorithm,
                    std::size_t longest) {
  Schedule schedule = plan.schedule;
  one_pass_ = problem;
  if (plan.segment_bytes != 0) one_pass_.bytes = plan.segment_bytes;
  profile_.unit = 0;
  if (algorithm.pipelined && longest > 0) {
    profile_.unit = schedule.parameters.chunk = std::min(longest, schedule.parameters.chunk);
    one_pass_.bytes = std::min(one_pass_.bytes, ceil_div(problem.bytes, longest) * profile_.unit);
  }
  // Nothing flows towards rank 0 in a scan, and everything towards the last rank.
  if (is_scan(problem.op)) one_pass_.root = problem.size() - 1;
  reader_.open(schedule);
  profile_.pass_bytes = one_pass_.bytes;
  profile_.steps = reader_.steps(one_pass_);
  profile_.length = 0;

  // Every core plans, so a large team can afford fewer stages.
  const std::size_t most = problem.size() <= 256 ? Profile::most_stages - 2 : 10;
  stride_ = std::max<std::size_t>(ceil_div(profile_.steps, most), 1);
  // The root is on the path: all before its first send leads to it, and all after from it.
  const std::size_t turn = first_send_of_root();
  follow(0, turn, Towards::start);
  std::reverse(stages().begin(), stages().end());
  follow(turn, profile_.steps, Towards::end);

  std::size_t seen = 0;
  for (const Stage& stage : stages()) seen += stage.repeats;
  if (seen > 0) stages().front().repeats += profile_.steps - seen;

  bool first = true;
  for (Stage& stage : stages()) {
    if (stage.receiver.idle()) continue;
    stage.waits = first || (stage.waits && stage.sender.forwards);
    first = false;
  }
  profile_.overlaps = false;
  profile_.rests = algorithm.streams_by_dma;
  if (profile_.unit != 0) read_workers();
}

/// Or as far as it gets, if the root receives for very many steps first.
std::size_t Profiler::first_send_of_root() {
  std::size_t index = 0;
  for (std::size_t tries = 0; tries < Profile::most_stages && index < profile_.steps; ++tries) {
    const Step& step = reader_.read(one_pass_, one_pass_.root, index);
    if (!step.sends().empty()) break;
    index = std::max(step.next(), index + 1);
  }
  return std::min(index, profile_.steps);
}

void Profiler::follow(std::size_t first, std::size_t end, Towards towards) {
  int rank = one_pass_.root;
  std::size_t unseen = 0;
  Stage* last = nullptr;
  for (std::size_t done = 0; done < end - first; done += stride_) {
    Stage& stage = profile_.path[profile_.length];
    stage = {};
    stage.step = towards == Towards::end ? first + done : end - 1 - done;
    unseen += std::min(stride_, end - first - done);
    int root = one_pass_.root;
    if (read_stage(rank, towards, stage) || (rank != root && read_stage(root, towards, stage))) {
      stage.repeats = 0;
      last = &stage;
      ++profile_.length;
    }
    // If the path has skipped ahead of its data, or has taken a short branch, others go on alike.
    if (last != nullptr) last->repeats += std::exchange(unseen, 0);
  }
}

/// Reads what `rank` and one of its peers do, and moves on to the one that the path continues at.
bool Profiler::read_stage(int& rank, Towards towards, Stage& stage) {
  Activity own;
  reader_.add(one_pass_, rank, stage.step, own);
  if (own.idle()) return false;
  if (own.first_target >= 0 && (towards == Towards::end || own.last_source < 0)) {
    stage.sender = own;
    reader_.add(one_pass_, own.first_target, stage.step, stage.receiver);
    if (towards == Towards::end) rank = own.first_target;
  } else if (own.last_source >= 0) {
    stage.receiver = own;
    const int source = towards == Towards::start ? busier_source(stage) : own.last_source;
    reader_.add(one_pass_, source, stage.step, stage.sender);
    if (towards == Towards::start) rank = source;
    // Off the path, a sender's data may have been ready for long.
    if (towards == Towards::end && stage.step > 0) {
      stage.waits = !reader_.read(one_pass_, source, stage.step - 1).receives().empty();
    }
  } else {
    stage.sender = own;
  }
  return true;
}

int Profiler::busier_source(Stage& stage) {
  const Activity& own = stage.receiver;
  if (stage.step == 0 || own.first_source == own.last_source) return own.last_source;
  const auto receives_before = [&](int rank) {
    return reader_.read(one_pass_, rank, stage.step - 1).receives().size();
  };
  const std::size_t first = receives_before(own.first_source);
  const std::size_t last = receives_before(own.last_source);
  stage.staggered = profile_.unit != 0 && first == 0 && last > 0;
  return first > last ? own.first_source : own.last_source;
}

/// The core on the path that has the most transfers in one step, but for two that are known.
int Profiler::busiest_rank(int known, int also_known) const {
  int busiest = known;
  std::int64_t most = 0;
  for (const Stage& stage : profile_.stages()) {
    for (const Activity* activity : {&stage.sender, &stage.receiver}) {
      const std::int64_t count = activity->sends.count + activity->takes.count;
      if (count <= most || activity->rank == known || activity->rank == also_known) continue;
      most = count;
      busiest = activity->rank;
    }
  }
  return busiest;
}

void Profiler::read_workers() {
  const std::size_t passes = profile_.steps + 2;
  many_passes_ = one_pass_;
  if (__builtin_mul_overflow(one_pass_.bytes, passes, &many_passes_.bytes)) return;
  profile_.overlaps = profile_.rests || reader_.steps(many_passes_) <= profile_.steps + passes;
  if (!profile_.overlaps) return;

  const int root = one_pass_.root;
  const int busiest = busiest_rank(root, root);
  // The path may keep to the edge of the chip. The last rank is usually a leaf, and far away.
  const rma::RankGrid& grid = one_pass_.group->grid;
  const int middle = (grid.rows / 2 * grid.columns + grid.columns / 2) * grid.per_tile;
  const std::array ranks = {root, busiest, busiest_rank(root, busiest), middle,
                            one_pass_.size() - 1};
  profile_.team = {};
  profile_.workers = {};
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    reader_.add(many_passes_, ranks[i], profile_.steps, profile_.workers[i]);
  }
}

void Profiler::read_contention() {
  // Where chunks rest, the workers alone are priced.
  if (!profile_.rests) read_path_contention();
  if (profile_.overlaps) read_worker_contention();
}

void Profiler::read_path_contention() {
  const mpb::Chip& chip = *one_pass_.group->chip;
  for (Stage& stage : stages()) {
    if (chip.topology.has_links() && stage.sender.longest > chip.line_bytes) {
      const bool fans_in = stage.receiver.takes.count > stage.sender.sends.count;
      Activity& wider = fans_in ? stage.receiver : stage.sender;
      const bool late = chip.capabilities.posted_writes && stage.sender.forwards;
      wider.link_sharers = reader_.count_link_sharers(one_pass_, wider, late);
    }
    reader_.add(one_pass_, one_pass_.root, stage.step, stage.root);
    if (stage.step > 0) {
      const auto earlier = reader_.read(one_pass_, stage.sender.rank, stage.step - 1).sends();
      stage.same_peers =
          !earlier.empty() && earlier.front().route.peer == stage.sender.first_target;
    }
    if (cores_interfere(chip)) reader_.add_team(one_pass_, stage.step, stage.team);
  }
}

void Profiler::read_worker_contention() {
  const mpb::Chip& chip = *one_pass_.group->chip;
  if (cores_interfere(chip)) reader_.add_team(many_passes_, profile_.steps, profile_.team);
  if (!chip.topology.has_links() || profile_.unit <= chip.line_bytes) return;
  for (Activity& worker : profile_.workers) {
    worker.link_sharers = reader_.count_link_sharers(many_passes_, worker);
  }
  // One crowded link sets the pace of a whole pipeline, however far it is from the path.
  profile_.workers.back() = reader_.most_crowded(many_passes_, profile_.steps);
}

}  // namespace tilecast::collectives
