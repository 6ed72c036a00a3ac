// Symmetric allocation of MPB space, flags and shared memory.
//
// In RCCE an allocation does not synchronise. So a gory program gets a pool of lines at the start,
// and divides it alone. Any other program leaves the MPB to messages and collectives, and each of
// its rare allocations is a collective of the library's.
#include "lib/rcce/memory.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/memory/first_fit.hpp"
#include "iRCCE.h"
#include "lib/cxx/calls/arguments.hpp"
#include "lib/rcce/session.hpp"

namespace tilecast::rcce {
namespace {

/// As many lines as the SCC has, so that as many flags fit where lines are longer.
constexpr std::size_t pool_lines = RCCE_BUFF_SIZE_MAX / RCCE_LINE_SIZE;

base::FirstFit mpb_pool(0, 0);
rma::Extent pool_extent;
/// These bytes of the pool have never been handed out, and are zeros on every core.
std::size_t fresh_begin = 0;
std::size_t fresh_end = 0;

base::FirstFit shared_pool(0, RCCE_SHM_SIZE_MAX);
std::byte* shared_base = nullptr;

bool has_pool() { return pool_extent.bytes > 0; }

std::size_t padded(std::size_t size) { return PAD32byte(size); }

template <class Pointer>
Pointer pointer_to(std::optional<std::size_t> offset) {
  return offset ? reinterpret_cast<Pointer>(backend().access().own_mpb() + *offset) : nullptr;
}

std::optional<std::size_t> allocate_from_world(std::size_t bytes,
                                               std::optional<mpb::FlagValue> flag) {
  const auto observed = observe(mpb::CallKind::allocate, "RCCE_malloc", -1, bytes);
  const std::optional<rma::Extent> lines =
      backend().teams().allocate(backend().world(), bytes, flag);
  if (!lines) return std::nullopt;
  backend().arena().insert(mpb_pool.fit_at(lines->offset, lines->bytes));
  return lines->offset;
}

std::optional<std::size_t> allocate_buffer(std::size_t bytes) {
  if (!has_pool()) return allocate_from_world(bytes, std::nullopt);
  const std::optional<std::size_t> offset = backend().arena().insert(mpb_pool.lowest_fit(bytes));
  if (offset) fresh_begin = std::max(fresh_begin, *offset + bytes);
  return offset;
}

std::optional<std::size_t> take_flag() {
  const std::size_t line = backend().chip().line_bytes;
  if (!has_pool()) return allocate_from_world(line, RCCE_FLAG_UNSET);
  const std::optional<std::size_t> offset =
      backend().arena().insert(mpb_pool.highest_fit(line, line));
  if (!offset) return offset;
  if (*offset < fresh_begin || *offset + line > fresh_end) {
    // Its last use must be over before it is cleared, and its next must not begin before that.
    RCCE_barrier(&RCCE_COMM_WORLD);
    backend().access().write_flag({{self(), static_cast<std::uint32_t>(*offset)}, RCCE_FLAG_UNSET});
    RCCE_barrier(&RCCE_COMM_WORLD);
  }
  fresh_end = std::min(fresh_end, *offset);
  return offset;
}

bool release(const volatile void* pointer) {
  const std::optional<std::uint32_t> offset = mpb_offset(pointer);
  if (!offset || backend().arena().remove(mpb_pool, *offset) == 0) return false;
  if (!has_pool()) {
    const auto observed = observe(mpb::CallKind::release, "RCCE_free");
    backend().teams().release(backend().world(), *offset, /*later=*/false);
  }
  return true;
}

}  // namespace

void init_mpb_pool() {
  lib::Backend& library = backend();
  if (has_pool()) return;
  const std::uint32_t line = library.chip().line_bytes;
  const std::size_t bytes = std::min(library.teams().available(library.world()), pool_lines * line);
  {
    const auto observed = observe(mpb::CallKind::allocate, "RCCE_init", -1, bytes);
    pool_extent =
        library.teams().allocate(library.world(), bytes, std::nullopt).value_or(rma::Extent{});
    static constexpr std::array<std::byte, mpb::max_line_bytes * pool_lines> zeros{};
    library.access().move({.from_private = zeros.data(),
                           .to_mpb = {self(), pool_extent.offset},
                           .bytes = pool_extent.bytes,
                           .registers = mpb::Registers::source});
  }
  RCCE_barrier(&RCCE_COMM_WORLD);
  fresh_begin = pool_extent.offset;
  fresh_end = pool_extent.end();
  mpb_pool = {fresh_begin, fresh_end};
}

std::optional<std::uint32_t> mpb_offset(const volatile void* pointer) {
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(pointer) -
                                reinterpret_cast<std::uintptr_t>(backend().access().own_mpb());
  if (offset >= backend().chip().mpb_bytes) return std::nullopt;
  return static_cast<std::uint32_t>(offset);
}

// As in the original, a gory program may run from one of its allocations into the next.
bool belongs_to_program(std::uint32_t offset, std::size_t bytes) {
  if (!has_pool()) return mpb_pool.holds(offset, bytes);
  return offset >= pool_extent.offset && offset <= pool_extent.end() &&
         bytes <= pool_extent.end() - offset;
}

}  // namespace tilecast::rcce

