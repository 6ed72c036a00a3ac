#include "lib/shmem/calls/transfers.hpp"

#include <atomic>
#include <cstring>

#include "lib/shmem/calls/remote_call.hpp"

namespace tilecast::shmem {
namespace {

using Kind = mpb::Event::Kind;

const std::byte* source_of(const Block& block) {
  return static_cast<const std::byte*>(block.source);
}
std::byte* dest_of(const Block& block) { return static_cast<std::byte*>(block.dest); }

void require_buffer(const void* buffer, std::size_t bytes) {
  if (buffer == nullptr) process.backend->fail("a buffer of ", bytes, " bytes is a null pointer");
}

void transfer(const mpb::Move& move, Mode mode) {
  lib::Access& access = process.backend->access();
  mode == Mode::blocking ? access.move(move) : access.start(move);
}

[[gnu::always_inline]] inline void put_block(const RemoteCall& call, const Block& block,
                                             Mode mode) {
  const std::size_t bytes = bytes_of(block.count, block.each);
  if (bytes == 0) return;
  require_buffer(block.source, bytes);
  const mpb::Address target = call.twin(block.dest, bytes);
  note_source({source_of(block), bytes});
  call.declare(Kind::relaxed_put, {source_of(block), bytes});
  if (mode == Mode::non_blocking) call.hold(Kind::request_reads, block.source, bytes);
  transfer({.from_private = source_of(block), .to_address = target, .bytes = bytes}, mode);
}

std::size_t step(std::ptrdiff_t stride, const Block& block) {
  return static_cast<std::size_t>(stride) * block.each;
}

void complete_transfers() {
  // An assumed cost. With none, a loop of quiets and plain loads would stop emulated time.
  constexpr std::uint64_t cycles = 4;
  process.backend->clock().compute(cycles);
  process.backend->access().quiet();
}

/// Null for SHMEM_CTX_INVALID.
Context* context_to_order(shmem_ctx_t handle) {
  Context* const context = find_context(handle);
  if (context == nullptr && handle != SHMEM_CTX_INVALID)
    process.backend->fail("the context has been destroyed");
  return context;
}

[[gnu::noinline]] void put_observed(Site site, shmem_ctx_t context, const Block& block, int pe,
                                    Mode mode) {
  const RemoteCall call(site, context, pe);
  put_block(call, block, mode);
}

}  // namespace

void put(Site site, shmem_ctx_t context, const Block& block, int pe, Mode mode) {
  std::size_t bytes = 0;
  const bool sound =
      !__builtin_mul_overflow(block.count, block.each, &bytes) && block.source != nullptr;
  const mpb::Address target = direct_twin(context, block.dest, bytes, pe);
  if (!sound || !target) return put_observed(site, context, block, pe, mode);
  process.backend->access().put(target, source_of(block), bytes);
}

void get(Site site, shmem_ctx_t context, const Block& block, int pe, Mode mode) {
  RemoteCall call(site, context, pe);
  const std::size_t bytes = bytes_of(block.count, block.each);
  if (bytes == 0) return;
  require_buffer(block.dest, bytes);
  if (is_constant(block.source, bytes))
    return static_cast<void>(std::memcpy(block.dest, block.source, bytes));
  const mpb::Address source = call.twin(block.source, bytes);
  call.declare(Kind::relaxed_get);
  if (mode == Mode::non_blocking) call.hold(Kind::request_writes, block.dest, bytes);
  transfer({.from_address = source, .to_private = dest_of(block), .bytes = bytes}, mode);
  if (mode == Mode::blocking) call.has_read(source);
}

void get_element(Site site, shmem_ctx_t context, const Block& block, int pe) {
  std::uint64_t value = 0;
  if (block.each > sizeof value || is_constant(block.source, block.each))
    return get(site, context, block, pe, Mode::blocking);
  RemoteCall call(site, context, pe);
  const mpb::Address source = call.twin(block.source, block.each);
  call.declare(Kind::relaxed_poll);
  process.backend->access().move({.from_address = source,
                                  .to_private = reinterpret_cast<std::byte*>(&value),
                                  .bytes = block.each,
                                  .registers = mpb::Registers::target});
  std::memcpy(block.dest, &value, block.each);
  call.has_read(source, value);
}

// The pieces are started together, so that a chip with DMA overlaps them.
void put_strided(Site site, shmem_ctx_t context, const Block& block, const Strides& strides,
                 int pe) {
  const RemoteCall call(site, context, pe);
  const std::size_t reach = reach_of(block.count, strides.length, strides.source, block.each);
  if (reach == 0) return;
  require_buffer(block.source, reach);
  const mpb::Address target =
      call.twin(block.dest, reach_of(block.count, strides.length, strides.dest, block.each));
  call.declare(Kind::relaxed_put, {source_of(block), reach});
  lib::Access& access = process.backend->access();
  for (std::size_t index = 0; index < block.count; ++index) {
    access.start({.from_private = source_of(block) + index * step(strides.source, block),
                  .to_address = target + index * step(strides.dest, block),
                  .bytes = strides.length * block.each});
  }
  access.quiet();
}

void get_strided(Site site, shmem_ctx_t context, const Block& block, const Strides& strides,
                 int pe) {
  const RemoteCall call(site, context, pe);
  const std::size_t reach = reach_of(block.count, strides.length, strides.source, block.each);
  if (reach == 0) return;
  require_buffer(block.dest, reach_of(block.count, strides.length, strides.dest, block.each));
  const mpb::Address source =
      is_constant(block.source, reach) ? mpb::Address() : call.twin(block.source, reach);
  call.declare(Kind::relaxed_get);
  lib::Access& access = process.backend->access();
  for (std::size_t index = 0; index < block.count; ++index) {
    const std::size_t skipped = index * step(strides.source, block);
    access.start({.from_private = source ? nullptr : source_of(block) + skipped,
                  .from_address = source ? source + skipped : source,
                  .to_private = dest_of(block) + index * step(strides.dest, block),
                  .bytes = strides.length * block.each});
  }
  access.quiet();
}

void put_signal(Site site, shmem_ctx_t context, const Block& block, const SignalUpdate& update,
                int pe, Mode mode) {
  const RemoteCall call(site, context, pe);
  if (update.op != SHMEM_SIGNAL_SET && update.op != SHMEM_SIGNAL_ADD) {
    process.backend->fail(update.op, " is neither SHMEM_SIGNAL_SET nor SHMEM_SIGNAL_ADD");
  }
  const mpb::Address signal = call.word(update.signal, sizeof *update.signal);
  put_block(call, block, mode);
  call.declare(Kind::relaxed_update);
  process.backend->access().atomic(
      {.word = signal,
       .op = update.op == SHMEM_SIGNAL_SET ? mpb::Atomic::Op::exchange : mpb::Atomic::Op::add,
       .operand = update.value});
}

// No port orders its started moves, so a fence must wait for them.
void fence(Site site, shmem_ctx_t context) {
  std::atomic_thread_fence(std::memory_order_release);
  if (process.direct && find_context(context) != nullptr) return;
  const Entry entry(site, world(site), mpb::CallKind::access);
  const Context* const found = context_to_order(context);
  if (found == nullptr) return;
  complete_transfers();
  note({.kind = Kind::fence, .context = reinterpret_cast<std::uintptr_t>(found)});
}

void quiet(Site site, shmem_ctx_t context, CallPart part) {
  // A later load must not pass this PE's stores, or two PEs could each miss the other's.
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (process.direct && find_context(context) != nullptr) return;
  const Entry entry(site, world(site), mpb::CallKind::access);
  entry.mark_as(part);
  Context* const found = context_to_order(context);
  if (found == nullptr) return;
  complete_transfers();
  if (!process.checked) return;
  note({.kind = Kind::quiet, .context = reinterpret_cast<std::uintptr_t>(found)});
  finish_held(*found);
}

void* pointer_to(Site site, const void* object, int core) {
  const lib::TeamState& all = world(site);
  const entry::Exclusive exclusive;
  if (core < 0 || core >= all.group.size) return nullptr;
  const mpb::Address twin = twin_of(object, 1, core);
  if (!twin && !is_constant(object, 1)) return nullptr;
  return core == all.rank || !twin ? const_cast<void*>(object)
                                   : process.backend->access().pointer_to(twin);
}

}  // namespace tilecast::shmem
