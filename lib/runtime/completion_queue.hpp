// Some requests, of which an interface wants whichever completes first. Each call takes constant
// time, however many there are.
#pragma once

#include "lib/runtime/backend.hpp"

namespace tilecast::lib {

class CompletionQueue {
 public:
  explicit CompletionQueue(Backend& backend) : backend_(backend) {}

  /// A request is in one queue at most, until it is removed or retired.
  void add(Pending& pending) {
    pending.report_to = &complete_;
    if (!pending.team->backend->requests().report_completion(pending))
      return under_way_.push_back(pending);
    // The oldest goes first, so that an interface that fills a new queue each time starves none.
    const Pending* const first = first_complete();
    if (first != nullptr && pending.serial < first->serial) return complete_.push_front(pending);
    complete_.push_back(pending);
  }
  static void remove(Pending& pending) {
    pending.report_to = nullptr;
    pending.unlink();
  }

  /// Each is null if there is none.
  [[nodiscard]] Pending* first_complete() const { return static_cast<Pending*>(complete_.front()); }
  [[nodiscard]] Pending* any() const {
    return complete_.empty() ? static_cast<Pending*>(under_way_.front()) : first_complete();
  }

  /// Waits for `first_complete`. The queue must not be empty.
  Pending& await() {
    // Poll in any case, or requests that are complete as they begin could starve the others.
    backend_.progress().poll();
    backend_.progress().wait_until(
        [](void* queue) { return !static_cast<CompletionQueue*>(queue)->complete_.empty(); }, this);
    return *first_complete();
  }

 private:
  Backend& backend_;
  base::IntrusiveList<rma::Completion> under_way_;
  base::IntrusiveList<rma::Completion> complete_;
};

}  // namespace tilecast::lib
