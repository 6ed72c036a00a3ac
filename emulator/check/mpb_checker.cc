// Finds races and other faults in accesses to the MPBs and to remote memory. It turns the kernel's
// events into accesses, which shadow_mpbs.hpp and shadow_remote_memory.hpp check, and into the
// happens-before order of ordering.hpp.
#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>

#include "emulator/check/checker.hpp"
#include "emulator/check/lock_holders.hpp"
#include "emulator/check/ordering.hpp"
#include "emulator/check/relaxed_accesses.hpp"
#include "emulator/check/shadow_mpbs.hpp"
#include "emulator/check/shadow_remote_memory.hpp"

namespace tilecast::emulator::check {
namespace {

using Kind = Access::Kind;

/// The calls whose accesses are checked by special rules.
enum class Role : std::uint8_t {
  other,
  transfer,   ///< It touches only lines that the program names.
  signal,     ///< It reads a counter, and writes it plus one.
  rcce,       ///< A transfer of one byte is how RCCE programs write and poll flags of their own.
  rcce_flag,  ///< Its moves from and to registers are a flag's byte, or the tag of a tagged flag.
};

Role role_of(const mpb::Call& call) {
  const std::string_view name = call.name;
  if (call.kind != mpb::CallKind::access) return Role::other;
  if (name == "put" || name == "get" || name == "multicast") return Role::transfer;
  if (name == "RCCE_put" || name == "RCCE_get") return Role::rcce;
  if (name.starts_with("RCCE_") || name.starts_with("iRCCE_")) return Role::rcce_flag;
  return name == "signal" ? Role::signal : Role::other;
}

/// A `Buffer` gives a pointer only on request. RCCE's allocations are pointers from the start.
bool returns_pointer(const CallSite& allocation) {
  return std::string_view(allocation.name) != "allocate";
}

/// True for a call that waits for a lock. While requests are pending it polls, and the kernel sees
/// only attempts.
bool waits_for_lock(const mpb::Call& call) {
  const std::string_view name = call.name;
  return call.peer >= 0 && (name == "lock" || name == "RCCE_acquire_lock");
}

class MpbChecker final : public Checker {
 public:
  explicit MpbChecker(const Floorplan& floorplan)
      : Checker(floorplan),
        line_(static_cast<std::uint32_t>(floorplan.description().line)),
        reserved_remote_bytes_(floorplan.chip().reserved_remote_bytes()),
        cores_(floorplan.tiles().size()),
        running_(cores_.size()),
        ordering_(cores_.size()),
        locks_(cores_.size()) {}

  void job_began(MpbContents& contents) override {
    mpbs_.emplace(contents, cores_.size(), line_);
    remote_.emplace(contents, cores_.size(), reserved_remote_bytes_);
    relaxed_.emplace(ordering_, *remote_, cores_.size());
  }
  void failing(ActorTime /*at*/, std::string_view /*message*/) override { report_unwritten(); }
  void core_ended(ActorTime at) override {
    locks_.end(at.core);
    if (--running_ == 0) report_unwritten();
  }

  void noted(ActorTime at, const mpb::Event& event, std::uint64_t digest) override {
    if (at.context == 0) relaxed_->noted(site_of(at.core), event, digest);
    const Range lines = Range::at(event.lines, event.bytes);
    if (event.kind == mpb::Event::Kind::released) remote_->release(lines);
    if (event.lines.in_remote_memory()) {
      if (event.kind == mpb::Event::Kind::allocated) remote_->allocate(lines, site_of(at.core));
      return;
    }
    Allocations& allocations = mpbs_->allocations(at.core);
    if (event.kind == mpb::Event::Kind::allocated) {
      allocations.allocate(lines, site_of(at.core));
      if (returns_pointer(site_of(at.core))) allocations.mark_written(lines);
    } else if (event.kind == mpb::Event::Kind::exposed) {
      allocations.mark_written(lines);
    } else if (event.kind == mpb::Event::Kind::released) {
      allocations.release(lines);
    }
  }

