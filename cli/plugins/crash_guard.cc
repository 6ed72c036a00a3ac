#include "cli/plugins/crash_guard.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "collectives/plugins/user_call.hpp"

namespace tilecast::cli {
namespace {

using collectives::plugins::UserCall;

constexpr int ticks_per_second = 2;
constexpr std::size_t stack_bytes = 64 << 10;

constinit std::atomic<CrashGuard*> innermost = nullptr;

void say(std::string_view words) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, words.data(), words.size());
}

const char* cause_of(int signal) {
  switch (signal) {
    case SIGFPE:
      return "it crashes with an arithmetic error, such as a division by zero";
    case SIGSEGV:
    case SIGBUS:
      return "it crashes with a bad address, or an endless recursion";
    default:
      return "it aborts";
  }
}

}  // namespace

CrashGuard::CrashGuard(const std::string& loading)
    : loading_(loading.empty() ? "" : "the plug-in " + loading + " cannot be loaded: "),
      outer_(innermost.exchange(this)),
      stack_(stack_bytes) {
  [[maybe_unused]] static const int registered = std::atexit([] { end_command("it calls exit"); });
  const stack_t stack = {.ss_sp = stack_.data(), .ss_flags = 0, .ss_size = stack_.size()};
  sigaltstack(&stack, &outer_stack_);
  struct sigaction action = {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_ONSTACK | SA_RESTART;
  for (std::size_t i = 0; i < signals.size(); ++i) {
    sigaction(signals[i], &action, &outer_actions_[i]);
  }

  // The thread's own time, so that neither a busy host nor a debugger looks like a loop.
  sigevent event = {};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGVTALRM;
  has_timer_ = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
  constexpr timespec tick = {.tv_sec = 0, .tv_nsec = 1'000'000'000 / ticks_per_second};
  const itimerspec ticks = {tick, tick};
  if (has_timer_) timer_settime(timer_, 0, &ticks, nullptr);
}

CrashGuard::~CrashGuard() {
  if (has_timer_) timer_delete(timer_);
  for (std::size_t i = 0; i < signals.size(); ++i) {
    sigaction(signals[i], &outer_actions_[i], nullptr);
  }
  sigaltstack(&outer_stack_, nullptr);
  innermost = outer_;
}

void CrashGuard::on_signal(int signal) {
  if (signal == SIGVTALRM) return on_tick();
  end_command(cause_of(signal));
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

void CrashGuard::on_tick() {
  static constinit thread_local std::uint64_t calls = 0;
  static constinit thread_local int ticks = 0;
  const CrashGuard* const guard = innermost;
  const bool in_user_code =
      UserCall::running() != nullptr || (guard != nullptr && !guard->loading_.empty());
  ticks = in_user_code && calls == UserCall::count() ? ticks + 1 : 0;
  calls = UserCall::count();
  if (ticks >= most_seconds * ticks_per_second) end_command("it does not return");
}

void CrashGuard::end_command(const char* cause) {
  const CrashGuard* const guard = innermost;
  const UserCall* const call = UserCall::running();
  if (guard == nullptr || (call == nullptr && guard->loading_.empty())) return;
  say("tilecast: ");
  if (call != nullptr) say(base::Text(call->heading(), call->position()).view());
  say(guard->loading_);
  say(cause);
  say("\n");
  say(guard->advice_);
  if (!guard->advice_.empty()) say("\n");
  _exit(1);
}

}  // namespace tilecast::cli
