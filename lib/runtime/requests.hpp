// The three kinds of non-blocking operation, from their creation until they are retired.
#pragma once

#include "lib/runtime/backend.hpp"
#include "lib/runtime/progress_engine.hpp"
#include "lib/runtime/request_state.hpp"
#include "lib/runtime/team_context.hpp"
#include "rma/access/one_sided.hpp"

namespace tilecast::lib {

struct CollectiveRequest : RequestState {
  static constexpr Kind own_kind = Kind::collective;
  QueuedTask queued;
};

struct MessageRequest : RequestState {
  static constexpr Kind own_kind = Kind::message;
  rma::MessageOp transfer;
};

/// Null if the operation is of another kind.
template <class Wanted>
Wanted* pending_as(Pending& pending) {
  auto& operation = static_cast<RequestState&>(pending);
  return operation.kind == Wanted::own_kind ? &static_cast<Wanted&>(operation) : nullptr;
}

template <mpb::Port P>
class PortRequests final : public Requests {
 public:
  PortRequests(P& port, ProgressEngine<P>& progress, rma::OneSided<P>& one_sided)
      : port_(port), progress_(progress), one_sided_(one_sided) {}

  Pending* begin_nothing(TeamState& team, const Arrival& arrival) override {
    auto& pending = make_pending<MessageRequest>(team);
    pending.transfer.done = true;
    pending.transfer.arrival = arrival;
    return &pending;
  }

  bool report_completion(Pending& pending) override {
    if (auto* message = pending_as<MessageRequest>(pending)) {
      message->transfer.completion = &pending;
      return message->transfer.done;
    }
    auto* collective = pending_as<CollectiveRequest>(pending);
    if (collective == nullptr) return true;
    collective->queued.completion = &pending;
    return complete(pending);
  }

  bool complete(Pending& pending) override {
    if (auto* message = pending_as<MessageRequest>(pending)) {
      rma::messages::await_dma(port_, message->transfer);
      return message->transfer.done;
    }
    if (const auto* collective = pending_as<CollectiveRequest>(pending)) {
      return TeamContext<P>::of(*pending.team).complete(collective->queued);
    }
    // A put or get needs no other core, so a test may as well wait for it.
    one_sided_.complete(static_cast<MoveRequest&>(pending).number);
    return true;
  }

  Arrival retire(Pending& pending) override {
    progress_.wait_until([&] { return complete(pending); });
    const auto* message = pending_as<MessageRequest>(pending);
    const Arrival arrival = message != nullptr ? message->transfer.arrival : Arrival{};
    pending.unlink();
    --pending.team->dependants;
    base::Arena& arena = pending.team->backend->arena();
    arena.release(pending.owned);
    arena.release(&pending);
    return arrival;
  }

 private:
  P& port_;
  ProgressEngine<P>& progress_;
  rma::OneSided<P>& one_sided_;
};

}  // namespace tilecast::lib
