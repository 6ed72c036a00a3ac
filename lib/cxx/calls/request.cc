#include "tilecast/request.hpp"

#include <new>

#include "lib/cxx/calls/arguments.hpp"
#include "lib/runtime/completion_queue.hpp"

namespace tilecast {
namespace detail {

/// The requests that were last passed to `wait_any`. They tell it when they are assigned or
/// destroyed, so that the next call with much the same range need not look at them all.
class WaitSet {
 public:
  /// Null only if all the requests are empty.
  static WaitSet* of(std::span<Request> requests) {
    WaitSet* set = requests.empty() ? nullptr : requests.front().set_;
    if (set != nullptr && !set->range_.empty()) {
      set->cover(requests);
      // The requests may have outlived the job that made the set, and now belong to another.
      const Pending* const example = set->queue_.any();
      if (example == nullptr || example->team->backend == &set->backend_) return set;
    }
    set = make(requests);
    if (set != nullptr) set->cover(requests);
    return set;
  }

  std::optional<std::size_t> wait_any(Site site) {
    const Pending* const example = queue_.any();
    if (example == nullptr) return std::nullopt;
    const mpb::Call begun = example->call;
    const lib::Observed observed(backend_,
                                 lib::waiting_for(begun, "wait_any", {site.file, site.line}));
    auto* const request = static_cast<Request*>(queue_.await().holder);
    request->finish();
    return static_cast<std::size_t>(request - range_.data());
  }

  void watch(Request& request) {
    request.pending_->holder = &request;
    queue_.add(*request.pending_);
  }

  /// It may destroy this set.
  void remove(Request& request) {
    if (request.pending_ != nullptr) request.unwatch();
    request.set_ = nullptr;
    if (!range_.empty() && &request == &range_.front()) {
      range_ = range_.subspan(1);
    } else {
      range_ = range_.first(!range_.empty() && &request == &range_.back() ? range_.size() - 1 : 0);
    }
    if (--members_ > 0) return;
    base::Arena& arena = backend_.arena();
    this->~WaitSet();
    arena.release(this);
  }

 private:
  explicit WaitSet(lib::Backend& backend) : backend_(backend), hold_(backend), queue_(backend) {}

  static WaitSet* make(std::span<Request> requests) {
    for (const Request& request : requests) {
      if (request.pending_ == nullptr) continue;
      lib::Backend& backend = *request.pending_->team->backend;
      return new (lib::reserve_private(backend, sizeof(WaitSet))) WaitSet(backend);
    }
    return nullptr;
  }

  /// The set is new, or the first of `requests` lies in its range.
  void cover(std::span<Request> requests) {
    while (!range_.empty() && range_.data() != requests.data()) remove(range_.front());
    while (range_.size() > requests.size()) remove(range_.back());
    for (Request& request : requests.subspan(range_.size())) {
      if (request.set_ != nullptr) request.leave_set();
      request.set_ = this;
      ++members_;
      if (request.pending_ != nullptr) watch(request);
    }
    range_ = requests;
  }

  lib::Backend& backend_;
  lib::RuntimeHold hold_;
  lib::CompletionQueue queue_;
  std::size_t members_ = 0;
  /// The members. Once one has left from the middle, this is empty, and the set is not used again.
  std::span<Request> range_;
};

}  // namespace detail

std::optional<std::size_t> wait_any(std::span<Request> requests, detail::Site site) {
  detail::WaitSet* const set = detail::WaitSet::of(requests);
  return set != nullptr ? set->wait_any(site) : std::nullopt;
}

void wait_all(std::span<Request> requests, detail::Site site) {
  for (Request& request : requests) request.await("wait_all", site);
}

bool Request::test(detail::Site site) {
  if (pending_ == nullptr) return true;
  lib::Backend& backend = *pending_->team->backend;
  const mpb::Call begun = pending_->call;
  const lib::Observed observed(backend,
                               lib::waiting_for(begun, "Request::test", {site.file, site.line}));
  backend.progress().poll();
  if (!backend.requests().complete(*pending_)) {
    backend.progress().relax();
    return false;
  }
  finish();
  return true;
}

Received Request::wait(detail::Site site) {
  await(site.file != nullptr ? "Request::wait" : "~Request", site);
  return received_;
}

bool Request::cancel(detail::Site site) {
  if (pending_ == nullptr) return false;
  const mpb::Call begun = pending_->call;
  const lib::Observed observed(*pending_->team->backend,
                               lib::waiting_for(begun, "Request::cancel", {site.file, site.line}));
  if (!lib::cancel_request(*pending_)) return false;
  finish();
  return true;
}

void Request::watch() { set_->watch(*this); }
void Request::unwatch() { lib::CompletionQueue::remove(*pending_); }
void Request::leave_set() { set_->remove(*this); }

void Request::await(const char* call, detail::Site site) {
  if (pending_ == nullptr) return;
  const mpb::Call begun = pending_->call;
  const lib::Observed observed(*pending_->team->backend,
                               lib::waiting_for(begun, call, {site.file, site.line}));
  finish();
}

void Request::finish() {
  const detail::TeamState& team = *pending_->team;
  const std::size_t element_bytes = pending_->element_bytes;
  received_ = lib::received_of(team, lib::finish_request(*release()), element_bytes);
}

void Request::abandon() {
  lib::Backend& backend = *pending_->team->backend;
  if (backend.requests().complete(*pending_) || backend.messages().cancel(*pending_)) {
    finish();
  } else {
    backend.fail_later("an exception destroyed a request that was still under way");
  }
}

}  // namespace tilecast
