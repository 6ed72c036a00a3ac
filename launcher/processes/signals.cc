// Blocks the launcher's signals, and reads them from a signalfd.
#include "launcher/processes/signals.hpp"

#include <sys/signalfd.h>

#include <cstring>

namespace tilecast::launcher {
namespace {

bool is_ignored(int signal) {
  struct sigaction action = {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

void restore_default(int signal) { static_cast<void>(std::signal(signal, SIG_DFL)); }

}  // namespace

std::string describe_signal(int signal) {
  const char* const name = sigabbrev_np(signal);
  return "signal " + std::to_string(signal) + " (" +
         (name != nullptr ? std::string("SIG") + name + ", " : "") + strsignal(signal) + ')';
}

Signals::Signals() {
  restore_default(SIGCHLD);  // If it were ignored, the cores would leave no status.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM}) sigaddset(&signals, signal);
  if (!is_ignored(SIGHUP)) sigaddset(&signals, SIGHUP);  // As under nohup.
  events_ = base::Descriptor(base::checked(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK),
                                           "cannot watch for signals"));
  poller_ = Poller::create(1);
  poller_->watch(events_.get(), 0);

  // Blocked, so that a failing write returns an error and does not kill the launcher.
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, &earlier_mask_);
}

Signals::~Signals() { pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr); }

void Signals::wait(std::chrono::milliseconds limit) {
  const bool reported = !poller_->wait(limit).empty();
  signalfd_siginfo event = {};
  while (read(events_.get(), &event, sizeof event) > 0) {
    if (event.ssi_signo != SIGCHLD && stop_request_ == 0) {
      stop_request_ = static_cast<int>(event.ssi_signo);
    }
  }
  if (reported) poller_->watch(events_.get(), 0);
}

int Signals::stop_request() {
  sigset_t pending;
  sigpending(&pending);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (stop_request_ == 0 && sigismember(&pending, signal) == 1) stop_request_ = signal;
  }
  return stop_request_;
}

void Signals::release_in_child() const {
  restore_default(SIGPIPE);  // Or a core could write for ever to a reader that has gone.
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

void Signals::exit_by_stop_signal() const {
  restore_default(stop_request_);
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, stop_request_);
  pthread_sigmask(SIG_UNBLOCK, &one, nullptr);
  static_cast<void>(raise(stop_request_));
  _exit(128 + stop_request_);  // The first process of a container ignores its own signals.
}

}  // namespace tilecast::launcher