  void ran_with_pointers(ActorTime at) override {
    mpbs_->allocations(at.core).find_stores([&](const Range& range, std::vector<bool> changed) {
      const auto store = make(at, Kind::store, range);
      store->changed = std::move(changed);
      mpbs_->require_allocated(*store);
      mpbs_->write(store, ordering_.clock(at.core));
    });
    bool has_stored = false;
    remote_->find_stores(at.core, [&](const Range& range, std::vector<bool> changed) {
      const auto store = make(at, Kind::store, range);
      store->changed = std::move(changed);
      store->published = ordering_.clock(at.core);  // For a core that polls these bytes.
      remote_->access(store, ordering_.clock(at.core));
      has_stored = true;
    });
    if (has_stored) static_cast<void>(ordering_.publish(at.core));
  }

  void list_forbidden(ActorTime at, ForbiddenRanges* ranges) override {
    relaxed_->list_forbidden(at.core, *ranges);
  }

  void atomic_applied(ActorTime at, const mpb::Atomic& atomic, std::span<const std::byte> result,
                      Picoseconds /*until*/) override {
    if (atomic.word.in_mpb() && !mpbs_->belongs_to_program(Range::at(atomic.word, 1))) {
      ordering_.add(at.core, atomic.word);
      return data_landing(at, 0, atomic.word, result);
    }
    relaxed_->atomic(site_of(at), Range::at(atomic.word, atomic.bytes), !result.empty());
    if (!result.empty()) data_landing(at, 0, atomic.word, result);
  }

  void move_began(ActorTime at, Serial move, const MoveInfo& info,
                  std::span<const std::byte> source) override {
    if (const mpb::Address far = info.to_address ? info.to_address : info.from_address;
        is_relaxed(at, far)) {
      return relaxed_->moved(site_of(at), Range::at(far, info.bytes),
                             static_cast<bool>(info.to_address));
    }
    const Role role = processor(at).role;
    if (role == Role::rcce && info.bytes == 1) return move_byte(at, move, info);
    if (role == Role::rcce_flag && info.registers != mpb::Registers::none &&
        mpbs_->belongs_to_program(
            Range::at(info.to_address ? info.to_address : info.from_address, 1))) {
      // A tag belongs to its flag, and may be polled with it.
      if (info.bytes == 1) write_flag_byte(at, move, info.to_address, source.front());
      return;
    }
    StartedMove started{.serial = move};
    // The library reads its own words of remote memory into registers to poll them.
    const bool polls = info.from_address.in_remote_memory() &&
                       info.from_address.offset < reserved_remote_bytes_ &&
                       info.registers == mpb::Registers::target;
    if (info.from_address && !polls)
      started.read = make(at, Kind::read, Range::at(info.from_address, info.bytes));
    // The buffer checker guards the private buffers that a zero-copy transfer writes.
    if (info.to_address && !is_exposed(info.to_address)) {
      started.write = make(at, Kind::write, Range::at(info.to_address, info.bytes));
    }
    // A started move is ordered by its own signal, or else only once its core has awaited it. A
    // word of remote memory is its own signal.
    const bool is_word = info.to_address.in_remote_memory() && info.bytes <= mpb::flag_bytes;
    const bool unordered = info.started && !info.then.flag && !is_word;
    for (Access* access : started.accesses()) {
      if (access == nullptr) continue;
      if (role == Role::transfer && access->range.space == mpb::Space::mpb) {
        mpbs_->require_allocated(*access);
      }
      if (unordered) access->epoch = Access::in_flight;
    }

    if (info.to_address.in_mpb()) mpbs_->require_uncached(*started.write, processor(at).cache);
    if (started.read) read(at, started.read);
    if (started.write) write(at, started.write);
    if (info.then.flag) flag_write_began(at, move, info.then);
    if (unordered) processor(at).started.push_back(std::move(started));
  }

  void move_returned(ActorTime at, Serial move) override {
    std::deque<StartedMove>& started = processor(at).started;
    if (started.empty() || started.front().serial != move) return;
    for (Access* access : started.front().accesses()) {
      if (access != nullptr) access->epoch = epoch(at);
    }
    started.pop_front();
  }

