// Valgrind's memcheck sees one process's stores. Where this process has stored uninitialised bytes,
// such as padding, into shared memory, it would take what another stores there for uninitialised.
#pragma once

#include <cstddef>

#if __has_include(<valgrind/memcheck.h>) && __STDC_HOSTED__
#include <valgrind/memcheck.h>
#define TILECAST_MEMCHECK 1
#else
#define TILECAST_MEMCHECK 0
#endif

namespace tilecast::base {

#if TILECAST_MEMCHECK
inline bool under_valgrind() { return RUNNING_ON_VALGRIND != 0; }
inline void mark_initialised(const void* first, std::size_t bytes) {
  static_cast<void>(VALGRIND_MAKE_MEM_DEFINED(first, bytes));
}
inline void mark_uninitialised(const void* first, std::size_t bytes) {
  static_cast<void>(VALGRIND_MAKE_MEM_UNDEFINED(first, bytes));
}
#else
inline void mark_uninitialised(const void* /*first*/, std::size_t /*bytes*/) {}
inline bool under_valgrind() { return false; }
inline void mark_initialised(const void* /*first*/, std::size_t /*bytes*/) {}
#endif

}  // namespace tilecast::base
