// Copies the cores' output to the launcher's own. It has its own thread, so that a stalled reader
// blocks the cores that write, but never the supervision of the job.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <deque>
#include <functional>
#include <future>
#include <string>
#include <string_view>

#include "base/files/descriptor.hpp"
#include "launcher/processes/line_merger.hpp"

namespace tilecast::launcher {

class Forwarder {
 public:
  using Capture = std::function<void(std::string_view)>;

  /// `capture`, if set, takes the place of stdout.
  Forwarder(bool tag_output, Capture capture);
  Forwarder(const Forwarder&) = delete;
  Forwarder& operator=(const Forwarder&) = delete;
  ~Forwarder();

  /// The write end of a new pipe to STDOUT_FILENO or STDERR_FILENO. Only before `start`.
  base::Descriptor connect(int core, int stream);
  void start();

  /// Why output was lost, or empty. A reader that went away is no such case: the cores then get
  /// SIGPIPE, as they would without a launcher.
  [[nodiscard]] std::string failure() const;
  /// True if some output could not be written, for whatever reason.
  [[nodiscard]] bool write_failed() const { return sinks_[0].error != 0 || sinks_[1].error != 0; }

  /// Call when all cores have ended. Forwards what the pipes still hold, and returns false if that
  /// takes longer than `limit`. It may then be called again.
  bool finish(std::chrono::milliseconds limit);
  /// After `finish`: lets the launcher's own message begin a line.
  void end_error_line();

 private:
  struct Sink {
    int descriptor = -1;
    LineMerger* merger = nullptr;
    bool terminal = false;
    std::atomic<int> error = 0;
  };
  struct Source {
    base::Descriptor pipe;
    Sink* sink = nullptr;
    LineSource lines;
  };

  void run();
  std::size_t forward(Source& source);
  void drain(Source& source);
  void write(Sink& sink, std::string_view text);

  bool tag_output_;
  Capture capture_;
  std::array<LineMerger, 2> mergers_;
  std::array<Sink, 2> sinks_;  ///< stdout, stderr
  std::deque<Source> sources_;
  std::string buffer_;
  base::Descriptor stop_;
  std::future<void> thread_;
};

}  // namespace tilecast::launcher
