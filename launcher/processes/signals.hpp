// While a job runs, the launcher receives its signals as events, without signal handlers.
#pragma once

#include <chrono>
#include <csignal>
#include <memory>
#include <string>

#include "base/files/descriptor.hpp"
#include "launcher/processes/poller.hpp"

namespace tilecast::launcher {

/// Such as "signal 11 (SIGSEGV, Segmentation fault)".
std::string describe_signal(int signal);

/// Make it before any thread, so that all of them block the same signals.
class Signals {
 public:
  Signals();
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;
  ~Signals();

  /// Returns when a child has ended, when a stop is requested, or after `limit`.
  void wait(std::chrono::milliseconds limit);
  /// The first INT, TERM or HUP that has come, or 0.
  [[nodiscard]] int stop_request();

  /// In a new process: gives the program the signals that it would have without a launcher.
  void release_in_child() const;
  /// Ends this process by the requested signal, so that a shell's loop stops too.
  [[noreturn]] void exit_by_stop_signal() const;

 private:
  sigset_t earlier_mask_ = {};
  base::Descriptor events_;
  std::unique_ptr<Poller> poller_;
  int stop_request_ = 0;
};

}  // namespace tilecast::launcher
