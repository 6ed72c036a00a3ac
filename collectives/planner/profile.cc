#include "collectives/planner/profile.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives {
namespace {

/// True if cores share processors, or the links between a workstation's caches.
bool cores_interfere(const mpb::Chip& chip) {
  return chip.oversubscribed() || (!chip.topology.has_links() && chip.topology.columns > 1);
}

}  // namespace

void ScheduleProfiler::read(const Problem& problem, const Plan& plan, const Algorithm& algorithm,
                            std::size_t longest) {
  Schedule schedule = plan.schedule;
  profile_.multicasts = schedule.shape(problem).multicasts;
  if (profile_.multicasts) return;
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

  // Every core plans for itself, so in a large team each samples fewer steps. A short schedule is
  // read whole even there, because each of its steps may be twice as long as the one before.
  constexpr std::size_t whole = ScheduleProfile::most_steps - 2;
  const std::size_t most = problem.size() <= 256 || profile_.steps <= whole ? whole : 10;
  stride_ = std::max<std::size_t>(ceil_div(profile_.steps, most), 1);
  // The root is on the path: all before its first send leads to it, and all after from it.
  const std::size_t first_send = first_send_of_root();
  follow(0, first_send, Towards::start);
  std::reverse(path().begin(), path().end());
  follow(first_send, profile_.steps, Towards::end);

  std::size_t seen = 0;
  for (const PathStep& step : path()) seen += step.repeats;
  if (seen > 0) path().front().repeats += profile_.steps - seen;

  bool first = true;
  for (PathStep& step : path()) {
    if (step.receiver.idle()) continue;
    step.waits = first || (step.waits && step.sender.forwards);
    first = false;
  }
  profile_.overlaps = false;
  profile_.buffers_chunks = algorithm.streams_by_dma;
  if (profile_.unit != 0) read_busy_cores();
}

/// The search is bounded: if the root receives for very many steps first, this is where it stopped.
std::size_t ScheduleProfiler::first_send_of_root() {
  std::size_t index = 0;
  for (std::size_t tries = 0; tries < ScheduleProfile::most_steps && index < profile_.steps;
       ++tries) {
    const Step& step = reader_.read(one_pass_, one_pass_.root, index);
    if (!step.sends().empty()) break;
    index = std::max(step.next(), index + 1);
  }
  return std::min(index, profile_.steps);
}

void ScheduleProfiler::follow(std::size_t first, std::size_t end, Towards towards) {
  int rank = one_pass_.root;
  std::size_t unseen = 0;
  PathStep* last = nullptr;
  for (std::size_t done = 0; done < end - first; done += stride_) {
    PathStep& step = profile_.path_steps[profile_.length];
    step = {};
    step.index = towards == Towards::end ? first + done : end - 1 - done;
    unseen += std::min(stride_, end - first - done);
    int root = one_pass_.root;
    if (read_path_step(rank, towards, step) ||
        (rank != root && read_path_step(root, towards, step))) {
      step.repeats = 0;
      last = &step;
      ++profile_.length;
    }
    // Steps in which the path had nothing to do count as repeats of the last that it had.
    if (last != nullptr) last->repeats += std::exchange(unseen, 0);
  }
}

/// Reads what `rank` and one of its peers do, and sets `rank` to the core where the path continues.
bool ScheduleProfiler::read_path_step(int& rank, Towards towards, PathStep& step) {
  StepActivity own;
  reader_.add(one_pass_, rank, step.index, own);
  if (own.idle()) return false;
  if (own.first_target >= 0 && (towards == Towards::end || own.last_source < 0)) {
    step.sender = own;
    reader_.add(one_pass_, own.first_target, step.index, step.receiver);
    if (towards == Towards::end) rank = own.first_target;
  } else if (own.last_source >= 0) {
    step.receiver = own;
    const int source = towards == Towards::start ? busier_source(step) : own.last_source;
    reader_.add(one_pass_, source, step.index, step.sender);
    if (towards == Towards::start) rank = source;
    // Off the path, a sender's data may have been ready for long.
    if (towards == Towards::end && step.index > 0) {
      step.waits = !reader_.read(one_pass_, source, step.index - 1).receives().empty();
    }
  } else {
    step.sender = own;
  }
  return true;
}

