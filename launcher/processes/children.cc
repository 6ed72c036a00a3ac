// Forks, reaps and kills the processes of a job.
#include "launcher/processes/children.hpp"

#include <dirent.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <charconv>
#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "base/host/kernel_files.hpp"

namespace tilecast::launcher {
namespace {

using namespace std::chrono_literals;

/// From the first signal to SIGKILL: time for a handler to save the program's work, and well within
/// the 2 s in which a job must end.
constexpr auto grace = 500ms;

bool has_children() {
  siginfo_t ignored = {};
  return waitid(P_ALL, 0, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/// 0 if the process has gone.
pid_t parent_of(pid_t process) {
  const std::string status = "/proc/" + std::to_string(process) + "/status";
  return static_cast<pid_t>(base::kernel_number(status, "PPid:").value_or(0));
}

std::set<pid_t> list_children() {
  std::set<pid_t> children;
  if (!has_children()) return children;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir("/proc"), closedir);
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    pid_t process = 0;
    std::from_chars(name.data(), name.data() + name.size(), process);
    if (process > 0 && parent_of(process) == getpid()) children.insert(process);
  }
  return children;
}

}  // namespace

Children::Children(Signals& signals) : signals_(signals), unrelated_(list_children()) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

Children::~Children() {
  end(SIGKILL);
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

void Children::spawn(int core, const std::function<void()>& body) {
  const pid_t launcher = getpid();
  const pid_t process = fork();
  if (process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The launcher may have died before that call.
    if (getppid() == launcher) [&body]() noexcept { body(); }();
    _exit(1);
  }
  add(core, process);
}

bool Children::adopts_orphans() {
  int adopts = 0;
  return prctl(PR_GET_CHILD_SUBREAPER, &adopts) == 0 && adopts != 0;
}

void Children::add(int core, pid_t process) {
  if (process < 0) {
    const int error = errno;
    throw std::system_error(
        error, std::generic_category(),
        "cannot start core " + std::to_string(core) +
            (error == EAGAIN ? " (raise the limit on processes, ulimit -u)" : ""));
  }
  cores_.emplace(process, core);
}

std::optional<Children::Exit> Children::reap() {
  int status = 0;
  for (pid_t process = 0; (process = waitpid(-1, &status, WNOHANG)) > 0;) {
    unrelated_.erase(process);
    if (const auto core = cores_.extract(process)) return Exit{core.mapped(), status};
  }
  return std::nullopt;
}

// A child's id is not reused until it has been reaped, so no signal reaches the wrong process.
std::set<pid_t> Children::remaining() {
  while (reap()) {
  }
  std::set<pid_t> processes;
  for (const auto& [process, core] : cores_) processes.insert(process);
  if (processes.empty()) processes = list_children();
  for (const pid_t process : unrelated_) processes.erase(process);
  return processes;
}

void Children::end(int signal) {
  const auto deadline = std::chrono::steady_clock::now() + grace;
  std::set<pid_t> signalled;
  for (std::set<pid_t> left; !(left = remaining()).empty(); signals_.wait(20ms)) {
    const bool overdue = std::chrono::steady_clock::now() > deadline;
    bool reached_any = false;
    for (const pid_t process : left) {
      const int next = overdue ? SIGKILL : signalled.insert(process).second ? signal : 0;
      reached_any |= kill(process, next) == 0;
    }
    if (!reached_any) return;  // They now belong to another user.
  }
}

}  // namespace tilecast::launcher
