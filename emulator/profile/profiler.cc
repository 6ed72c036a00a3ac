// Feeds each core's recorder from the kernel's events. For the critical path, every write carries
// its writer's path, and a processor that was waiting when the write landed takes that path over.
#include "emulator/profile/profiler.hpp"

#include <deque>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "mpb/profile/names.hpp"
#include "mpb/profile/recorder.hpp"

namespace tilecast::emulator {
namespace {

using mpb::profile::Path;
using mpb::profile::Recorder;

class Profiler final : public Observer {
 public:
  explicit Profiler(int cores) : cores_(static_cast<std::size_t>(cores)) {}

  [[nodiscard]] bool needs_returns() const override { return false; }

  void core_ended(ActorTime at) override {
    advance(at);
    last_core_ = at.core;
  }
  void add_results(Statistics& statistics) override {
    std::vector<std::span<const mpb::profile::Tally>> tallies;
    tallies.reserve(cores_.size());
    for (const Core& core : cores_) tallies.push_back(core.recorder.tallies());
    statistics.profile = combine(table_.names(), tallies, core(last_core_).recorder.path().shares);
  }

  void entered(ActorTime at, const mpb::Call& call) override {
    if (at.context == 0) advance(at).enter(names_.site(call));
  }
  void left(ActorTime at) override {
    if (at.context == 0) advance(at).leave();
  }
  void call_resumed(ActorTime at) override { core(at.core).recorder.resume_call(); }
  void region_began(ActorTime at, std::string_view name) override {
    advance(at).begin_region(names_.region(name));
  }
  void region_ended(ActorTime at) override { advance(at).end_region(); }

  /// A task's part of the path belongs to the call that began it.
  void offloaded(ActorTime at, int context) override {
    queues_[{at.core, context}].tasks.push_back(path_until(at));
  }
  void task_began(ActorTime at) override {
    Queue& queue = queues_[{at.core, at.context}];
    Path task = std::move(queue.tasks.front());
    queue.tasks.pop_front();
    if (task.end < at.time) task.follow(path_until(at));  // It has waited for the previous task.
    queue.path = std::move(task);
  }

  void move_began(ActorTime at, Serial move, const MoveInfo& info,
                  std::span<const std::byte> /*source*/) override {
    if (info.then.flag || (info.to_address && !is_exposed(info.to_address))) {
      begin_write(at, move, static_cast<bool>(info.then.flag));
    }
  }
  void flag_write_began(ActorTime at, Serial write, mpb::Signal /*signal*/) override {
    begin_write(at, write, true);
  }
  void data_landing(ActorTime at, Serial move, mpb::Address target,
                    std::span<const std::byte> bytes) override {
    const auto write = in_flight_.find(move);
    core(target.core).data.record(target, bytes.size(), write->second.path, at.time);
    if (!write->second.signals) spare_.push_back(in_flight_.extract(write));
  }
  void flag_landing(ActorTime at, Serial write, mpb::Signal signal) override {
    spare_.push_back(in_flight_.extract(write));
    core(signal.flag.core)
        .flag.record(signal.flag, mpb::flag_bytes, spare_.back().mapped().path, at.time);
  }
  void atomic_applied(ActorTime at, const mpb::Atomic& atomic, std::span<const std::byte> result,
                      Picoseconds /*until*/) override {
    if (result.empty()) return;
    core(atomic.word.core).flag.record(atomic.word, result.size(), path_until(at), at.time);
  }
  void unlocked(ActorTime at, int lock) override { unlocks_[lock] = path_until(at); }

  void wait_began(ActorTime at, std::span<const mpb::Watch> /*watches*/) override {
    idle_at(at, true);
  }
  void flag_read(ActorTime at, mpb::Address flag, std::span<const std::byte> /*line*/,
                 Picoseconds /*until*/) override {
    idle_at(at, false);
    const Core& owner = core(flag.core);
    for (const Landing* landing : {&owner.flag, &owner.data}) {
      if (landing->overlaps(word_of(flag))) follow_if_awaited(at, landing->path);
    }
  }
  void lock_wanted(ActorTime at, int /*lock*/) override { idle_at(at, true); }
  void locked(ActorTime at, int lock) override {
    idle_at(at, false);
    if (const auto unlock = unlocks_.find(lock); unlock != unlocks_.end()) {
      follow_if_awaited(at, unlock->second);
    }
  }

 private:
  /// The latest write of its kind to a core. One is enough: a landing wakes its waiters at once.
  struct Landing {
    mpb::Address first;
    std::size_t bytes = 0;
    Path path;

    void record(mpb::Address target, std::size_t length, const Path& writer, Picoseconds time) {
      first = target;
      bytes = length;
      path = writer;
      path.extend_to(time);
    }
    [[nodiscard]] bool overlaps(mpb::Address word) const {
      return word.space == first.space && word.offset < first.offset + bytes &&
             first.offset < word.offset + mpb::flag_bytes;
    }
  };
  /// A stretch in which a processor has only waited, in one wait or in many polls.
  struct Idleness {
    Picoseconds since = 0;
    Picoseconds work_before = -1;
    bool waits = false;
  };
  struct Core {
    Recorder recorder;
    Idleness idle;
    Landing flag;
    Landing data;
  };
  struct Queue {
    Path path;
    Idleness idle;
    std::deque<Path> tasks;
  };
  struct Write {
    Path path;
    bool signals = false;
  };
  using Writes = std::unordered_map<Serial, Write>;

  Core& core(int number) { return cores_[static_cast<std::size_t>(number)]; }

  Recorder& advance(ActorTime at) {
    Recorder& recorder = core(at.core).recorder;
    recorder.advance(*at.spent, at.time);
    return recorder;
  }
  Path& path_until(ActorTime at) {
    Path& path =
        at.context == 0 ? core(at.core).recorder.path() : queues_[{at.core, at.context}].path;
    path.extend_to(at.time);
    return path;
  }
  Idleness& idleness(ActorTime at) {
    return at.context == 0 ? core(at.core).idle : queues_[{at.core, at.context}].idle;
  }

  void begin_write(ActorTime at, Serial serial, bool signals) {
    Write* write = nullptr;
    if (spare_.empty()) {
      write = &in_flight_[serial];
    } else {
      spare_.back().key() = serial;
      write = &in_flight_.insert(std::move(spare_.back())).position->second;
      spare_.pop_back();
    }
    write->path = path_until(at);
    write->signals = signals;
  }

  /// The processor waits or polls. An engine may work for other queues while one of them `waits`.
  void idle_at(ActorTime at, bool waits) {
    Idleness& idle = idleness(at);
    const Picoseconds work = at.spent->copying + at.spent->computing;
    if (!std::exchange(idle.waits, waits) && work != idle.work_before) idle.since = at.time;
    idle.work_before = work;
  }
  void follow_if_awaited(ActorTime at, const Path& write) {
    Idleness& idle = idleness(at);
    if (write.end <= idle.since) return;
    idle.since = write.end;
    path_until(at).follow(write);
  }

  mpb::profile::NameTable table_;
  mpb::profile::NameCache names_{table_};
  std::vector<Core> cores_;
  std::map<std::pair<int, int>, Queue> queues_;  ///< By core and context.
  std::unordered_map<int, Path> unlocks_;
  Writes in_flight_;
  std::vector<Writes::node_type> spare_;  ///< Reused, to spare each write its allocations.
  int last_core_ = 0;
};

}  // namespace

std::unique_ptr<Observer> make_profiler(int cores) { return std::make_unique<Profiler>(cores); }

}  // namespace tilecast::emulator