int ScheduleProfiler::busier_source(PathStep& step) {
  const StepActivity& own = step.receiver;
  if (step.index == 0 || own.first_source == own.last_source) return own.last_source;
  const auto receives_before = [&](int rank) {
    return reader_.read(one_pass_, rank, step.index - 1).receives().size();
  };
  const std::size_t first = receives_before(own.first_source);
  const std::size_t last = receives_before(own.last_source);
  step.staggered = profile_.unit != 0 && first == 0 && last > 0;
  return first > last ? own.first_source : own.last_source;
}

/// The core on the path that has the most transfers in one step, other than the two given.
int ScheduleProfiler::busiest_rank(int known, int also_known) const {
  int busiest = known;
  std::int64_t most = 0;
  for (const PathStep& step : profile_.path()) {
    for (const StepActivity* activity : {&step.sender, &step.receiver}) {
      const std::int64_t count = activity->sends.count + activity->receives.count;
      if (count <= most || activity->rank == known || activity->rank == also_known) continue;
      most = count;
      busiest = activity->rank;
    }
  }
  return busiest;
}

void ScheduleProfiler::read_busy_cores() {
  const std::size_t passes = profile_.steps + 2;
  many_passes_ = one_pass_;
  if (__builtin_mul_overflow(one_pass_.bytes, passes, &many_passes_.bytes)) return;
  profile_.overlaps =
      profile_.buffers_chunks || reader_.steps(many_passes_) <= profile_.steps + passes;
  if (!profile_.overlaps) return;

  const int root = one_pass_.root;
  const int busiest = busiest_rank(root, root);
  // The path may keep to the edge of the chip. The last rank is usually a leaf, and far away.
  const rma::RankGrid& grid = one_pass_.group->grid;
  const int middle = (grid.rows / 2 * grid.columns + grid.columns / 2) * grid.per_tile;
  const std::array ranks = {root, busiest, busiest_rank(root, busiest), middle,
                            one_pass_.size() - 1};
  profile_.team = {};
  profile_.busy_cores = {};
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    reader_.add(many_passes_, ranks[i], profile_.steps, profile_.busy_cores[i]);
  }
}

void ScheduleProfiler::read_contention() {
  if (profile_.multicasts) return;
  // Where chunks are buffered, no two share a link, and the busiest core sets the pace.
  if (profile_.buffers_chunks) {
    profile_.busy_cores.back() = reader_.busiest(many_passes_, profile_.steps);
    return;
  }
  read_path_contention();
  if (profile_.overlaps) read_pipeline_contention();
}

void ScheduleProfiler::read_path_contention() {
  const mpb::Chip& chip = one_pass_.chip();
  for (PathStep& step : path()) {
    if (chip.topology.has_links() && step.sender.longest > chip.line_bytes) {
      const bool fans_in = step.receiver.receives.count > step.sender.sends.count;
      StepActivity& wider = fans_in ? step.receiver : step.sender;
      const bool late = chip.capabilities.posted_writes && step.sender.forwards;
      wider.link_sharers = reader_.count_link_sharers(one_pass_, wider, late);
    }
    reader_.add(one_pass_, one_pass_.root, step.index, step.root);
    if (step.index > 0) {
      const auto earlier = reader_.read(one_pass_, step.sender.rank, step.index - 1).sends();
      step.same_peers =
          !earlier.empty() && earlier.front().endpoint.peer == step.sender.first_target;
    }
    if (cores_interfere(chip)) reader_.add_team(one_pass_, step.index, step.team);
  }
}

void ScheduleProfiler::read_pipeline_contention() {
  const mpb::Chip& chip = one_pass_.chip();
  if (cores_interfere(chip)) reader_.add_team(many_passes_, profile_.steps, profile_.team);
  if (!chip.topology.has_links() || profile_.unit <= chip.line_bytes) return;
  for (StepActivity& core : profile_.busy_cores) {
    core.link_sharers = reader_.count_link_sharers(many_passes_, core);
  }
  // One contended link sets the pace of a whole pipeline, however far it is from the path.
  profile_.busy_cores.back() = reader_.most_contended(many_passes_, profile_.steps);
}

}  // namespace tilecast::collectives
