#include "mpb/shm/port.hpp"

#include <cstdint>
#include <cstdlib>
#include <stdexcept>

namespace tilecast::mpb::shm {

Port::Port(const SharedState& shared_state, int core, Failure failure)
    : shared_state_(shared_state),
      counters_(shared_state.state(core).counters),
      log_(shared_state.state(core).log),
      core_(core),
      polls_(shared_state.state(core).polls),
      waiter_(shared_state, core),
      failure_(failure) {
  // The flags have advanced since then, so a second program would find the others out of step.
  if (shared_state_.state(core_).status.exchange(Status::joined) != Status::expected) {
    fail("an earlier program has been this core already");
  }
  if (shared_state.profile_memory() != nullptr) {
    profiler_ = std::make_unique<Profiler>(shared_state, core);
  }
}

Port::~Port() {
  flush_profile();
  CoreState& state = shared_state_.state(core_);
  state.left_at = shared_state_.elapsed().count();
  state.status = Status::left;
}

base::Text Port::commit(std::size_t offset, std::size_t bytes) {
  try {
    shared_state_.remote_memory().commit(static_cast<std::size_t>(core_), offset, bytes);
  } catch (const std::runtime_error& error) {
    return base::Text(error.what());
  }
  return base::Text();
}

base::Text Port::populate(Address first, std::size_t bytes) {
  try {
    shared_state_.remote_memory().populate(static_cast<std::size_t>(first.core), first.offset,
                                           bytes);
  } catch (const std::runtime_error& error) {
    return base::Text(error.what());
  }
  return base::Text();
}

void Port::decommit(std::size_t offset, std::size_t bytes) {
  shared_state_.remote_memory().decommit(static_cast<std::size_t>(core_), offset, bytes);
}

std::uint64_t Port::atomic(const Atomic& atomic) {
  counters_.bytes_moved += atomic.bytes;
  counters_.remote_bytes += atomic.bytes;
  std::byte* const word = shared_state_.at(atomic.word);
  if (under_valgrind_) mark_initialised(word, atomic.bytes);
  will_write(atomic.word);
  const std::uint64_t old = apply_at(word, atomic);
  if (atomic.result(old) != old) polls_.acted();
  wake_sleepers(shared_state_, {atomic.word});
  return old;
}

void Port::move_remote(Move move) {
  counters_.remote_bytes += move.bytes;
  const std::byte* from =
      move.from_address ? shared_state_.at(move.from_address) : move.from_private;
  std::byte* to = move.to_address ? shared_state_.at(move.to_address) : nullptr;
  if (under_valgrind_ && move.from_address)
    mark_initialised(shared_state_.at(move.from_address), move.bytes);
  if (move.to_address.in_remote_memory()) will_write(move.to_address);
  // A core that sees any of these bytes also sees this core's earlier moves.
  std::atomic_thread_fence(std::memory_order_acq_rel);
  if (!move_word(move, from, to)) move_bytes(move, from, to);
  if (under_valgrind_ && to != nullptr) mark_initialised(to, move.bytes);
  if (move.to_address.in_remote_memory()) wake_sleepers(shared_state_, {move.to_address});
  if (move.then.flag) write_flag(move.then);
}

[[gnu::flatten]] void Port::put(Address target, const std::byte* source, std::size_t bytes) {
  move({.from_private = source, .to_address = target, .bytes = bytes});
}

void Port::move_long(Move move, const std::byte* from, std::byte* to_address) {
  // Cores that share a processor read each other's writes from its cache, so use ordinary stores.
  if (chip().oversubscribed() || (move.to_private == nullptr && move.fold.combiner != nullptr)) {
    return move_bytes(move, from, to_address);
  }
  if (move.to_private != nullptr) move_bytes(move, from, nullptr);
  copier_.copy(to_address, move.to_private != nullptr ? move.to_private : from, move.bytes);
}

bool Port::try_lock(int core) {
  FlagValue free = 0;
  return shared_state_.flag(shared_state_.lock(core))
      .compare_exchange_strong(free, static_cast<FlagValue>(core_) + 1, std::memory_order_acquire);
}

void Port::lock(int core) {
  const Watch released = {shared_state_.lock(core), 0, Until::equal};
  while (!try_lock(core)) wait_any({&released, 1});
}

// A poll may take a lock and release it, so this alone does not end a streak of polls.
void Port::unlock(int core) {
  const Signal released = {shared_state_.lock(core), 0};
  will_write(released.flag);
  shared_state_.flag(released.flag).store(released.value, std::memory_order_release);
  wake_sleepers(shared_state_, released);
}

Picoseconds Port::now() const {
  // Unsigned, because it wraps after 106 days; differences stay right.
  return static_cast<Picoseconds>(static_cast<std::uint64_t>(shared_state_.elapsed().count()) *
                                  1000);
}

void Port::fail(std::string_view message) const {
  std::string text = "core " + std::to_string(core_);
  if (call_ != nullptr) text.append(" in ").append(describe(*call_).view());
  failure_(text.append(": ").append(message));
  std::abort();
}

}  // namespace tilecast::mpb::shm
