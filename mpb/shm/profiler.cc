#include "mpb/shm/profiler.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>
#include <vector>

namespace tilecast::mpb::shm {
namespace {

using profile::Times;

struct SharedShare {
  Relaxed<Picoseconds> inside;
  Relaxed<Picoseconds> before;
};

struct CoreProfile {
  /// The last core to write each line of this core's MPB, modulo their number, and at the end the
  /// last to write its remote memory.
  alignas(line_pair) std::array<Relaxed<int>, 510> writers;

  // Its path, under a sequence lock: the version is odd while the core replaces the path.
  alignas(line_pair) std::atomic<std::uint64_t> version;
  Relaxed<Picoseconds> end;
  Relaxed<std::size_t> share_count;
  std::array<SharedShare, profile::max_ids> shares;

  std::size_t tally_count;
  std::array<profile::Tally, profile::max_ids> tallies;
};

/// A `CoreProfile` for each core follows it.
struct alignas(line_pair) JobProfile {
  std::atomic<Picoseconds> start;  ///< When the first core joined.
  profile::NameTable names;
};

JobProfile& job_profile(const SharedState& shared_state) {
  return *reinterpret_cast<JobProfile*>(shared_state.profile_memory());
}

CoreProfile& core_profile(const SharedState& shared_state, int core) {
  return reinterpret_cast<CoreProfile*>(&job_profile(shared_state) + 1)[core];
}

Relaxed<int>& writer_of(const SharedState& shared_state, Address target) {
  auto& writers = core_profile(shared_state, target.core).writers;
  return target.in_remote_memory() ? writers.back()
                                   : writers[target.offset / line_bytes % (writers.size() - 1)];
}

/// False if the core was replacing it.
bool read_path(const CoreProfile& core, profile::Path& path) {
  const std::uint64_t version = core.version.load(std::memory_order_acquire);
  path.end = core.end.load();
  path.shares.resize(std::max<std::size_t>(core.share_count.load(), profile::reserved_ids));
  for (std::size_t id = 0; id < path.shares.size(); ++id) {
    path.shares[id] = {core.shares[id].inside.load(), core.shares[id].before.load()};
  }
  std::atomic_thread_fence(std::memory_order_acquire);
  return version % 2 == 0 && version == core.version.load(std::memory_order_relaxed);
}

Picoseconds now(const SharedState& shared_state) { return shared_state.elapsed().count() * 1000; }

}  // namespace

std::size_t profile_bytes(int cores) {
  return sizeof(JobProfile) + static_cast<std::size_t>(cores) * sizeof(CoreProfile);
}

profile::Profile read_profile(const SharedState& shared_state) {
  std::vector<std::span<const profile::Tally>> tallies;
  profile::Path longest;
  for (int core = 0; core < shared_state.chip().cores; ++core) {
    const CoreProfile& published = core_profile(shared_state, core);
    tallies.push_back(std::span(published.tallies).first(published.tally_count));
    profile::Path path;
    if (read_path(published, path) && path.end > longest.end) longest = std::move(path);
  }
  return combine(job_profile(shared_state).names.names(), tallies, longest.shares);
}

Profiler::Profiler(const SharedState& shared_state, int core)
    : shared_state_(shared_state),
      core_(core),
      names_(job_profile(shared_state).names),
      charged_until_(now(shared_state)) {
  // All paths begin together, so a core that starts late has that delay on its path.
  Picoseconds start = 0;
  const bool first = job_profile(shared_state).start.compare_exchange_strong(start, charged_until_);
  recorder_.path().end = first ? charged_until_ : start;
}

void Profiler::charge(Activity activity) {
  const Picoseconds time = now(shared_state_);
  spent_.*activity += time - std::exchange(charged_until_, time);
  bytes_moved_ = shared_state_.state(core_).counters.bytes_moved;
  recorder_.advance(spent_, time);
}

void Profiler::charge_work() { charge(recorder_.in_call() ? &Times::copying : &Times::computing); }

void Profiler::enter(const Call& call) {
  charge_work();
  recorder_.enter(names_.site(call));
}

void Profiler::leave() {
  charge_work();
  recorder_.leave();
}

void Profiler::begin_region(std::string_view name) {
  charge_work();
  recorder_.begin_region(names_.region(name));
}

void Profiler::end_region() {
  charge_work();
  recorder_.end_region();
}

void Profiler::will_write(Address target) {
  charge_work();
  publish_path();
  // The write's own release makes this visible to whoever sees the write.
  writer_of(shared_state_, target).store(core_);
}

void Profiler::publish_path() {
  const profile::Path& path = recorder_.path();
  CoreProfile& published = core_profile(shared_state_, core_);
  const std::uint64_t version = published.version.load(std::memory_order_relaxed);
  published.version.store(version + 1, std::memory_order_relaxed);
  std::atomic_thread_fence(std::memory_order_release);
  published.end.store(path.end);
  published.share_count.store(path.shares.size());
  for (std::size_t id = 0; id < path.shares.size(); ++id) {
    published.shares[id].inside.store(path.shares[id].inside);
    published.shares[id].before.store(path.shares[id].before);
  }
  published.version.store(version + 2, std::memory_order_release);
}

Woken Profiler::wait(Waiter& waiter, std::span<const Watch> watches, const Call* call) {
  if (const std::optional<Woken> woken = poll_once(shared_state_, watches)) return *woken;
  charge_work();
  const Woken woken = waiter.wait(watches, call);
  follow_writer_of(watches[woken.index].flag);
  charge(&Times::waiting);
  return woken;
}

void Profiler::follow_writer_of(Address flag) {
  // The writer may be descheduled in the middle of a later publication, so the tries are limited.
  constexpr int tries = 64;
  const CoreProfile& writer = core_profile(shared_state_, writer_of(shared_state_, flag).load());
  for (int tried = 0; tried < tries; ++tried) {
    if (!read_path(writer, copied_)) continue;
    if (copied_.end > recorder_.path().end) recorder_.path().follow(copied_);
    return;
  }
}

void Profiler::relax(Waiter& waiter) {
  // A poll that has moved nothing is part of the wait.
  const bool moved = bytes_moved_ != shared_state_.state(core_).counters.bytes_moved;
  if (moved || !recorder_.in_call()) charge_work();
  waiter.relax();
  charge(&Times::waiting);
}

void Profiler::flush() {
  charge_work();
  publish_path();
  CoreProfile& published = core_profile(shared_state_, core_);
  std::ranges::copy(recorder_.tallies(), published.tallies.begin());
  published.tally_count = recorder_.tallies().size();
}

}  // namespace tilecast::mpb::shm
