// Runs a stretch of this process's code in a copy of the process, to see whether it is pure: it
// makes no system call, reads no clock and no shared memory, and changes only its stack and the
// counters of counters.hpp.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tilecast::base {

enum class Sandboxed : std::uint8_t {
  inside,  ///< This is the copy. It runs on, and calls `leave_sandbox` at the end of the stretch.
  pure,
  unknown,  ///< The copy did something else or took too long, or Linux refused to confine it.
};

/// Returns in both processes, like `fork`, but in the caller only when the copy has ended. The copy
/// may store between the two addresses, and finds `inside` set. The process must have one thread.
Sandboxed enter_sandbox(std::uintptr_t stack_begin, std::uintptr_t stack_end, bool& inside);
[[noreturn]] void leave_sandbox();

/// Lets the copy read these pages, although they are shared. Only cores may write them.
void allow_in_sandbox(const void* first, std::size_t bytes);

}  // namespace tilecast::base
