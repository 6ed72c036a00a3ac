// The port for a cache-coherent host. An MPB is a piece of shared memory, a move is a copy, and a
// flag is a word that is written with release and read with acquire. Cores are processes or
// threads.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/memory/memcheck.hpp"
#include "mpb/port/direct_move.hpp"
#include "mpb/port/port.hpp"
#include "mpb/shm/adaptive_copier.hpp"
#include "mpb/shm/shared_state.hpp"
#include "mpb/shm/waiter.hpp"

namespace tilecast::mpb::shm {

class Port {
 public:
  static constexpr Capabilities capabilities = shm::capabilities;

  /// Ends the job with a message that names the core. It must not return.
  using Failure = void (*)(const std::string& message);

  /// Each core of a job can be joined once.
  Port(const SharedState& shared_state, int core, Failure failure);
  Port(const Port&) = delete;
  Port& operator=(const Port&) = delete;
  ~Port();

  [[nodiscard]] int core() const { return core_; }
  [[nodiscard]] const Chip& chip() const { return shared_state_.chip(); }
  [[nodiscard]] std::byte* own_mpb() const { return shared_state_.at({core_, 0}); }
  [[nodiscard]] std::byte* shared_memory(std::size_t bytes) const {
    return shared_state_.segment().extension(bytes);
  }

  [[nodiscard]] std::byte* own_remote_memory() const {
    return shared_state_.at({core_, 0, Space::remote});
  }
  [[nodiscard]] base::Text commit(std::size_t offset, std::size_t bytes);
  void decommit(std::size_t offset, std::size_t bytes);
  [[nodiscard]] base::Text populate(Address first, std::size_t bytes);
  std::uint64_t atomic(const Atomic& atomic);
  [[nodiscard]] std::byte* pointer_to(Address address) const { return shared_state_.at(address); }
  [[nodiscard]] Address expose(const std::byte* buffer) const {
    buffer = shared_state_.remote_memory().without_alias(static_cast<std::size_t>(core_), buffer);
    if (!shared_state_.remote_memory().contains(buffer)) return {};
    return {core_, static_cast<std::size_t>(buffer - own_remote_memory()), Space::remote};
  }

  void move(const Move& move) {
    counters_.bytes_moved += move.bytes;
    if (move.to_address) polls_.acted();
    if (move.from_address.in_remote_memory() || move.to_address.in_remote_memory()) {
      return move_remote(move);
    }
    const std::byte* from =
        move.from_address ? shared_state_.at(move.from_address) : move.from_private;
    std::byte* to_address = move.to_address ? shared_state_.at(move.to_address) : nullptr;
    if (travels_with_flag(move)) {
      copy_words(to_address, from, move.bytes);
    } else if (to_address != nullptr && move.bytes >= AdaptiveCopier::least_bytes) {
      move_long(move, from, to_address);
    } else {
      move_bytes(move, from, to_address);
    }
    if (move.then.flag) write_flag(move.then);
    if (under_valgrind_ && to_address != nullptr) [[unlikely]] {
      mark_initialised(to_address, move.bytes);
    }
  }
  void put(Address target, const std::byte* source, std::size_t bytes);
  void expect_write(Address first, std::size_t bytes) {
    if (chip().oversubscribed()) return;
    waiter_.expect_reply();
    for (std::size_t done = 0; done < bytes; done += line_bytes) {
#ifdef __x86_64__
      // The builtin would fetch for reading, unless the whole program were built for this.
      asm("prefetchw %0" : : "m"(*shared_state_.at(first + done)));
#else
      __builtin_prefetch(shared_state_.at(first + done), /*for writing*/ 1);
#endif
    }
  }
  void start(const Move& started) { move(started); }
  void await_all_but(std::size_t /*count*/) {}
  void invalidate() {}
  void drain() {}

  void write_flag(Signal signal) {
    polls_.acted();
    shared_state_.flag(signal.flag).store(signal.value, std::memory_order_release);
    wake_sleepers(shared_state_, signal);
  }
  void write_flag_byte(Address byte, std::byte value) {
    polls_.acted();
    std::atomic_ref(*shared_state_.at(byte)).store(value, std::memory_order_release);
    // Only watches of this very byte can match, so its neighbours need not be read.
    wake_sleepers(shared_state_, {byte, std::to_integer<FlagValue>(value) << shift_of(byte)});
  }
  [[nodiscard]] FlagValue read_flag(Address flag) const {
    return shared_state_.flag(flag).load(std::memory_order_acquire);
  }
  Woken wait_any(std::span<const Watch> watches) { return waiter_.wait(watches, call_); }
  void relax() {
    if (polls_.polled()) waiter_.publish(call_);
    waiter_.relax();
  }

  [[nodiscard]] bool try_lock(int core);
  void lock(int core);
  void unlock(int core);

  [[nodiscard]] Picoseconds now() const;
  void compute(std::uint64_t /*cycles*/) {}

  [[noreturn]] void fail(std::string_view message) const;
  /// Messages name the outermost call, which is the program's own.
  void enter(const Call& call) {
    if (depth_ == 0) {
      polls_.call_begins();
      call_ = &call;
    }
    ++depth_;
    log_.entered(call);
  }
  void leave() {
    if (--depth_ != 0) return;
    call_ = nullptr;
    polls_.call_returns();
  }
  void note(const Event& event) {
    if (event.kind == Event::Kind::finished) polls_.acted();
  }
  void joined(std::uint64_t team) { log_.use_team(team); }
  void find_messages_in(const UnmatchedMessages& source) { waiter_.find_messages_in(source); }

 private:
  static bool travels_with_flag(const Move& move) {
    return move.then.flag && move.to_address == move.then.flag + flag_bytes &&
           move.to_private == nullptr && move.fold.combiner == nullptr;
  }

  /// Copies without a call, so that the flag's store follows at once. In a gap, a core that polls
  /// the line would pull it away, and the line would travel twice.
  static void copy_words(std::byte* to, const std::byte* from, std::size_t bytes) {
    std::size_t done = 0;
#pragma GCC unroll 7
    for (; done + flag_bytes <= bytes; done += flag_bytes) {
      __builtin_memcpy(to + done, from + done, flag_bytes);
      std::atomic_signal_fence(std::memory_order_seq_cst);  // Or the loop becomes a call again.
    }
    for (; done < bytes; ++done) {
      to[done] = from[done];
      std::atomic_signal_fence(std::memory_order_seq_cst);
    }
  }

  [[gnu::cold, gnu::noinline]] static void mark_initialised(std::byte* first, std::size_t bytes) {
    base::mark_initialised(first, bytes);
  }

  /// By value, so that a caller's move can stay in registers.
  void move_remote(Move move);
  void move_long(Move move, const std::byte* from, std::byte* to_address);

  const SharedState& shared_state_;
  Counters& counters_;
  CallLog& log_;
  bool under_valgrind_ = base::under_valgrind();
  int core_;
  int depth_ = 0;
  const Call* call_ = nullptr;
  PollTracker polls_;
  Waiter waiter_;
  AdaptiveCopier copier_;
  Failure failure_;
};

static_assert(mpb::Port<Port>);

}  // namespace tilecast::mpb::shm
