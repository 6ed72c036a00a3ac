// Symmetric allocation of MPB space.
//
// In RCCE an allocation does not synchronise. So a gory program gets a pool of lines at the start,
// and divides it alone. Any other program leaves the MPB to messages and collectives, and each of
// its rare allocations is a collective of the library's.
#include "lib/rcce/memory.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <new>

#include "base/memory/first_fit.hpp"
#include "iRCCE.h"
#include "lib/rcce/flags.hpp"
#include "lib/rcce/session.hpp"

namespace tilecast::rcce {
namespace {

/// As many lines as the SCC has.
constexpr std::size_t pool_lines = RCCE_BUFF_SIZE_MAX / RCCE_LINE_SIZE;

base::FirstFit mpb_pool(0, 0);
rma::Extent pool_extent;
/// These bytes of the pool have never been handed out, and are zeros on every core.
std::size_t fresh_begin = 0;
std::size_t fresh_end = 0;

std::size_t padded(std::size_t size) { return PAD32byte(size); }

std::optional<std::size_t> allocate_from_world(std::size_t bytes) {
  const auto observed = observe(mpb::CallKind::allocate, "RCCE_malloc", -1, bytes);
  const std::optional<rma::Extent> lines =
      backend().teams().allocate(backend().world(), bytes, std::nullopt);
  if (!lines) return std::nullopt;
  return insert_block(mpb_pool.fit_at(lines->offset, lines->bytes));
}

std::optional<std::size_t> allocate_buffer(std::size_t bytes) {
  if (!has_pool()) return allocate_from_world(bytes);
  const std::optional<std::size_t> offset = insert_block(mpb_pool.lowest_fit(bytes));
  if (offset) fresh_begin = std::max(fresh_begin, *offset + bytes);
  return offset;
}

void clear(std::size_t offset, std::size_t bytes) {
  static constexpr std::array<std::byte, mpb::max_line_bytes * pool_lines> zeros{};
  backend().access().move({.from_private = zeros.data(),
                           .to_address = {self(), static_cast<std::uint32_t>(offset)},
                           .bytes = bytes,
                           .registers = mpb::Registers::source});
}

}  // namespace

std::optional<std::size_t> insert_block(const std::optional<base::FirstFit::Fit>& fit) {
  if (!fit) return std::nullopt;
  using Block = base::FirstFit::Block;
  base::FirstFit::insert(*fit, *new (lib::reserve_private(backend(), sizeof(Block))) Block);
  return fit->offset;
}

bool has_pool() { return pool_extent.bytes > 0; }

std::optional<std::uint32_t> allocate_flag_line() {
  const std::optional<std::size_t> offset =
      has_pool() ? insert_block(mpb_pool.highest_fit(RCCE_LINE_SIZE, RCCE_LINE_SIZE))
                 : allocate_from_world(RCCE_LINE_SIZE);
  if (!offset) return std::nullopt;
  if (*offset < fresh_begin || *offset + RCCE_LINE_SIZE > fresh_end) {
    // Its last use must be over before it is cleared, and its next must not begin before that.
    if (has_pool()) RCCE_barrier(&RCCE_COMM_WORLD);
    {
      const auto observed = observe(mpb::CallKind::wait, "RCCE_flag_alloc");
      clear(*offset, RCCE_LINE_SIZE);
    }
    RCCE_barrier(&RCCE_COMM_WORLD);
  }
  fresh_end = std::min(fresh_end, *offset);
  return static_cast<std::uint32_t>(*offset);
}

bool release(std::uint32_t offset) {
  if (backend().arena().remove(mpb_pool, offset) == 0) return false;
  if (!has_pool()) {
    const auto observed = observe(mpb::CallKind::release, "RCCE_free");
    backend().teams().release(backend().world(), offset, /*later=*/false);
  }
  return true;
}

void init_mpb_pool() {
  lib::Backend& library = backend();
  if (has_pool()) return;
  const std::uint32_t line = library.chip().line_bytes;
  const std::size_t bytes = std::min(library.teams().available(library.world()), pool_lines * line);
  {
    const auto observed = observe(mpb::CallKind::allocate, "RCCE_init", -1, bytes);
    pool_extent =
        library.teams().allocate(library.world(), bytes, std::nullopt).value_or(rma::Extent{});
    clear(pool_extent.offset, pool_extent.bytes);
  }
  RCCE_barrier(&RCCE_COMM_WORLD);
  fresh_begin = pool_extent.offset;
  fresh_end = pool_extent.end();
  mpb_pool = {fresh_begin, fresh_end};
}

t_vcharp mpb_pointer(std::size_t offset) {
  return reinterpret_cast<t_vcharp>(backend().access().own(mpb::Space::mpb) + offset);
}

std::optional<std::uint32_t> mpb_offset(const volatile void* pointer) {
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(pointer) -
      reinterpret_cast<std::uintptr_t>(backend().access().own(mpb::Space::mpb));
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
  const std::optional<std::size_t> offset = allocate_buffer(size);
  return offset ? mpb_pointer(*offset) : nullptr;
}

t_vcharp RCCE_malloc_request(size_t size, size_t* got) {
  const std::size_t free_bytes =
      !has_pool() ? backend().teams().available(backend().world()) : mpb_pool.widest_gap();
  const std::size_t bytes = padded(std::min<std::size_t>({size, free_bytes, RCCE_BUFF_SIZE_MAX}));
  t_vcharp memory = RCCE_malloc(bytes);
  set_result(got, memory != nullptr ? bytes : 0);
  return memory;
}

t_vcharp iRCCE_malloc(size_t size) { return RCCE_malloc(padded(size)); }

void RCCE_free(t_vcharp memory) {
  if (memory == nullptr) return;
  const std::optional<std::uint32_t> offset = mpb_offset(memory);
  if (!offset || holds_flags(*offset) || !release(*offset))
    return_error(Topic::comm, RCCE_ERROR_TARGET);
}
