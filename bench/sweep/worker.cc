// A child's output goes to files in memory, so it never waits for a reader.
#include "bench/sweep/worker.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

namespace tilecast::bench {
namespace {

/// At most its last MiB.
std::string contents_of(int file) {
  constexpr off_t most = off_t{1} << 20U;
  const off_t end = std::max<off_t>(0, lseek(file, 0, SEEK_END));
  std::string text(static_cast<std::size_t>(std::min(end, most)), '\0');
  const ssize_t length = pread(file, text.data(), text.size(), end - std::min(end, most));
  text.resize(static_cast<std::size_t>(std::max<ssize_t>(0, length)));
  return text;
}

[[noreturn]] void finish(int file, int status, const std::string& result) {
  const bool whole = write(file, result.data(), result.size()) == std::ssize(result);
  _exit(whole ? status : 1);
}

[[noreturn]] void perform(const std::function<std::string()>& work, int result) {
  try {
    finish(result, 0, work());
  } catch (const Inapplicable& reason) {
    finish(result, inapplicable_status, reason.what());
  } catch (const std::invalid_argument& error) {
    finish(result, 2, error.what());
  } catch (const std::bad_alloc&) {
    finish(result, 1, "out of memory");
  } catch (const std::exception& error) {
    finish(result, 1, error.what());
  }
}

}  // namespace

Worker::Worker(const std::function<std::string()>& work)
    : result_(memfd_create("result", MFD_CLOEXEC)), errors_(memfd_create("errors", MFD_CLOEXEC)) {
  const pid_t parent = getpid();
  std::fflush(nullptr);
  std::signal(SIGCHLD, SIG_DFL);  // An inherited SIG_IGN would lose the child's status.
  if (result_ >= 0 && errors_ >= 0) process_ = fork();
  if (process_ < 0) {
    const int error = errno;
    close(result_);
    close(errors_);
    throw std::system_error(error, std::generic_category(), "cannot start a worker");
  }
  if (process_ > 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(errors_, STDERR_FILENO);
  perform(work, result_);
}

Worker::~Worker() {
  if (process_ > 0 && kill(process_, SIGKILL) == 0) waitpid(process_, nullptr, 0);
  close(result_);
  close(errors_);
}

Worker::Outcome Worker::collect(int wait_status) {
  process_ = -1;
  Outcome outcome{1, contents_of(result_), contents_of(errors_)};
  if (WIFSIGNALED(wait_status)) {
    outcome.result = strsignal(WTERMSIG(wait_status));
  } else if (!outcome.result.empty()) {
    outcome.status = WEXITSTATUS(wait_status);
  } else {
    outcome.result = "it exited with status " + std::to_string(WEXITSTATUS(wait_status));
  }
  return outcome;
}

}  // namespace tilecast::bench