using namespace tilecast;
using namespace tilecast::rcce;

t_vcharp RCCE_malloc(size_t size) {
  if (size == 0 || size % RCCE_LINE_SIZE != 0 || size > RCCE_BUFF_SIZE_MAX) return nullptr;
  return pointer_to<t_vcharp>(allocate_buffer(size));
}

t_vcharp RCCE_malloc_request(size_t size, size_t* got) {
  const std::size_t free_bytes =
      !has_pool() ? backend().teams().available(backend().world()) : mpb_pool.widest_gap();
  const std::size_t bytes = padded(std::min<std::size_t>({size, free_bytes, RCCE_BUFF_SIZE_MAX}));
  set_result(got, bytes);
  return RCCE_malloc(bytes);
}

t_vcharp iRCCE_malloc(size_t size) { return RCCE_malloc(padded(size)); }

void RCCE_free(t_vcharp memory) {
  if (memory != nullptr && !release(memory)) return_error(Topic::comm, RCCE_ERROR_TARGET);
}

int RCCE_flag_alloc(RCCE_FLAG* flag) {
  if (flag == nullptr) return return_error(Topic::synch, RCCE_ERROR_FLAG_UNDEFINED);
  *flag = pointer_to<RCCE_FLAG>(take_flag());
  return *flag != nullptr ? RCCE_SUCCESS
                          : return_error(Topic::synch, RCCE_ERROR_FLAG_NOT_ALLOCATED);
}

int RCCE_flag_free(RCCE_FLAG* flag) {
  if (flag == nullptr) return return_error(Topic::synch, RCCE_ERROR_FLAG_UNDEFINED);
  if (!release(*flag)) return return_error(Topic::synch, RCCE_ERROR_FLAG_NOT_ALLOCATED);
  *flag = nullptr;
  return RCCE_SUCCESS;
}

t_vcharp RCCE_shmalloc(size_t size) {
  if (size == 0 || size > RCCE_SHM_SIZE_MAX) return nullptr;
  const std::optional<std::size_t> offset =
      backend().arena().insert(shared_pool.lowest_fit(padded(size)));
  if (!offset) return nullptr;
  std::byte* const base = backend().access().shared_memory(*offset + size);
  if (base == nullptr) {
    backend().arena().remove(shared_pool, *offset);
    return nullptr;
  }
  shared_base = base;
  return reinterpret_cast<t_vcharp>(base + *offset);
}

void RCCE_shfree(t_vcharp memory) {
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(memory) - reinterpret_cast<std::uintptr_t>(shared_base);
  if (memory != nullptr && backend().arena().remove(shared_pool, offset) == 0)
    return_error(Topic::comm, RCCE_ERROR_TARGET);
}
