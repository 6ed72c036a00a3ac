#include "base/host/loop_prover.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <csignal>
#include <functional>
#include <string_view>

#include "base/host/sandbox.hpp"
#include "base/memory/memcheck.hpp"

namespace tilecast::base {
namespace {

constexpr std::size_t most_pauses = 2048;
constexpr std::size_t most_bytes_hashed = std::size_t{256} << 20;
/// How much stack the program's code may use between two calls.
constexpr std::uintptr_t stack_headroom = 32 << 10;

/// A thread or a signal's handler could end any loop.
bool runs_alone() {
  struct stat tasks = {};
  // A folder has two links, and one more for each folder in it.
  if (stat("/proc/self/task", &tasks) != 0 || tasks.st_nlink != 3) return false;
  // These come only from a fault, or when the job ends.
  constexpr std::array faults = {SIGSEGV, SIGBUS,  SIGFPE, SIGILL,
                                 SIGTRAP, SIGABRT, SIGSYS, SIGTERM};
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    const bool handled = action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
    if (handled && std::ranges::find(faults, signal) == faults.end()) return false;
  }
  return true;
}

}  // namespace

[[gnu::noinline]] LoopProver::Verdict LoopProver::program_pauses() {
  if (in_sandbox_) leave_sandbox();
  __builtin_unwind_init();  // Stores the program's registers in this frame.
  if (verdict_ == Verdict::open) run_below_padding(&LoopProver::compare);
  return verdict_;
}

void LoopProver::program_resumes() {
  if (recurred_ && verdict_ == Verdict::open) run_below_padding(&LoopProver::run_ahead);
}

/// What the work leaves on the stack differs each time. It must not turn up in the unused parts of
/// later frames, which are compared too.
[[gnu::noinline]] void LoopProver::run_below_padding(Work work) {
  std::array<std::byte, 4096> padding;
  asm volatile("" : "+m"(padding), "+m"(work));
  const int error = errno;
  (this->*work)(reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)));
  if (!in_sandbox_) errno = error;
}

bool LoopProver::find_stack(std::uintptr_t frame) {
  return for_each_mapping([&](const Mapping& mapping) {
    if (mapping.contains(frame)) stack_ = mapping;
    return true;
  });
}

void LoopProver::compare(std::uintptr_t frame) {
  const bool ready = stack_.end != 0 || (!under_valgrind() && runs_alone() && find_stack(frame));
  bytes_hashed_ += stack_.end - frame;
  if (!ready || !stack_.contains(frame) || ++pauses_ > most_pauses ||
      bytes_hashed_ > most_bytes_hashed) {
    verdict_ = Verdict::unknown;
    return;
  }
  const std::size_t digest =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(frame), stack_.end - frame});
  if (pauses_ > 1 && digest == digest_) {
    if (recurred_) verdict_ = Verdict::endless;
    recurred_ = true;
    pauses_ = 0;
  } else if (std::has_single_bit(pauses_)) {
    digest_ = digest;
  }
}

void LoopProver::run_ahead(std::uintptr_t frame) {
  const auto page = static_cast<std::uintptr_t>(getpagesize());
  const std::uintptr_t begin = std::max(stack_.begin, (frame - stack_headroom) / page * page);
  // A copy that is preempted fails by no fault of the program's.
  for (int attempt = 0; attempt < 3 && stack_.contains(frame); ++attempt) {
    if (enter_sandbox(begin, stack_.end, in_sandbox_) != Sandboxed::unknown) return;
  }
  verdict_ = Verdict::unknown;
}

}  // namespace tilecast::base
