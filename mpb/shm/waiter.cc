#include "mpb/shm/waiter.hpp"

#include <sched.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

#include "base/host/pause.hpp"

namespace tilecast::mpb::shm {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Longer than the copy of one slot, so that a pipeline makes no system call.
constexpr auto spin_limit = 50us;
/// Waking takes some tens of microseconds, which is little beside a wait of this length.
constexpr auto yield_limit = 2ms;
/// With hundreds of cores on a processor, a single yield takes longer than `yield_limit`.
constexpr int least_yields = 8;
constexpr auto announced_spin_limit = 1us;
/// Beyond the scheduler's next tick, so that the kernel need not set a timer for it.
constexpr std::chrono::nanoseconds first_timeout = 5ms;
constexpr std::chrono::nanoseconds shortest_timeout = yield_limit / 4;
constexpr std::chrono::nanoseconds max_timeout = 1s;
constexpr unsigned max_backoff = 256;
/// After a context switch the clock's code is cold, and reading it adds a sixth to a barrier. So
/// while yields are quick, the first yield of a wait is timed only once in so many waits.
constexpr unsigned timing_period = 16;

bool ended_by(const SharedState& shared_state, const CoreState& sleeper, Signal written) {
  const std::size_t count = sleeper.watch_count.load(std::memory_order_relaxed);
  if (count > sleeper.watches.size()) return true;
  return std::any_of(sleeper.watches.begin(), sleeper.watches.begin() + count,
                     [&](const SharedWatch& shared) {
                       const Watch watch = shared.load();
                       // A write to remote memory may cover many words, so look at the word itself.
                       if (written.flag.in_remote_memory() && watch.flag.in_remote_memory()) {
                         return watch.met_by(shared_state.flag(watch.flag).load());
                       }
                       return watch.flag == written.flag && watch.met_by(written.value);
                     });
}

void wake(CoreState& sleeper) {
  if (stage_of(sleeper.futex.load()) == SleepStage::awake) return;
  if (stage_of(sleeper.futex.fetch_and(~stage_mask)) >= SleepStage::sleeping) {
    base::futex_wake(sleeper.futex);
  }
}

/// False if the core has been woken since its futex held `word`.
bool enter_stage(CoreState& state, std::uint32_t& word, SleepStage stage) {
  const std::uint32_t next = (word & ~stage_mask) | static_cast<std::uint32_t>(stage);
  if (!state.futex.compare_exchange_strong(word, next)) return false;
  word = next;
  return true;
}

void store_call(SharedCall& shared, const Call* call) {
  const base::Text description = call != nullptr ? describe(*call) : base::Text();
  const std::string_view text = description.view().substr(0, shared.text.size() - 1);
  for (std::size_t i = 0; i <= text.size(); ++i) {
    shared.text[i].store(i < text.size() ? text[i] : '\0', std::memory_order_relaxed);
  }
  shared.kind.store(call != nullptr ? call->kind : CallKind::access, std::memory_order_relaxed);
  shared.peer.store(call != nullptr ? call->peer : -1, std::memory_order_relaxed);
  shared.sends_to.store(call != nullptr ? call->sends_to : -1, std::memory_order_relaxed);
}

base::Text name_and_line(const Call& call) {
  if (call.where.file == nullptr) return base::Text(call.name);
  const std::string_view path = call.where.file;
  return base::Text(call.name, " (", path.substr(path.rfind('/') + 1), ':', call.where.line, ')');
}

}  // namespace

void wake_matching(const SharedState& shared_state, Signal written) {
  int first_core = 0;
  for (const std::atomic<std::uint64_t>& word : shared_state.sleepers(written.flag)) {
    // Acquire, to see the watches that the core stored before it set its bit.
    for (std::uint64_t bits = word.load(std::memory_order_acquire); bits != 0; bits &= bits - 1) {
      CoreState& sleeper = shared_state.state(first_core + std::countr_zero(bits));
      if (ended_by(shared_state, sleeper, written)) wake(sleeper);
    }
    first_core += 64;
  }
}

base::Text describe(const Call& call) {
  if (call.request == nullptr) return name_and_line(call);
  return base::Text(name_and_line(call).view(), " on ", name_and_line(*call.request).view());
}

Waiter::Waiter(const SharedState& shared_state, int core)
    : shared_state_(shared_state),
      state_(shared_state.state(core)),
      core_(core),
      has_processor_(!shared_state.chip().oversubscribed()),
      // Far more than all the cores of a processor take to poll their flags once.
      slow_yield_(1ms + 20us * (shared_state.chip().cores / shared_state.chip().processors)) {}

Woken Waiter::wait_longer(std::span<const Watch> watches, const Call* call) {
  std::optional<Woken> woken;
  if (has_processor_) {
    woken = spin(watches, spin_limit);
  } else if (backoff_ == 0 && state_.counters.waits % timing_period != 0) {
    yield_once();
    woken = poll_once(shared_state_, watches);
  }
  if (!woken) woken = yield(watches, call != nullptr ? call->bytes : 0);
  while (!woken) woken = sleep(watches, call);
  return *woken;
}

