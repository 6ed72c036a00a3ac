// Sleeping on a word of memory that several processes share. `std::atomic::wait` will not do: it
// works within one process only.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <ctime>

namespace tilecast::base {

using FutexWord = std::atomic<std::uint32_t>;

/// Sleeps while `word` holds `expected`, for `limit` at most. It may return early for no reason.
inline void futex_wait(const FutexWord& word, std::uint32_t expected,
                       std::chrono::nanoseconds limit) {
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(limit);
  const timespec timeout = {.tv_sec = seconds.count(), .tv_nsec = (limit - seconds).count()};
  syscall(SYS_futex, &word, FUTEX_WAIT, expected, &timeout, nullptr, 0);
}

inline void futex_wait(const FutexWord& word, std::uint32_t expected) {
  syscall(SYS_futex, &word, FUTEX_WAIT, expected, nullptr, nullptr, 0);
}

inline void futex_wake(const FutexWord& word, int sleepers = 1) {
  syscall(SYS_futex, &word, FUTEX_WAKE, sleepers, nullptr, nullptr, 0);
}

}  // namespace tilecast::base
