#include "emulator/hosts/crashes.hpp"

#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "base/text/text.hpp"

namespace tilecast::emulator {

thread_local constinit const RunningCore* running_core = nullptr;

namespace {

constexpr std::array<std::pair<int, const char*>, 7> fatal_signals = {{{SIGSEGV, "SIGSEGV"},
                                                                       {SIGBUS, "SIGBUS"},
                                                                       {SIGFPE, "SIGFPE"},
                                                                       {SIGILL, "SIGILL"},
                                                                       {SIGTRAP, "SIGTRAP"},
                                                                       {SIGSYS, "SIGSYS"},
                                                                       {SIGABRT, "SIGABRT"}}};

std::mutex handlers_mutex;
int reporters = 0;
std::atomic<pid_t> reporting_process = 0;

/// A child that a core has forked inherits `running_core`, but is no core.
const RunningCore* crashed_core() { return getpid() == reporting_process ? running_core : nullptr; }

void print(std::string_view message) {
  const base::Text line("tilecast: ", message, '\n');
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, line.view().data(), line.view().size());
}

template <class... Parts>
void report(const RunningCore& core, int status, const Parts&... parts) {
  const base::Text message("core ", core.port->core(), parts...);
  core.sink != nullptr ? core.sink(message.view(), status) : print(message.view());
}

/// Also true within a page of the end, where a push or a probe faults.
bool overflowed(std::span<const std::byte> stack, [[maybe_unused]] const siginfo_t& info,
                [[maybe_unused]] const ucontext_t& context) {
  const auto bottom = reinterpret_cast<std::uintptr_t>(stack.data());
#if defined(__x86_64__)
  return static_cast<std::uintptr_t>(context.uc_mcontext.gregs[REG_RSP]) < bottom + 4096;
#elif defined(__aarch64__)
  return context.uc_mcontext.sp < bottom + 4096;
#else
  return bottom - reinterpret_cast<std::uintptr_t>(info.si_addr) < stack.size();
#endif
}

void on_signal(int signal, siginfo_t* info, void* context) {
  const RunningCore* const core = crashed_core();
  const bool from_outside = info->si_code <= 0 && info->si_pid != getpid();
  for (const auto& [number, name] : fatal_signals) {
    if (number != signal || core == nullptr || from_outside) continue;
    const bool in_task = !core->port->task_stack().empty();
    const std::span<const std::byte> stack = in_task ? core->port->task_stack() : core->stack;
    if ((signal == SIGSEGV || signal == SIGBUS) &&
        overflowed(stack, *info, *static_cast<ucontext_t*>(context))) {
      report(*core, 128 + signal, " overflowed its ", in_task ? "offload engine's " : "",
             "stack of ", (stack.size() + 4096) >> 20, " MiB and was killed by ", name,
             "; raise ulimit -s, which a fiber follows up to 1 GiB");
    } else {
      report(*core, 128 + signal, " was killed by ", name);
    }
  }
  // The signal is blocked until this returns, so a core dump shows where the crash was.
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

/// A launcher knows the status, and reports an exit itself.
void on_exit_call() {
  const RunningCore* const core = crashed_core();
  if (core == nullptr || core->sink != nullptr) return;
  report(*core, 0, " called exit, which on fibers ends every core; return instead");
}

struct sigaction action_of(int signal) {
  struct sigaction action = {};
  sigaction(signal, nullptr, &action);
  return action;
}

}  // namespace

CrashReporter::CrashReporter() {
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  owns_signal_stack_ = (stack.ss_flags & SS_DISABLE) != 0;
  if (owns_signal_stack_) {
    stack.ss_sp = signal_stack_.bytes().data();
    stack.ss_size = signal_stack_.bytes().size();
    stack.ss_flags = 0;
    sigaltstack(&stack, nullptr);
  }

  const std::scoped_lock lock(handlers_mutex);
  if (reporting_process.exchange(getpid()) == 0) static_cast<void>(std::atexit(on_exit_call));
  if (reporters++ != 0) return;
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const auto& [signal, name] : fatal_signals) {
    if (action_of(signal).sa_handler == SIG_DFL) sigaction(signal, &action, nullptr);
  }
}

CrashReporter::~CrashReporter() {
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if (owns_signal_stack_ && stack.ss_sp == signal_stack_.bytes().data()) {
    stack.ss_flags = SS_DISABLE;
    sigaltstack(&stack, nullptr);
  }

  const std::scoped_lock lock(handlers_mutex);
  if (--reporters != 0) return;
  for (const auto& [signal, name] : fatal_signals) {
    if (action_of(signal).sa_sigaction == on_signal)
      static_cast<void>(std::signal(signal, SIG_DFL));
  }
}

void refuse_second_thread(const RunningCore& core) {
  static_cast<void>(std::fflush(nullptr));
  report(core, 1,
         " calls the library from a second thread, which a core on a fiber cannot do; run the "
         "cores as processes, without --one-process or tilecast::simulate");
  _exit(1);
}

}  // namespace tilecast::emulator

/// AddressSanitizer calls this before each report. A program's own definition takes its place.
extern "C" [[gnu::weak]] void __asan_on_error() {
  using namespace tilecast;
  if (const emulator::RunningCore* const core = emulator::crashed_core()) {
    emulator::print(base::Text("AddressSanitizer reports on core ", core->port->core()).view());
  }
}