  void data_landing(ActorTime /*at*/, Serial move, mpb::Address target,
                    std::span<const std::byte> bytes) override {
    if (target.in_remote_memory()) return remote_->record_write(target, bytes);
    mpbs_->allocations(target.core).record_write(target, bytes);
    if (bytes.size() == 1) ordering_.land(move, target);
  }

  void invalidated(ActorTime at) override { processor(at).cache.invalidate(); }
  void drained(ActorTime at) override { processor(at).combining.drain(epoch(at)); }

  void flag_write_began(ActorTime at, Serial write, mpb::Signal signal) override {
    if (signal.flag.in_remote_memory()) {
      return this->write(at, make(at, Kind::write, Range::at(signal.flag, mpb::flag_bytes)));
    }
    ContextState& self = processor(at);
    const Range line = Range::at(signal.flag, line_);
    Kind kind = mpbs_->belongs_to_program(line) ? Kind::own_flag : Kind::shared_flag;
    if (signal.flag == self.counter) kind = Kind::signal;
    const auto access = make(at, kind, line);
    access->value = signal.value;
    mpbs_->write(access, ordering_.clock(at.core));
    self.cache.drop(line);
    self.combining.drain(epoch(at));
    ordering_.begin_write(at.core, write, signal.flag, kind == Kind::signal);
  }

  void flag_landing(ActorTime /*at*/, Serial write, mpb::Signal signal) override {
    const auto value = std::as_bytes(std::span(&signal.value, 1));
    if (signal.flag.in_remote_memory()) return remote_->record_write(signal.flag, value);
    mpbs_->allocations(signal.flag.core).record_write(signal.flag, value);
    ordering_.land(write, signal.flag);
  }

  void flag_read(ActorTime at, mpb::Address flag, std::span<const std::byte> /*line*/,
                 Picoseconds /*until*/) override {
    if (is_relaxed(at, flag)) return;
    if (flag.in_remote_memory()) {
      // A wait on a word is ordered after the writes that it sees, and races with none.
      const Range word = Range::at(flag, mpb::flag_bytes);
      return remote_->history(word).for_each_writer(
          word, [&](const Access& write) { ordering_.merge(at.core, write.published); });
    }
    ContextState& self = processor(at);
    const Range line = Range::at(flag, 1).whole_lines(line_);
    self.cache.drop(line);
    self.cache.load({line, site_of(at), accesses_});
    if (self.role == Role::signal && !self.counter) self.counter = flag;
    // The read inside `signal` orders nothing. Otherwise two racing writers of a counter would
    // appear ordered.
    if (flag == self.counter) return;
    if (ordering_.read(at.core, flag, !self.has_consumed)) self.has_consumed = true;
  }

  void locked(ActorTime at, int lock) override {
    locks_.lock(site_of(at.core), lock);
    if (!relaxed_->in_atomic(at.core)) ordering_.lock(at.core, lock);
  }
  void unlocked(ActorTime at, int lock) override {
    locks_.unlock(site_of(at.core), lock);
    if (!relaxed_->in_atomic(at.core)) ordering_.unlock(at.core, lock);
  }

  void offloaded(ActorTime at, int context) override {
    processor({at.core, context}).tasks.push_back(Checker::site_of(at.core));
  }
  void task_ended(ActorTime at) override { processor(at).tasks.pop_front(); }

 private:
  /// A read of unwritten lines is reported 10 ms of virtual time later, in case a write races with
  /// it.
  static constexpr Picoseconds report_delay = 10'000'000'000;

  struct StartedMove {
    Serial serial = 0;
    std::shared_ptr<Access> read = {};
    std::shared_ptr<Access> write = {};

    [[nodiscard]] std::array<Access*, 2> accesses() const { return {read.get(), write.get()}; }
  };

  struct ContextState {
    LineCache cache;
    WriteCombineBuffer combining;
    std::deque<StartedMove> started;  ///< Oldest first, which is how they are awaited.
    std::deque<CallSite> tasks;       ///< On an offload engine: the calls that it is to carry out.

    // The state of the current call.
    Role role = Role::other;
    mpb::Address counter;
    bool has_consumed = false;
  };

  using Checker::site_of;

