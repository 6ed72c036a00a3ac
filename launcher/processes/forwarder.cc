// The thread that reads the cores' pipes and writes their lines to stdout and stderr.
#include "launcher/processes/forwarder.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "launcher/processes/poller.hpp"

namespace tilecast::launcher {
namespace {

using namespace std::chrono_literals;

/// On a terminal, a line that stays unfinished for so long is shown as it is: it may be a prompt.
constexpr auto prompt_delay = 100ms;

bool same_file(int one, int other) {
  struct stat first = {};
  struct stat second = {};
  return fstat(one, &first) == 0 && fstat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

/// Returns 0 or the error. The descriptor may have been inherited as non-blocking.
int write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd writable = {.fd = descriptor, .events = POLLOUT, .revents = 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

}  // namespace

Forwarder::Forwarder(bool tag_output, Capture capture)
    : tag_output_(tag_output),
      capture_(std::move(capture)),
      buffer_(std::size_t{64} << 10, '\0'),
      stop_(base::checked(eventfd(0, EFD_CLOEXEC), "cannot forward the cores' output")) {
  auto& [out, error] = sinks_;
  out.descriptor = STDOUT_FILENO;
  out.terminal = !capture_ && isatty(STDOUT_FILENO) != 0;
  out.merger = &mergers_.front();
  error.descriptor = STDERR_FILENO;
  error.terminal = isatty(STDERR_FILENO) != 0;
  const bool joined = !capture_ && same_file(STDOUT_FILENO, STDERR_FILENO);
  error.merger = joined ? out.merger : &mergers_.back();
}

Forwarder::~Forwarder() { eventfd_write(stop_.get(), 1); }

base::Descriptor Forwarder::connect(int core, int stream) {
  std::array<int, 2> ends{};
  base::checked(pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe for a core's output");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  sources_.push_back({.pipe = base::Descriptor(ends[0]),
                      .sink = stream == STDOUT_FILENO ? &sinks_.front() : &sinks_.back(),
                      .lines = {tag_output_ ? '[' + std::to_string(core) + "] " : "", ""}});
  return base::Descriptor(ends[1]);
}

void Forwarder::start() { thread_ = std::async(std::launch::async, &Forwarder::run, this); }

std::string Forwarder::failure() const {
  for (const Sink& sink : sinks_) {
    if (sink.error == 0 || sink.error == EPIPE) continue;
    return std::string("cannot write to standard ") +
           (sink.descriptor == STDOUT_FILENO ? "output: " : "error: ") +
           std::generic_category().message(sink.error);
  }
  return "";
}

bool Forwarder::finish(std::chrono::milliseconds limit) {
  eventfd_write(stop_.get(), 1);
  if (thread_.wait_for(limit) != std::future_status::ready) return false;
  thread_.get();
  return true;
}

void Forwarder::end_error_line() { write(sinks_.back(), sinks_.back().merger->end_line()); }

void Forwarder::run() {
  // The pipes close when this function ends, so that no core stays blocked if it throws.
  std::deque<Source> sources = std::move(sources_);
  const std::size_t stop = sources.size();
  const std::unique_ptr<Poller> poller = Poller::create(sources.size() + 1);
  poller->watch(stop_.get(), stop);
  for (std::size_t i = 0; i < sources.size(); ++i) poller->watch(sources[i].pipe.get(), i);

  for (bool stopped = false; !stopped;) {
    const std::vector<std::size_t> ready = poller->wait(prompt_delay);
    for (const std::size_t tag : ready) {
      stopped |= tag == stop;
      if (tag == stop) continue;
      forward(sources[tag]);
      if (sources[tag].pipe) poller->watch(sources[tag].pipe.get(), tag);
    }
    if (!ready.empty()) continue;
    for (Source& source : sources) {
      if (source.sink->terminal) write(*source.sink, source.sink->merger->flush(source.lines));
    }
  }
  for (Source& source : sources) drain(source);
}

// Reads once, and closes the pipe at its end, or if there is nowhere to write.
std::size_t Forwarder::forward(Source& source) {
  Sink& sink = *source.sink;
  const ssize_t result = read(source.pipe.get(), buffer_.data(), buffer_.size());
  if (result < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
  const std::size_t length = result > 0 ? static_cast<std::size_t>(result) : 0;
  write(sink, sink.merger->add(source.lines, {buffer_.data(), length}));
  if (length == 0 || sink.error != 0) source.pipe = base::Descriptor();
  return length;
}

// Reads only what the pipe holds now, since a process outside the job may hold the other end.
void Forwarder::drain(Source& source) {
  int waiting = 0;
  if (source.pipe) ioctl(source.pipe.get(), FIONREAD, &waiting);
  while (waiting > 0 && source.pipe) waiting -= std::max(1, static_cast<int>(forward(source)));
  write(*source.sink, source.sink->merger->flush(source.lines));
  if (tag_output_) write(*source.sink, source.sink->merger->end_line());
}

void Forwarder::write(Sink& sink, std::string_view text) {
  if (text.empty() || sink.error != 0) return;
  if (capture_ && sink.descriptor == STDOUT_FILENO) return capture_(text);
  sink.error = write_all(sink.descriptor, text);
}

}  // namespace tilecast::launcher
