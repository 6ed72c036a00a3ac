// Waits until some of many descriptors can be read: with io_uring, or with epoll where the kernel
// or a container refuses that.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <vector>

namespace tilecast::launcher {

/// It belongs to the thread that made it.
class Poller {
 public:
  /// For up to `capacity` descriptors at a time.
  static std::unique_ptr<Poller> create(std::size_t capacity);

  Poller() = default;
  Poller(const Poller&) = delete;
  Poller& operator=(const Poller&) = delete;
  virtual ~Poller() = default;

  /// Asks for one report of `tag`. The descriptor must stay open until then.
  virtual void watch(int descriptor, std::size_t tag) = 0;
  /// The tags that are ready, if any are within `limit`.
  virtual std::vector<std::size_t> wait(std::chrono::milliseconds limit) = 0;
};

}  // namespace tilecast::launcher
