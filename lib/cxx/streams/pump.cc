#include "lib/cxx/streams/pump.hpp"

#include "lib/cxx/calls/arguments.hpp"

namespace tilecast::lib {
namespace {

using collectives::Op;
using detail::StreamKind;

Op op_of(StreamKind kind) {
  switch (kind) {
    case StreamKind::reduce:
      return Op::reduce;
    case StreamKind::allreduce:
      return Op::allreduce;
    case StreamKind::scatter:
      return Op::scatter;
    case StreamKind::gather:
      return Op::gather;
    case StreamKind::allgather:
      return Op::allgather;
    default:
      return Op::broadcast;
  }
}

}  // namespace

bool Pump::advance(bool stalled) {
  bool moved = false;
  while (step(stalled)) moved = true;
  return moved;
}

void Pump::offer_window(std::span<std::byte> window) {
  window_ = inbox_.rows().width == 1 ? window : window.first(0);
}

bool Pump::step(bool stalled) {
  // Whoever this core is about to wait for may be waiting for what it has pushed.
  if (pushes() && stalled) outbox_.flush();
  if (pushes()) outbox_.seal();
  if (pending_ != nullptr && !backend().complete(*pending_)) return false;
  switch (phase_) {
    case Phase::idle:
      return propose();
    case Phase::agreeing:
      read_agreement();
      return true;
    case Phase::agreed:
      return begin_moving(stalled);
    case Phase::moving:
      finish_moving();
      return true;
    case Phase::ended:
      break;
  }
  return false;
}

Pending* Pump::begin(const Invocation& call) const {
  TeamState& team = *route_.team;
  if (team.bridge == nullptr) return backend().begin(team, call);
  team.bridge->perform(call);
  return nullptr;
}

Arrival Pump::retire() {
  return pending_ != nullptr ? backend().retire(*std::exchange(pending_, nullptr)) : Arrival{};
}

bool Pump::propose() {
  rows_ = pushes() ? outbox_.outgoing_rows() : inbox_.rows().capacity;
  if (rows_ == 0 && !outbox_.closed()) return false;
  if (point_to_point()) {
    phase_ = Phase::agreed;
    return true;
  }
  proposal_ = {rows_, rows_ == 0 ? 1U : 0U};
  auto* bytes = reinterpret_cast<std::byte*>(proposal_.data());
  const bool root_decides =
      route_.kind == StreamKind::broadcast || route_.kind == StreamKind::scatter;
  pending_ = begin({.problem = {.op = root_decides ? Op::broadcast : Op::allreduce,
                                .group = &route_.team->group,
                                .root = root_decides ? route_.peer : 0,
                                .bytes = sizeof proposal_,
                                .element_bytes = root_decides ? 1 : sizeof proposal_[0]},
                    .input = bytes,
                    .output = bytes,
                    .combiner = combiner_of(detail::describe<std::uint64_t>(min)),
                    .algorithm = planners_choice});
  phase_ = Phase::agreeing;
  return true;
}

void Pump::read_agreement() {
  retire();
  rows_ = static_cast<std::size_t>(proposal_[0]);
  phase_ = Phase::agreed;
  if (rows_ > 0) return;
  if (proposal_[1] == 0) {
    backend().fail("one core ended a stream after ", total_rows_,
                   " elements, but another pushed more");
  }
  end();
}

bool Pump::begin_moving(bool stalled) {
  std::byte* target = nullptr;
  if (pops()) {
    into_window_ = window_.size() >= rows_ * inbox_.rows().row_bytes() && inbox_.ready().empty();
    // A program that pops whole chunks will be back with another window.
    if (!into_window_ && expects_window_ && !stalled) return false;
    target = into_window_ ? window_.data() : inbox_.incoming();
    if (target == nullptr) return false;
    expects_window_ = into_window_;
  }
  pending_ = begin_rows(target);
  phase_ = Phase::moving;
  return true;
}

Pending* Pump::begin_rows(std::byte* target) {
  TeamState& team = *route_.team;
  const std::size_t element_bytes = outbox_.rows().element_bytes;
  const std::size_t bytes = rows_ * element_bytes;
  const std::byte* source = pushes() ? outbox_.outgoing() : nullptr;
  if (point_to_point()) {
    // No team has this context, so plain receives never take a stream's messages.
    const Envelope envelope{~team.id, team.group.core(route_.peer), route_.tag, false};
    return pushes() ? backend().begin_send(team, envelope, {source, bytes})
                    : backend().begin_receive(team, envelope, {target, bytes});
  }

  Invocation call{.problem = {.op = op_of(route_.kind),
                              .group = &team.group,
                              .root = route_.peer,
                              .bytes = bytes},
                  .input = source,
                  .output = target,
                  .combiner = route_.combiner};
  if (route_.kind == StreamKind::broadcast) {
    // A broadcast has one buffer, which its root only reads.
    if (pushes()) call.output = const_cast<std::byte*>(source);
    call.input = call.output;
  } else if (route_.combiner.kernel != nullptr) {
    call.problem.element_bytes = element_bytes;
    call.problem.arithmetic = route_.combiner.arithmetic;
    // Where rounds begin depends on timing, so the order of combination must not depend on them.
    call.problem.order = collectives::Order::fixed;
  }
  return begin(call);
}

void Pump::finish_moving() {
  const Arrival arrival = retire();
  if (route_.kind == StreamKind::receive) {
    rows_ = received_of(*route_.team, arrival, inbox_.rows().element_bytes).count;
  }
  total_rows_ += rows_;
  if (total_rows_ > route_.count) {
    backend().fail("a stream that was opened for ", route_.count, " elements has more");
  }
  if (pushes()) outbox_.sent(rows_);
  if (std::exchange(into_window_, false)) {
    window_ = window_.subspan(rows_ * inbox_.rows().row_bytes());
  } else if (pops()) {
    inbox_.arrived(rows_);
  }
  phase_ = Phase::idle;
  if (rows_ == 0) end();
}

void Pump::end() {
  phase_ = Phase::ended;
  if (route_.count != until_closed && total_rows_ != route_.count) {
    backend().fail("a stream that was opened for ", route_.count, " elements ended after ",
                   total_rows_);
  }
}

}  // namespace tilecast::lib
