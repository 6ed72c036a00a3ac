// A lock is a ticket lock (Mellor-Crummey and Scott, 1991) in one PE's twin of the variable. The
// low half is the ticket that holds it, and the high half the next to be drawn.
#include "lib/shmem/calls/atomics.hpp"

#include <cstring>

#include "lib/shmem/calls/remote_call.hpp"
#include "lib/shmem/calls/transfers.hpp"
#include "lib/shmem/calls/waits.hpp"

namespace tilecast::shmem {
namespace {

using Kind = mpb::Event::Kind;

constexpr std::uint32_t half_bytes = 4;
constexpr std::uint64_t one_ticket = std::uint64_t{1} << 32U;

/// Locks are spread over the PEs.
int home_of(Site site, const long* lock) {
  const auto pes = static_cast<std::size_t>(world(site).group.size);
  const entry::Exclusive exclusive;
  return static_cast<int>(twin_of(lock, sizeof *lock, 0).offset / sizeof *lock % pes);
}

bool is_free(std::uint64_t lock) { return lock / one_ticket == lock % one_ticket; }

[[gnu::noinline]] std::uint64_t atomic_observed(Site site, shmem_ctx_t context,
                                                const Update& update, int pe) {
  RemoteCall call(site, context, pe);
  const mpb::Atomic operation{call.word(update.variable, update.bytes),
                              static_cast<std::uint32_t>(update.bytes), update.op, update.operand,
                              update.expected};
  call.declare(Kind::relaxed_update);
  const std::uint64_t old = process.backend->access().atomic(operation);
  if (operation.result(old) == old) call.has_read(operation.word, old);
  if (update.fetch != nullptr) {
    call.hold(Kind::request_writes, update.fetch, update.bytes);
    std::memcpy(update.fetch, &old, update.bytes);
  }
  return old;
}

}  // namespace

std::uint64_t atomic(Site site, shmem_ctx_t context, const Update& update, int pe) {
  const mpb::Address word = direct_twin(context, update.variable, update.bytes, pe);
  // Any other operation may leave the word as it is, and must then count as a poll.
  const bool changes =
      update.operand != 0 && (update.op == AtomicOp::add || update.op == AtomicOp::bit_xor);
  if (!word || !changes || (word.offset & (update.bytes - 1)) != 0 || update.fetch != nullptr) {
    return atomic_observed(site, context, update, pe);
  }
  return process.backend->access().atomic(
      {word, static_cast<std::uint32_t>(update.bytes), update.op, update.operand});
}

void set_lock(Site site, long* lock) {
  RemoteCall call(site, SHMEM_CTX_DEFAULT, home_of(site, lock));
  const mpb::Address word = call.word(lock, sizeof *lock);
  call.declare(Kind::relaxed_get);
  const std::uint64_t old = process.backend->access().atomic({.word = word, .operand = one_ticket});
  if (process.checked) note_locked(lock);
  if (is_free(old)) return;
  await(call, word, {.bytes = half_bytes, .is_signed = false, .cmp = SHMEM_CMP_EQ},
        old / one_ticket);
}

bool try_lock(Site site, long* lock) {
  RemoteCall call(site, SHMEM_CTX_DEFAULT, home_of(site, lock));
  const mpb::Address word = call.word(lock, sizeof *lock);
  lib::Access& access = process.backend->access();
  call.declare(Kind::relaxed_get);
  const std::uint64_t old = access.atomic({.word = word, .op = AtomicOp::bit_or});
  if (is_free(old) && access.atomic({.word = word,
                                     .op = AtomicOp::compare_exchange,
                                     .operand = old + one_ticket,
                                     .expected = old}) == old) {
    if (process.checked) note_locked(lock);
    return true;
  }
  call.relax();
  return false;
}

void clear_lock(Site site, long* lock) {
  quiet(site, SHMEM_CTX_DEFAULT, CallPart::extra);
  const RemoteCall call(site, SHMEM_CTX_DEFAULT, home_of(site, lock));
  const mpb::Address word = call.word(lock, sizeof *lock);
  lib::Access& access = process.backend->access();
  call.declare(Kind::relaxed_get);
  if (process.checked && !note_unlocked(lock))
    call.report("lock misuse", "this PE does not hold the lock");
  access.atomic({.word = word, .bytes = half_bytes, .operand = 1});
}

}  // namespace tilecast::shmem
