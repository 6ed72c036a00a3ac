// Symmetric allocation of flags. A line holds flags of one kind, and is freed with the last of
// them.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>

#include "iRCCE.h"
#include "lib/rcce/flags.hpp"
#include "lib/rcce/memory.hpp"
#include "lib/rcce/session.hpp"

namespace tilecast::rcce {
namespace {

constexpr std::size_t bits_per_line = std::size_t{8} * RCCE_LINE_SIZE;

struct FlagLine {
  FlagKind kind = FlagKind::byte;
  std::uint32_t offset = 0;
  FlagLine* next = nullptr;
  std::size_t live = 0;
  std::size_t first_fresh = 0;  ///< The flags from here on are still unset on every core.
  /// A bit has no address, so the handle of a bit flag points to its entry here.
  std::array<unsigned char, bits_per_line> allocated{};

  [[nodiscard]] std::size_t capacity() const {
    if (kind == FlagKind::tagged) return 1;
    return kind == FlagKind::bit ? bits_per_line : RCCE_LINE_SIZE;
  }

  [[nodiscard]] RCCE_FLAG handle(std::size_t index) {
    return kind == FlagKind::bit ? &allocated[index] : mpb_pointer(offset + index);
  }

  /// The inverse of `handle`. It is `capacity()` or more for a flag of another line.
  [[nodiscard]] std::size_t index_of(const volatile void* flag) {
    return reinterpret_cast<std::uintptr_t>(flag) - reinterpret_cast<std::uintptr_t>(handle(0));
  }

  [[nodiscard]] FlagLocation location(std::size_t index) const {
    if (kind != FlagKind::bit) return {offset + static_cast<std::uint32_t>(index)};
    return {offset + static_cast<std::uint32_t>(index / 8),
            static_cast<std::uint8_t>(1U << index % 8), true};
  }
};

FlagLine* lines = nullptr;

/// The link to the first line that passes `test`, or else the null one at the end.
template <class Test>
FlagLine*& find_line(Test test) {
  FlagLine** link = &lines;
  while (*link != nullptr && !test(**link)) link = &(*link)->next;
  return *link;
}

FlagLine*& line_of(const volatile void* flag) {
  return find_line([flag](FlagLine& line) { return line.index_of(flag) < line.capacity(); });
}

/// Null if the MPB is full.
FlagLine* line_with_space(FlagKind kind) {
  FlagLine* const found = find_line(
      [kind](FlagLine& line) { return line.kind == kind && line.live < line.capacity(); });
  if (found != nullptr) return found;
  const std::optional<std::uint32_t> offset = allocate_flag_line();
  if (!offset) return nullptr;
  lines = new (lib::reserve_private(backend(), sizeof(FlagLine))) FlagLine{kind, *offset, lines};
  return lines;
}

/// Prefers a flag that has never been used, because that needs no synchronisation.
std::size_t unset_flag_in(FlagLine& line) {
  if (line.first_fresh < line.capacity()) return line.first_fresh++;
  const auto index =
      static_cast<std::size_t>(std::ranges::find(line.allocated, 0) - line.allocated.begin());
  // Its last use must be over before it is cleared, and its next must not begin before that.
  RCCE_barrier(&RCCE_COMM_WORLD);
  {
    const auto observed = observe(mpb::CallKind::access, "RCCE_flag_alloc");
    write_flag(line.location(index), RCCE_FLAG_UNSET, self());
  }
  RCCE_barrier(&RCCE_COMM_WORLD);
  return index;
}

int allocate(RCCE_FLAG* flag, FlagKind kind) {
  if (flag == nullptr) return return_error(Topic::synch, RCCE_ERROR_FLAG_UNDEFINED);
  *flag = nullptr;
  FlagLine* const line = line_with_space(kind);
  if (line == nullptr) return return_error(Topic::synch, RCCE_ERROR_FLAG_NOT_ALLOCATED);
  const std::size_t index = unset_flag_in(*line);
  line->allocated[index] = 1;
  ++line->live;
  *flag = line->handle(index);
  return RCCE_SUCCESS;
}

}  // namespace

// Any byte of the program's MPB may serve as a flag.
int locate(const volatile void* flag, FlagLocation& location) {
  if (flag == nullptr) return RCCE_ERROR_FLAG_UNDEFINED;
  if (const std::optional<std::uint32_t> offset = mpb_offset(flag)) {
    location = {*offset};
    return belongs_to_program(*offset, 1) ? RCCE_SUCCESS : RCCE_ERROR_FLAG_NOT_IN_COMM_BUFFER;
  }
  FlagLine* const line = line_of(flag);
  if (line == nullptr) return RCCE_ERROR_FLAG_NOT_IN_COMM_BUFFER;
  location = line->location(line->index_of(flag));
  return RCCE_SUCCESS;
}

bool is_tagged(const FlagLocation& flag) {
  return find_line([&flag](FlagLine& line) {
           return line.offset == flag.offset && line.kind == FlagKind::tagged;
         }) != nullptr;
}

bool holds_flags(std::uint32_t offset) {
  return find_line([offset](FlagLine& line) { return line.offset == offset; }) != nullptr;
}

}  // namespace tilecast::rcce

using namespace tilecast::rcce;

int RCCE_bit_flag_alloc(RCCE_FLAG* flag) { return allocate(flag, FlagKind::bit); }
int RCCE_flag_alloc(RCCE_FLAG* flag) { return allocate(flag, FlagKind::byte); }
int iRCCE_flag_alloc(RCCE_FLAG* flag) { return allocate(flag, FlagKind::byte); }
int iRCCE_flag_alloc_tagged(RCCE_FLAG* flag) { return allocate(flag, FlagKind::tagged); }

int RCCE_flag_free(RCCE_FLAG* flag) {
  if (flag == nullptr) return return_error(Topic::synch, RCCE_ERROR_FLAG_UNDEFINED);
  FlagLine*& link = line_of(*flag);
  FlagLine* const line = link;
  if (line == nullptr || line->allocated[line->index_of(*flag)] == 0) {
    return return_error(Topic::synch, RCCE_ERROR_FLAG_NOT_ALLOCATED);
  }
  line->allocated[line->index_of(*flag)] = 0;
  *flag = nullptr;
  if (--line->live > 0) return RCCE_SUCCESS;
  link = line->next;
  release(line->offset);
  backend().arena().release(line);
  return RCCE_SUCCESS;
}
