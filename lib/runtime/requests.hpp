// The three kinds of non-blocking operation, from their creation until they are retired.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>

#include "lib/runtime/backend.hpp"
#include "lib/runtime/progress_engine.hpp"
#include "lib/runtime/team_context.hpp"
#include "rma/access/one_sided.hpp"

namespace tilecast::lib {

struct RequestState : Pending {
  enum class Kind : std::uint8_t { collective, message, move };
  Kind kind = Kind::collective;
};

struct CollectiveRequest : RequestState {
  static constexpr Kind own_kind = Kind::collective;
  QueuedTask queued;
};

struct MessageRequest : RequestState {
  static constexpr Kind own_kind = Kind::message;
  rma::MessageOp transfer;
};

struct MoveRequest : RequestState {
  static constexpr Kind own_kind = Kind::move;
  std::uint64_t number = 0;
};

template <class Made>
Made& make_pending(TeamState& team) {
  auto* made = new (reserve_private(*team.backend, sizeof(Made))) Made;
  made->team = &team;
  made->serial = team.backend->next_request_serial();
  made->kind = Made::own_kind;
  ++team.dependants;
  return *made;
}

/// Null if the operation is of another kind.
template <class Wanted>
Wanted* pending_as(Pending& pending) {
  auto& operation = static_cast<RequestState&>(pending);
  return operation.kind == Wanted::own_kind ? &static_cast<Wanted&>(operation) : nullptr;
}

/// Tells the observer of a blocking call's buffers, which a request may still hold.
template <mpb::Port P>
void note_buffers(P& port, std::span<const std::byte> reads, std::span<const std::byte> writes) {
  if (!reads.empty()) port.note({.kind = mpb::Event::Kind::reads, .buffer = reads});
  if (!writes.empty()) port.note({.kind = mpb::Event::Kind::writes, .buffer = writes});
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
