#include "bench/sweep/sweep.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <sstream>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <list>
#include <map>
#include <system_error>
#include <utility>

#include "base/files/files.hpp"
#include "base/host/memory.hpp"
#include "bench/results/wording.hpp"
#include "bench/sweep/saved_rows.hpp"
#include "bench/sweep/worker.hpp"

namespace tilecast::bench {
namespace {

using Clock = std::chrono::steady_clock;

/// The last line of a terminal.
class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { show(""); }

  void show(std::string text) const {
    if (!terminal_) return;
    winsize window{};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    if (window.ws_col > 1 && text.size() >= window.ws_col) text.resize(window.ws_col - 1U);
    std::fputs(("\r\033[K" + text).c_str(), stderr);
  }

  /// Writes a line that stays.
  void note(const std::string& text) const {
    show("");
    std::fputs((text.ends_with('\n') ? text : text + '\n').c_str(), stderr);
  }

 private:
  bool terminal_ = isatty(STDERR_FILENO) == 1;
};

std::string warnings_in(const std::string& errors) {
  std::string warnings;
  std::istringstream lines(errors);
  bool in_warning = false;
  for (std::string line; std::getline(lines, line);) {
    in_warning = line.starts_with("tilecast: warning") || (in_warning && line.starts_with(' '));
    if (in_warning) warnings += line + '\n';
  }
  return warnings;
}

class Sweep {
 public:
  Sweep(const std::vector<Task>& tasks, const SweepOptions& options)
      : tasks_(tasks), options_(options) {}

  SweepOutcome run(const std::function<Row(const Point&)>& measure) {
    if (!options_.output.empty()) resume();
    for (const Task* task : missing_tasks()) {
      while (!can_start(*task)) collect_one();
      running_.emplace_back(*task, [&] { return to_json({.rows = {measure(task->point)}}); });
    }
    while (!running_.empty()) collect_one();
    save();
    report_skipped();

    SweepOutcome outcome{results_here(), status_};
    for (const Task& task : tasks_) {
      if (rows_.contains(task.point)) outcome.results.rows.push_back(rows_[task.point]);
    }
    return outcome;
  }

 private:
  struct Running {
    Running(const Task& work, const std::function<std::string()>& body)
        : task(work), worker(body) {}

    const Task& task;
    Worker worker;
    Clock::time_point start = Clock::now();
  };

  struct Skipped {
    std::uint64_t points = 0;
    std::string first_reason;
  };

  void resume() {
    base::require_writable(options_.output);
    const Rows saved = saved_rows(options_.output);
    std::size_t stale = 0;
    for (const Task& task : tasks_) {
      const auto found = saved.find(task.point);
      if (found == saved.end()) continue;
      if (found->second.setup == task.setup) rows_.insert(*found);
      if (found->second.setup != task.setup) ++stale;
    }
    ended_ = rows_.size();
    if (ended_ > 0) {
      line_.note(
          fmt::format("tilecast: resuming; '{}' has {} of the points", options_.output, ended_));
    }
    if (stale > 0) {
      line_.note(
          fmt::format("tilecast: measuring {} again: the build, chip, host or program differs",
                      spell_count(stale, "saved point")));
    }
  }

  /// The largest chips come first, so that no long point is left to run alone at the end.
  [[nodiscard]] std::vector<const Task*> missing_tasks() const {
    std::vector<const Task*> missing;
    for (const Task& task : tasks_) {
      if (!rows_.contains(task.point)) missing.push_back(&task);
    }
    std::stable_sort(missing.begin(), missing.end(),
                     [](const Task* a, const Task* b) { return a->point.cores > b->point.cores; });
    return missing;
  }

  [[nodiscard]] bool can_start(const Task& task) const {
    std::uint64_t memory = task.memory;
    for (const Running& other : running_) memory += other.task.memory;
    return running_.empty() || (std::ssize(running_) < options_.jobs && memory <= memory_);
  }

