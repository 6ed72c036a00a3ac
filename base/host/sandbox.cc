#include "base/host/sandbox.hpp"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>

#include "base/host/counters.hpp"
#include "base/host/mappings.hpp"

namespace tilecast::base {
namespace {

constinit Mapping allowed;

/// The page of the counters stays writable, and the rest of it is compared instead.
class CountersPage {
 public:
  [[nodiscard]] bool remember() {
    void* const page =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) return false;
    words_ = static_cast<Word*>(page);
    std::copy_n(first(), bytes / sizeof(Word), words_);
    return true;
  }
  [[nodiscard]] static bool make_writable() {
    return syscall(SYS_mprotect, first(), bytes, PROT_READ | PROT_WRITE) == 0;
  }
  [[nodiscard]] bool unchanged() const {
    for (std::size_t word = 0; word < bytes / sizeof(Word); ++word) {
      const bool counts = word * sizeof(Word) - address() % bytes < sizeof(Counters);
      if (!counts && words_[word] != first()[word]) return false;
    }
    return true;
  }

 private:
  using Word = std::uint64_t;
  static constexpr std::size_t bytes = 4096;

  static std::uintptr_t address() { return reinterpret_cast<std::uintptr_t>(&counters()); }
  static const volatile Word* first() { return reinterpret_cast<Word*>(address() / bytes * bytes); }

  Word* words_ = nullptr;
};
constinit CountersPage counters_page;

// The copy uses `syscall` for all that it does while memory is read-only, because the first call of
// any other function would store its address.

[[noreturn]] void exit_with(int status) {
  syscall(SYS_exit_group, status);
  __builtin_trap();
}

/// A fault then ends the copy without a core dump or a line in the kernel's log.
bool end_quietly_at_a_fault() {
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { exit_with(1); };
  for (const int signal : {SIGSEGV, SIGBUS, SIGSYS, SIGPROF}) sigaction(signal, &action, nullptr);
  const itimerval limit = {.it_interval = {}, .it_value = {.tv_sec = 0, .tv_usec = 500'000}};
  return sigprocmask(SIG_SETMASK, &action.sa_mask, nullptr) == 0 &&
         setitimer(ITIMER_PROF, &limit, nullptr) == 0;
}

bool protect(std::uintptr_t begin, std::uintptr_t end, int access) {
  return begin >= end || syscall(SYS_mprotect, begin, end - begin, access) == 0;
}

bool protect_memory(std::uintptr_t stack_begin, std::uintptr_t stack_end) {
  const auto make_read_only = [&](const Mapping& mapping) {
    return protect(mapping.begin, std::min(mapping.end, stack_begin), PROT_READ) &&
           protect(std::max(mapping.begin, stack_end), mapping.end, PROT_READ);
  };
  // Linux stores to the thread's own data when it preempts the thread, so that comes last.
  const auto thread_data = reinterpret_cast<std::uintptr_t>(&errno);
  Mapping last;
  if (has_counters && !counters_page.remember()) return false;
  return for_each_mapping([&](const Mapping& mapping) {
           if ((mapping.shared && !allowed.contains(mapping.begin)) || mapping.clock)
             return protect(mapping.begin, mapping.end, PROT_NONE);
           if (mapping.contains(thread_data)) last = mapping;
           return !mapping.writable || mapping.contains(thread_data) || make_read_only(mapping);
         }) &&
         make_read_only(last) && (!has_counters || CountersPage::make_writable());
}

bool forbid_system_calls() {
  std::array<sock_filter, 4> filter = {{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
  }};
  const sock_fprog program = {filter.size(), filter.data()};
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &program) == 0;
}

}  // namespace

Sandboxed enter_sandbox(std::uintptr_t stack_begin, std::uintptr_t stack_end, bool& inside) {
  // Unlike `fork`, this runs none of the program's handlers, and the copy's end sends no signal.
  const auto copy = static_cast<pid_t>(syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L));
  if (copy != 0) {
    int status = 0;
    const bool pure = copy > 0 && waitpid(copy, &status, __WALL) == copy && status == 0;
    return pure ? Sandboxed::pure : Sandboxed::unknown;
  }
  inside = true;
  const bool confined = end_quietly_at_a_fault() && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                        prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) == 0 &&
                        prctl(PR_SET_TSC, PR_TSC_SIGSEGV, 0, 0, 0) == 0 &&
                        protect_memory(stack_begin, stack_end) && forbid_system_calls();
  if (!confined) exit_with(1);
  return Sandboxed::inside;
}

void allow_in_sandbox(const void* first, std::size_t bytes) {
  allowed.begin = reinterpret_cast<std::uintptr_t>(first);
  allowed.end = allowed.begin + bytes;
}

void leave_sandbox() { exit_with(!has_counters || counters_page.unchanged() ? 0 : 1); }

}  // namespace tilecast::base
