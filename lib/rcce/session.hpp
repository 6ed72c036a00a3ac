// What RCCE's calls share. The interface has no handle, so a process is one core, and its state is
// global.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "RCCE_lib.h"
#include "lib/runtime/backend.hpp"
#include "lib/start/callers/callers.hpp"

namespace tilecast::rcce {

/// Joins the job on first use, since programs read the clock before `RCCE_init`.
lib::Backend& backend();

inline int self() { return backend().world().rank; }
inline int cores() { return backend().world().group.size; }
inline bool is_core(int ue) { return ue >= 0 && ue < cores(); }

/// The kinds of call for which `RCCE_debug_set` reports errors.
enum class Topic : std::uint8_t { synch, comm, rpc, debug };

/// Returns `code`, which it also explains on stderr if the program has asked for that.
int return_error(Topic topic, int code);

/// Where the program called the public function. Whatever uses this is inlined into that function.
[[gnu::always_inline]] inline mpb::SourceLocation caller() {
  backend();  // The launcher must be known.
  return hosted::caller_at(__builtin_return_address(0));
}

/// Names a call in the port's messages, traces and checks while it lasts.
[[gnu::always_inline]] inline lib::Observed observe(mpb::CallKind kind, const char* name,
                                                    int peer = -1, std::size_t bytes = 0) {
  const lib::TeamState& world = backend().world();
  return {backend(),
          {.kind = kind,
           .name = name,
           .where = caller(),
           .team = world.id,
           .team_size = world.group.size,
           .peer = peer,
           .bytes = bytes}};
}

inline std::span<std::byte> bytes_at(const volatile void* first, std::size_t size) {
  return {static_cast<std::byte*>(const_cast<void*>(first)), size};
}

/// A negative `int` arrives as an absurd size.
inline int check_buffer(const char* data, std::size_t size, int if_null) {
  if (size > SIZE_MAX / 2) return RCCE_ERROR_MESSAGE_LENGTH;
  return data == nullptr && size > 0 ? if_null : RCCE_SUCCESS;
}

/// `iRCCE_ANY_LENGTH`, as it arrives in a size.
inline constexpr std::size_t any_length = SIZE_MAX;
/// The bytes of a buffer that an observer may look at.
inline std::size_t known_length(std::size_t size) { return size == any_length ? 0 : size; }

/// Most results are optional.
template <class T>
void set_result(T* result, T value) {
  if (result != nullptr) *result = value;
}

/// Each part's share of joining and leaving the job.
void init_core_ids();
void init_world();
void init_power_domain();
void flush_sends();

/// A communicator of the cores that have this one's colour. It waits for no other core.
RCCE_COMM same_color(int (*color)(int rank, void* aux), void* aux);

/// Collective: takes MPB lines for a gory program, so that its allocations need not synchronise.
void init_mpb_pool();

}  // namespace tilecast::rcce
