// Names the core whose fiber ends the process: by a signal, by `exit`, or by a second thread.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "base/mapping/reservation.hpp"
#include "emulator/port/port.hpp"

namespace tilecast::emulator {

/// Takes the message with which the process is about to end. It must be safe in a signal handler.
using CrashSink = void (*)(std::string_view message, int status);

/// A core whose code runs on a fiber.
struct RunningCore {
  const Port* port = nullptr;
  std::span<const std::byte> stack;
  CrashSink sink = nullptr;  ///< Null for stderr.
};

/// The core that this thread is running, if any.
extern thread_local constinit const RunningCore* running_core;

/// While one exists, a crash of its thread's `running_core` is reported. It handles only signals
/// that have their default action, and so displaces no handler of the program or of a sanitizer.
class CrashReporter {
 public:
  CrashReporter();
  CrashReporter(const CrashReporter&) = delete;
  CrashReporter& operator=(const CrashReporter&) = delete;
  ~CrashReporter();

 private:
  /// A handler cannot run on a stack that has overflowed.
  base::Reservation signal_stack_{std::size_t{256} << 10, "a signal stack"};
  bool owns_signal_stack_ = false;
};

/// Ends the process. No exception can reach the thread that runs the fibers, which may be waiting
/// for this one.
[[noreturn]] void refuse_second_thread(const RunningCore& core);

}  // namespace tilecast::emulator
