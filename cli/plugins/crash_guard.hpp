// Ends the command with a message and status 1 if a user's function crashes, exits or does not
// return. Any other crash stays what it is.
#pragma once

#include <array>
#include <csignal>
#include <ctime>
#include <string>
#include <vector>

namespace tilecast::cli {

/// It guards the thread that makes it, and no forked process. Guards may nest.
class CrashGuard {
 public:
  /// A call that takes so much of the processor's time counts as an endless loop.
  static constexpr int most_seconds = 2;

  /// With `loading`, it guards all that runs while it lasts: the constructors of that plug-in.
  explicit CrashGuard(const std::string& loading = "");
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;
  ~CrashGuard();

  /// Follows the message, on a line of its own.
  void set_advice(std::string advice) { advice_ = std::move(advice); }

 private:
  static constexpr std::array signals = {SIGSEGV, SIGBUS,  SIGFPE,   SIGILL,
                                         SIGABRT, SIGTRAP, SIGVTALRM};

  static void on_signal(int signal);
  static void on_tick();
  /// Returns if no user's code is running.
  static void end_command(const char* cause);

  std::string loading_;
  std::string advice_;
  CrashGuard* outer_;
  std::vector<char> stack_;  ///< For the handler, since the crash may be an endless recursion.
  stack_t outer_stack_ = {};
  std::array<struct sigaction, signals.size()> outer_actions_ = {};
  timer_t timer_ = {};
  bool has_timer_ = false;
};

}  // namespace tilecast::cli
