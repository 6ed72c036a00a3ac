// Where a program that is built with tilecast-count counts what it executes.
//
// The counters lie in the padding that glibc keeps, and no longer uses, in each thread's control
// block on x86-64. So each thread has its own, and code reaches them with one instruction and no
// relocation: in a program, in a shared object and in any number of copies of either. A
// thread-local variable could not do that. Only counted code writes them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace tilecast::base {

struct Counters {
  /// From the thread pointer.
  static constexpr std::size_t offset = 0x80;
  /// An addition to memory waits for the last one to the same word, so a loop uses several in turn.
  static constexpr std::size_t instruction_words = 8;

  std::array<std::uint64_t, instruction_words> instructions;
  std::uint64_t bytes;  ///< That memcpy, memset and their like have read and written.
};

#if defined(__x86_64__) && defined(__GLIBC__)
inline constexpr bool has_counters = true;

/// Those of the calling thread.
inline const Counters& counters() {
  return *reinterpret_cast<const Counters*>(static_cast<std::byte*>(__builtin_thread_pointer()) +
                                            Counters::offset);
}
#else
inline constexpr bool has_counters = false;

inline const Counters& counters() {
  static constexpr Counters none = {};
  return none;
}
#endif

}  // namespace tilecast::base
