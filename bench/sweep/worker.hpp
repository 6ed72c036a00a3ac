// A child process that does one piece of work. A crash there does not reach the parent, and all its
// memory is returned when it ends.
#pragma once

#include <sys/types.h>

#include <functional>
#include <stdexcept>
#include <string>

namespace tilecast::bench {

/// Thrown by work that turns out not to apply, such as a tree that does not fit the MPB.
class Inapplicable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline constexpr int inapplicable_status = 3;

class Worker {
 public:
  struct Outcome {
    /// 0; `inapplicable_status`; 2 after std::invalid_argument; 1 after any other failure.
    int status = 0;
    std::string result;  ///< What the work returned, or else why it did not.
    std::string errors;  ///< What it wrote to stderr.
  };

  /// Starts the work, with an empty stdin. The child dies with this process.
  explicit Worker(const std::function<std::string()>& work);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  [[nodiscard]] pid_t process() const { return process_; }
  /// Call it once `wait` has reported the process, with the status that it gave.
  Outcome collect(int wait_status);

 private:
  int result_;
  int errors_;
  pid_t process_ = -1;
};

}  // namespace tilecast::bench