  void call_began(ActorTime at, const mpb::Call& call) override {
    if (at.time - unwritten_at_ > report_delay) report_unwritten();
    if (waits_for_lock(call)) locks_.wait(site_of(at.core), call.peer);
    relaxed_->call_began(at.core);
    ContextState& self = processor(at);
    self.role = role_of(call);
    self.counter = {};
    self.has_consumed = false;
  }

  /// Pending messages and collectives may advance during such a call, in the library's own memory.
  bool is_relaxed(ActorTime at, mpb::Address address) {
    if (at.context != 0 || !address || !relaxed_->governs(at.core)) return false;
    if (address.in_mpb()) return mpbs_->belongs_to_program(Range::at(address, 1));
    return address.offset >= reserved_remote_bytes_ && !is_exposed(address) &&
           !remote_->belongs_to_stream(Range::at(address, 1));
  }

  ContextState& processor(ActorTime at) {
    auto& contexts = cores_[index(at.core)];
    while (contexts.size() <= index(at.context))
      contexts.push_back(std::make_unique<ContextState>());
    return *contexts[index(at.context)];
  }

  [[nodiscard]] Epoch epoch(ActorTime at) const { return ordering_.clock(at.core).epoch(); }

  const CallSite& site_of(ActorTime at) {
    return at.context == 0 ? site_of(at.core) : processor(at).tasks.front();
  }

  std::shared_ptr<Access> make(ActorTime at, Kind kind, const Range& range) {
    return std::make_shared<Access>(Access{kind, site_of(at), range, epoch(at), ++accesses_});
  }

  void write(ActorTime at, const std::shared_ptr<Access>& access) {
    if (access->range.space == mpb::Space::remote) {
      remote_->access(access, ordering_.clock(at.core));
      access->published = ordering_.publish(at.core);
      return;
    }
    mpbs_->write(access, ordering_.clock(at.core));
    processor(at).combining.write(access, line_, epoch(at));
  }

  void read(ActorTime at, const std::shared_ptr<Access>& access) {
    if (access->range.space == mpb::Space::remote) {
      return remote_->access(access, ordering_.clock(at.core));
    }
    LineCache& cache = processor(at).cache;
    mpbs_->read(access, ordering_.clock(at.core), cache);
    cache.load({access->range.whole_lines(line_), access->site, accesses_});
    // Most reads of unwritten lines race with a later write. That report also names the writer, so
    // defer this one.
    if (!unwritten_.empty()) return;
    unwritten_ = mpbs_->unwritten(*access);
    unwritten_at_ = at.time;
  }

  void report_unwritten() const {
    if (!unwritten_.empty()) report(unwritten_);
  }

  void write_flag_byte(ActorTime at, Serial move, mpb::Address byte, std::byte value) {
    const auto access = make(at, Kind::own_flag, Range::at(byte, 1));
    access->value = std::to_integer<mpb::FlagValue>(value);
    mpbs_->write(access, ordering_.clock(at.core));
    ordering_.begin_write(at.core, move, byte, false);
  }

  void move_byte(ActorTime at, Serial move, const MoveInfo& info) {
    if (info.from_address) ordering_.read(at.core, info.from_address, false);
    if (!info.to_address) return;
    mpbs_->write(make(at, Kind::shared_flag, Range::at(info.to_address, 1)),
                 ordering_.clock(at.core));
    ordering_.begin_write(at.core, move, info.to_address, false);
  }

  std::uint32_t line_;
  std::size_t reserved_remote_bytes_;
  std::vector<std::vector<std::unique_ptr<ContextState>>> cores_;  ///< By core, then by context.
  std::size_t running_;
  Ordering ordering_;
  LockHolders locks_;
  std::optional<ShadowMpbs> mpbs_;
  std::optional<ShadowRemoteMemory> remote_;
  std::optional<RelaxedAccesses> relaxed_;
  std::uint64_t accesses_ = 0;
  std::string unwritten_;
  Picoseconds unwritten_at_ = 0;
};

}  // namespace

std::unique_ptr<Observer> make_mpb_checker(const Floorplan& floorplan) {
  return std::make_unique<MpbChecker>(floorplan);
}

}  // namespace tilecast::emulator::check