  void collect_one() {
    line_.show(
        fmt::format("[{}/{}] {}", ended_, tasks_.size(), describe(running_.front().task.point)));
    int status = 0;
    const pid_t process = wait(&status);
    if (process < 0 && errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot wait for a worker");
    }
    const auto done = std::find_if(running_.begin(), running_.end(), [&](const Running& one) {
      return one.worker.process() == process;
    });
    if (done == running_.end()) return;
    record(done->task, done->worker.collect(status));
    unsaved_work_ += Clock::now() - done->start;
    running_.erase(done);
    ++ended_;
    // Saving rewrites the whole file. This keeps it to a tenth of the time, whatever its length.
    if (unsaved_work_ >= 10 * saving_time_) save();
  }

  void record(const Task& task, const Worker::Outcome& outcome) {
    const Point& point = task.point;
    if (outcome.status == 0) {
      if (options_.shows_stderr) {
        line_.note(fmt::format("tilecast: {}:\n{}", describe(point), outcome.errors));
      } else if (const std::string warnings = warnings_in(outcome.errors);
                 !warnings.empty() && !std::exchange(warned_, true)) {
        line_.note(warnings);  // Once, since many points would give the same.
      }
      Row row = parse_results(outcome.result, "a worker's result").rows.at(0);
      row.point = point;
      row.setup = task.setup;
      row.chip_name = task.chip_name;
      rows_[point] = unsaved_[point] = row;
    } else if (outcome.status != inapplicable_status) {
      if (!outcome.errors.empty()) line_.note(outcome.errors);
      line_.note(fmt::format("tilecast: {}: {}", describe(point), outcome.result));
      status_ = std::max(status_, outcome.status == 2 ? 2 : 1);
    } else if (!task.optional) {
      Skipped& skipped = skipped_[{point.op, point.algorithm}];
      if (skipped.points++ == 0) skipped.first_reason = describe(point) + ": " + outcome.result;
    }
  }

  void save() {
    if (options_.output.empty()) return;
    const Clock::time_point start = Clock::now();
    save_rows(options_.output, std::exchange(unsaved_, {}));
    unsaved_work_ = {};
    saving_time_ = Clock::now() - start;
  }

  void report_skipped() {
    for (const auto& [name, skipped] : skipped_) {
      const bool ran = std::any_of(rows_.begin(), rows_.end(), [&, &name = name](const auto& row) {
        return std::pair(row.first.op, row.first.algorithm) == name;
      });
      line_.note(ran ? fmt::format("tilecast: skipped {}, first {}",
                                   spell_count(skipped.points, "point"), skipped.first_reason)
                     : "tilecast: " + skipped.first_reason);
      if (!ran) status_ = 2;
    }
  }

  const std::vector<Task>& tasks_;
  const SweepOptions& options_;
  std::uint64_t memory_ = usable_memory();
  StatusLine line_;
  std::list<Running> running_;
  std::size_t ended_ = 0;
  int status_ = 0;
  bool warned_ = false;
  Rows rows_;
  Rows unsaved_;
  Clock::duration unsaved_work_{};
  Clock::duration saving_time_{};
  std::map<std::pair<std::string, std::string>, Skipped> skipped_;  ///< By op and algorithm.
};

}  // namespace

SweepOutcome run_sweep(const std::vector<Task>& tasks, const SweepOptions& options,
                       const std::function<Row(const Point&)>& measure) {
  return Sweep(tasks, options).run(measure);
}

std::string describe(const Point& point) {
  std::vector<std::string> parts = assignments(point.settings);
  parts.insert(parts.begin(), {point.op + ' ' + point.algorithm,
                               spell_count(static_cast<std::uint64_t>(point.cores), "core")});
  if (!point.chip.empty()) parts[1] += " of " + point.chip;
  if (point.bytes > 0) {
    parts.push_back(point.op == program_op ? fmt::format("size {}", point.bytes)
                                           : spell_bytes(point.bytes));
  }
  return join(parts, ", ");
}

std::uint64_t usable_memory() {
  static const std::uint64_t total = base::total_memory();  // It is asked for each point.
  return total / 4 * 3;
}

}  // namespace tilecast::bench