void Waiter::relax() {
  if (has_processor_ && ++idle_polls_ % 1024 != 0) return base::pause_processor();
  yield_once();
}

void Waiter::publish(const Call* call) {
  store_call(state_.call, call);
  state_.log.blocks(call, messages_);
}

void Waiter::yield_once() {
  ++state_.counters.yields;
  sched_yield();
}

std::optional<Woken> Waiter::spin(std::span<const Watch> watches, std::chrono::nanoseconds limit) {
  // Most waits end within the first round, and so never read the clock.
  for (Clock::time_point start;;) {
    for (int poll = 0; poll < 256; ++poll) {
      if (const std::optional<Woken> woken = poll_once(shared_state_, watches)) return woken;
      base::pause_processor();
    }
    const Clock::time_point now = Clock::now();
    if (start == Clock::time_point{}) start = now;
    if (now - start >= limit) return std::nullopt;
  }
}

// A yield is the cheapest switch among cores that all wait briefly. But a process that does not
// yield back keeps the processor for a whole time slice, whereas a sleeper that is woken takes it
// at once. So after slow yields a core goes straight to sleep for a number of waits.
std::optional<Woken> Waiter::yield(std::span<const Watch> watches, std::size_t bytes) {
  if (waits_to_sleep_ > 0) {
    --waits_to_sleep_;
    return std::nullopt;
  }
  // In a long call the job's own cores keep the processor for long: allow each a copy at 2 GB/s.
  const Chip& chip = shared_state_.chip();
  const auto copying = std::chrono::nanoseconds(std::min(bytes, std::size_t{chip.mpb_bytes}) / 2);
  const auto slow = slow_yield_ + copying * (chip.cores / chip.processors);
  const Clock::time_point start = Clock::now();
  Clock::time_point before = start;
  for (int yields = 0; yields < least_yields || before - start < yield_limit; ++yields) {
    yield_once();
    const std::optional<Woken> woken = poll_once(shared_state_, watches);
    const Clock::time_point after = Clock::now();
    if (after - before > slow) {
      waits_to_sleep_ = backoff_;
      backoff_ = std::min(2 * backoff_ + 1, max_backoff);
      return woken;
    }
    if (woken) {
      backoff_ -= (backoff_ + 7) / 8;
      return woken;
    }
    before = after;
  }
  return std::nullopt;
}

std::optional<Woken> Waiter::sleep(std::span<const Watch> watches, const Call* call) {
  const std::size_t word = static_cast<std::size_t>(core_) / 64;
  const std::uint64_t bit = std::uint64_t{1} << core_ % 64;

  for (std::size_t i = 0; i < std::min(watches.size(), state_.watches.size()); ++i) {
    state_.watches[i].store(watches[i]);
  }
  state_.watch_count.store(static_cast<std::uint32_t>(watches.size()), std::memory_order_relaxed);
  const std::uint32_t next_sleep = (state_.futex.load() | stage_mask) + 1;
  const std::uint32_t expected = next_sleep | static_cast<std::uint32_t>(SleepStage::announced);
  state_.futex.store(expected);
  for (const Watch& watch : watches) shared_state_.sleepers(watch.flag)[word].fetch_or(bit);
  shared_state_.sleeper_count().fetch_add(1);

  std::optional<Woken> woken = spin(watches, announced_spin_limit);
  if (!woken) woken = block(watches, call, expected);

  state_.futex.store(next_sleep);
  shared_state_.sleeper_count().fetch_sub(1);
  for (const Watch& watch : watches) shared_state_.sleepers(watch.flag)[word].fetch_and(~bit);
  return woken;
}

std::optional<Woken> Waiter::block(std::span<const Watch> watches, const Call* call,
                                   std::uint32_t word) {
  if (!enter_stage(state_, word, SleepStage::sleeping)) return poll_once(shared_state_, watches);
  ++state_.counters.sleeps;
  // A plain store to a program's word wakes nobody, so look often enough to lose only an eighth.
  const bool looks_often = std::ranges::any_of(watches, [this](const Watch& watch) {
    return watch.flag.in_remote_memory() &&
           watch.flag.offset >= shared_state_.chip().reserved_remote_bytes();
  });
  for (auto limit = looks_often ? shortest_timeout : first_timeout;;
       limit = std::min(looks_often ? limit + limit / 8 : 8 * limit, max_timeout)) {
    base::futex_wait(state_.futex, word, limit);
    // Read the futex word first: whoever changed it had written the flag before.
    const bool changed = state_.futex.load() != word;
    if (const auto woken = poll_once(shared_state_, watches); woken || changed) return woken;
    if (stage_of(word) == SleepStage::sleeping) {
      publish(call);
      if (!enter_stage(state_, word, SleepStage::blocked)) return poll_once(shared_state_, watches);
    }
  }
}

}  // namespace tilecast::mpb::shm
