#include "lib/cxx/streams/rounds.hpp"

#include "lib/cxx/calls/arguments.hpp"

#include <cstdint>

namespace tilecast::lib {

using collectives::Op;

bool Rounds::advance(bool stalled) {
  bool moved = false;
  while (step(stalled)) moved = true;
  return moved;
}

void Rounds::set_window(std::span<std::byte> window) {
  window_ = recv_buffer_.rows().width == 1 ? window : window.first(0);
}

bool Rounds::step(bool stalled) {
  // Whoever this core is about to wait for may be waiting for what it has pushed.
  if (pushes() && stalled) send_buffer_.flush();
  if (pushes()) send_buffer_.seal();
  if (pending_ != nullptr && !backend().requests().complete(*pending_)) return false;
  switch (phase_) {
    case Phase::idle:
      return begin_agreement();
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

Pending* Rounds::begin(const Invocation& call) const {
  TeamState& team = *config_.team;
  if (team.bridge == nullptr) return backend().collectives().begin(team, call);
  team.bridge->perform(call);
  return nullptr;
}

Arrival Rounds::retire() {
  return pending_ != nullptr ? backend().requests().retire(*std::exchange(pending_, nullptr))
                             : Arrival{};
}

bool Rounds::begin_agreement() {
  rows_ = pushes() ? send_buffer_.outgoing_rows() : recv_buffer_.rows().capacity;
  if (rows_ == 0 && !send_buffer_.closed()) return false;
  if (point_to_point()) {
    phase_ = Phase::agreed;
    return true;
  }
  vote_ = {rows_, rows_ == 0 ? 1U : 0U};
  auto* bytes = reinterpret_cast<std::byte*>(vote_.data());
  const bool root_decides = config_.kind.op == Op::broadcast || config_.kind.op == Op::scatter;
  pending_ = begin({.problem = {.op = root_decides ? Op::broadcast : Op::allreduce,
                                .group = &config_.team->group,
                                .root = root_decides ? config_.peer : 0,
                                .bytes = sizeof vote_,
                                .element_bytes = root_decides ? 1 : sizeof vote_[0]},
                    .input = bytes,
                    .output = bytes,
                    .combiner = combiner_of(detail::describe<std::uint64_t>(min)),
                    .algorithm = planners_choice});
  phase_ = Phase::agreeing;
  return true;
}

void Rounds::read_agreement() {
  retire();
  rows_ = static_cast<std::size_t>(vote_[0]);
  phase_ = Phase::agreed;
  if (rows_ > 0) return;
  if (vote_[1] == 0) {
    backend().fail("one core ended a stream after ", total_rows_,
                   " elements, but another pushed more");
  }
  end();
}

bool Rounds::begin_moving(bool stalled) {
  std::byte* target = nullptr;
  if (pops()) {
    into_window_ =
        window_.size() >= rows_ * recv_buffer_.rows().row_bytes() && recv_buffer_.ready().empty();
    // A program that pops whole chunks will be back with another window.
    if (!into_window_ && expects_window_ && !stalled) return false;
    target = into_window_ ? window_.data() : recv_buffer_.incoming();
    if (target == nullptr) return false;
    expects_window_ = into_window_;
  }
  pending_ = begin_rows(target);
  phase_ = Phase::moving;
  return true;
}

Pending* Rounds::begin_rows(std::byte* target) {
  TeamState& team = *config_.team;
  const std::size_t element_bytes = send_buffer_.rows().element_bytes;
  const std::size_t bytes = rows_ * element_bytes;
  const std::byte* source = pushes() ? send_buffer_.outgoing() : nullptr;
  if (point_to_point()) {
    // No team has this context, so plain receives never take a stream's messages.
    const Envelope envelope{~team.id, team.group.core(config_.peer), config_.tag, false};
    return pushes() ? backend().messages().begin_send(team, envelope, {source, bytes})
                    : backend().messages().begin_receive(team, envelope, {target, bytes});
  }

  Invocation call{.problem = {.op = config_.kind.op,
                              .group = &team.group,
                              .root = config_.peer,
                              .bytes = bytes},
                  .input = source,
                  .output = target,
                  .combiner = config_.combiner};
  if (config_.kind.op == Op::broadcast) {
    // A broadcast has one buffer, which its root only reads.
    if (pushes()) call.output = const_cast<std::byte*>(source);
    call.input = call.output;
  } else if (config_.combiner.kernel != nullptr) {
    call.problem.element_bytes = element_bytes;
    call.problem.arithmetic = config_.combiner.arithmetic;
    // Where rounds begin depends on timing, so the order of combination must not depend on them.
    call.problem.order = collectives::Order::fixed;
  }
  return begin(call);
}

void Rounds::finish_moving() {
  const Arrival arrival = retire();
  if (config_.kind.end == detail::StreamKind::End::receive) {
    rows_ = received_of(*config_.team, arrival, recv_buffer_.rows().element_bytes).count;
  }
  total_rows_ += rows_;
  if (total_rows_ > config_.count) {
    backend().fail("a stream that was opened for ", config_.count, " elements has more");
  }
  if (pushes()) send_buffer_.sent(rows_);
  if (std::exchange(into_window_, false)) {
    window_ = window_.subspan(rows_ * recv_buffer_.rows().row_bytes());
  } else if (pops()) {
    recv_buffer_.arrived(rows_);
  }
  phase_ = Phase::idle;
  if (rows_ == 0) end();
}

void Rounds::end() {
  phase_ = Phase::ended;
  if (config_.count != until_closed && total_rows_ != config_.count) {
    backend().fail("a stream that was opened for ", config_.count, " elements ended after ",
                   total_rows_);
  }
}

}  // namespace tilecast::lib
