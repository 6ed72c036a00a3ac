#include "launcher/processes/poller.hpp"

#include <liburing.h>
#include <poll.h>
#include <sys/epoll.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "base/files/descriptor.hpp"

namespace tilecast::launcher {
namespace {

constexpr const char* cannot_watch = "cannot watch the cores";

/// liburing returns -errno. An interruption only ends the wait.
void check_uring(int result) {
  if (result >= 0 || result == -EINTR) return;
  throw std::system_error(-result, std::generic_category(), cannot_watch);
}

/// Uses only what liburing 2.1 has.
class UringPoller final : public Poller {
 public:
  /// The queues hold every request and every completion, so neither can overflow.
  explicit UringPoller(std::size_t capacity)
      : open_(io_uring_queue_init(static_cast<unsigned>(capacity), &ring_, 0) == 0) {}
  UringPoller(const UringPoller&) = delete;
  UringPoller& operator=(const UringPoller&) = delete;
  ~UringPoller() override {
    if (open_) io_uring_queue_exit(&ring_);
  }

  /// A seccomp filter may let a ring be made and still refuse its use. `IORING_FEAT_EXT_ARG` is not
  /// used itself: it shows that Linux is 5.11 or later.
  [[nodiscard]] bool works() {
    if (!open_ || (ring_.features & IORING_FEAT_EXT_ARG) == 0) return false;
    io_uring_prep_nop(io_uring_get_sqe(&ring_));
    if (io_uring_submit_and_wait(&ring_, 1) != 1) return false;
    io_uring_cq_advance(&ring_, 1);
    return true;
  }

  void watch(int descriptor, std::size_t tag) override {
    io_uring_sqe* const request = io_uring_get_sqe(&ring_);
    io_uring_prep_poll_add(request, descriptor, POLLIN);
    request->user_data = tag;
  }

  std::vector<std::size_t> wait(std::chrono::milliseconds limit) override {
    check_uring(io_uring_submit(&ring_));
    // Linux counts a sleep in io_uring_enter as waiting for I/O, so sleep on the ring's descriptor.
    pollfd completions = {.fd = ring_.ring_fd, .events = POLLIN, .revents = 0};
    const int count = poll(&completions, 1, static_cast<int>(limit.count()));
    if (errno != EINTR) base::checked(count, cannot_watch);
    io_uring_cqe* completion = nullptr;
    std::vector<std::size_t> ready;
    while (io_uring_peek_cqe(&ring_, &completion) == 0) {
      ready.push_back(completion->user_data);
      io_uring_cqe_seen(&ring_, completion);
    }
    return ready;
  }

 private:
  io_uring ring_ = {};
  bool open_;
};

class EpollPoller final : public Poller {
 public:
  void watch(int descriptor, std::size_t tag) override {
    epoll_event event = {.events = EPOLLIN | EPOLLONESHOT, .data = {.u64 = tag}};
    if (epoll_ctl(epoll_.get(), EPOLL_CTL_MOD, descriptor, &event) == 0) return;
    base::checked(epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, descriptor, &event), cannot_watch);
  }

  std::vector<std::size_t> wait(std::chrono::milliseconds limit) override {
    std::array<epoll_event, 64> events{};
    const int count = epoll_wait(epoll_.get(), events.data(), static_cast<int>(events.size()),
                                 static_cast<int>(limit.count()));
    if (errno != EINTR) base::checked(count, cannot_watch);
    std::vector<std::size_t> ready;
    for (int i = 0; i < count; ++i) {
      ready.push_back(std::size_t{events[static_cast<std::size_t>(i)].data.u64});
    }
    return ready;
  }

 private:
  base::Descriptor epoll_{base::checked(epoll_create1(EPOLL_CLOEXEC), cannot_watch)};
};

}  // namespace

std::unique_ptr<Poller> Poller::create(std::size_t capacity) {
  if (auto ring = std::make_unique<UringPoller>(capacity); ring->works()) return ring;
  return std::make_unique<EpollPoller>();
}

}  // namespace tilecast::launcher
