// Starts a job's processes, supervises them, and decides the job's exit status.
#include "launcher/processes/launcher.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <sstream>
#include <utility>

#include "base/files/descriptor.hpp"
#include "launcher/processes/children.hpp"
#include "launcher/processes/core_process.hpp"
#include "launcher/processes/forwarder.hpp"
#include "launcher/processes/open_file_limit.hpp"
#include "launcher/processes/signals.hpp"
#include "launcher/processes/source_lines.hpp"
#include "lib/start/launch/fork_server.hpp"

namespace tilecast::launcher {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// How often the machine is asked whether the job can go on.
constexpr auto poll_interval = 50ms;
/// How long a launcher that was told to stop waits for the reader of its output.
constexpr auto output_grace = 500ms;

class Launch {
 public:
  Launch(const Job& job, Machine& machine)
      : job_(job),
        machine_(machine),
        processes_(machine.mode() == hosted::Mode::one_process ? 1 : machine.cores()),
        files_(processes_),
        forwarder_(job.tag_output, job.capture) {}

  JobResult run() {
    start_cores();
    forwarder_.start();
    machine_.started();
    JobResult result = supervise();

    const int stop = signals_.stop_request();
    children_.end(stop != 0 ? stop : !result.finished() ? SIGTERM : 0);
    // Wait for a slow reader, unless a signal requests a stop.
    while (!forwarder_.finish(output_grace) && signals_.stop_request() == 0) {
    }
    if (signals_.stop_request() != 0) signals_.exit_by_stop_signal();

    if (result.message.empty()) result = lost_output().value_or(result);
    result.modules = modules_;
    if (result.message.empty()) return result;
    forwarder_.end_error_line();
    for (const base::Descriptor& socket : sockets_)
      hosted::receive_abort_message(socket.get(), &modules_);
    result.message = with_source_lines(result.message, modules_);
    return result;
  }

 private:
  void start_cores() {
    // Native cores differ from the start, in their CPUs. A few are started before any offer comes.
    std::optional<hosted::ForkServer> server;
    if (machine_.mode() == hosted::Mode::emulated && processes_ > 8 && Children::adopts_orphans())
      server.emplace();
    for (int core = 0; core < processes_ && signals_.stop_request() == 0; ++core) {
      start(core, server ? &*server : nullptr);
    }
  }

  void start(int core, hosted::ForkServer* server) {
    std::array<int, 2> ends{};
    base::checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()),
                  "cannot make a socket for a core");
    sockets_.emplace_back(ends[0]);
    const base::Descriptor socket(ends[1]);
    const base::Descriptor output = forwarder_.connect(core, STDOUT_FILENO);
    const base::Descriptor error = forwarder_.connect(core, STDERR_FILENO);
    if (server != nullptr && server->is_ready()) {
      const pid_t forked = server->fork_core(core, {socket.get(), output.get(), error.get()});
      // Ctrl-C ends the server too.
      if (forked >= 0 || signals_.stop_request() == 0) children_.add(core, forked);
      return;
    }

    CoreProcess process;
    process.arguments = machine_.command(core, job_.command);
    process.path = find_program(process.arguments.at(0));
    process.info = info_for(core, socket.get());
    process.input = core == 0 ? STDIN_FILENO : no_input_.get();
    process.output = output.get();
    process.error = error.get();
    children_.spawn(core, [&] {
      signals_.release_in_child();
      files_.restore();
      machine_.prepare(core);
      if (core == 0 && server != nullptr) server->invite(process.path);
      exec_core(std::move(process));
    });
  }

  [[nodiscard]] hosted::LaunchInfo info_for(int core, int socket) const {
    return {.socket = socket,
            .mode = machine_.mode(),
            .segment = machine_.segment(),
            .remote_memory = machine_.remote_memory(),
            .core = core,
            .algorithms = hosted::join_algorithms(job_.algorithms),
            .plugins = job_.plugins};
  }

  JobResult supervise() {
    for (;; signals_.wait(poll_interval)) {
      while (const std::optional<Children::Exit> exit = children_.reap()) {
        if (std::optional<JobResult> result = check_exit(*exit)) return *result;
      }
      if (signals_.stop_request() != 0) return {};
      if (std::optional<JobResult> result = machine_.failure()) return *result;
      if (std::optional<JobResult> result = lost_output()) return *result;
      if (!children_.any_core_left()) return {};
      if (job_.timeout && Clock::now() - start_ >= *job_.timeout) return timed_out();
    }
  }

  /// Empty if the job goes on.
  std::optional<JobResult> check_exit(const Children::Exit& exit) {
    // Look for an abort message whatever the status, which a wrapper script may have hidden.
    const int socket = sockets_[static_cast<std::size_t>(exit.core)].get();
    if (std::optional<hosted::AbortMessage> failure =
            hosted::receive_abort_message(socket, &modules_)) {
      return JobResult{failure->status, std::move(failure->message), /*aborted=*/true};
    }
    if (exit.wait_status == 0) {
      machine_.exited(exit.core);
      return std::nullopt;
    }
    if (std::optional<JobResult> result = machine_.failure()) return result;

    // A SIGKILL comes from outside, whichever core is running.
    const bool killed = WIFSIGNALED(exit.wait_status) && WTERMSIG(exit.wait_status) == SIGKILL;
    const int running = killed ? -1 : machine_.running_core();
    const int core = processes_ < machine_.cores() ? running : exit.core;
    const std::string who =
        core < 0 ? "the process that runs all cores" : "core " + std::to_string(core);
    if (WIFEXITED(exit.wait_status)) {
      const int status = WEXITSTATUS(exit.wait_status);
      return JobResult{status, who + " exited with status " + std::to_string(status)};
    }
    const int signal = WTERMSIG(exit.wait_status);
    if (signal == SIGPIPE && forwarder_.write_failed()) return JobResult{128 + signal, ""};
    return JobResult{128 + signal, who + " was killed by " + describe_signal(signal)};
  }

  [[nodiscard]] std::optional<JobResult> lost_output() const {
    std::string failure = forwarder_.failure();
    if (failure.empty()) return std::nullopt;
    return JobResult{1, std::move(failure)};
  }

  JobResult timed_out() {
    std::ostringstream message;
    message << "the job timed out after " << job_.timeout->count() << " s"
            << list_activities(machine_);
    return {timeout_status, message.str()};
  }

  const Job& job_;
  Machine& machine_;
  int processes_;
  Clock::time_point start_ = Clock::now();
  OpenFileLimit files_;
  Signals signals_;
  base::Descriptor no_input_{
      base::checked(open("/dev/null", O_RDONLY | O_CLOEXEC), "cannot open /dev/null")};
  std::vector<base::Descriptor> sockets_;  ///< By core.
  std::set<std::string> modules_;
  Forwarder forwarder_;
  Children children_{signals_};  ///< Last, so that an exception ends the processes first.
};

}  // namespace

JobResult launch(const Job& job, Machine& machine) { return Launch(job, machine).run(); }

}  // namespace tilecast::launcher
