#include "lib/cxx/streams/rounds.hpp"

#include <algorithm>
#include <cstdint>

#include "lib/cxx/calls/arguments.hpp"

namespace tilecast::lib {

using collectives::Op;

bool Rounds::step(bool stalled) {
  if (ended()) return false;
  if (pushes()) seal(stalled);
  if (is_blocked()) return false;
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
  }
  return false;
}

Pending* Rounds::begin(const Invocation& call) const {
  TeamState& team = *config_.team;
  if (team.bridge == nullptr) return backend().collectives().begin(team, call);
  team.bridge->perform(call);
  return nullptr;
}

std::size_t Rounds::carried_bytes() const {
  const std::size_t bytes = send_buffer_.rows().element_bytes;
  const bool carries = !point_to_point() && config_.team->bridge == nullptr &&
                       !collectives::has_blocks(config_.kind.op) && bytes <= vote_.element.size();
  return carries ? bytes : 0;
}

void Rounds::combine_votes(std::byte* out, const std::byte* left, const std::byte* right,
                           std::size_t count, const void* context) {
  const auto& self = *static_cast<const Rounds*>(context);
  const mpb::Combiner& op = self.config_.combiner;
  const std::size_t bytes = self.vote_bytes();
  for (std::size_t at = 0; at < count * bytes; at += bytes) {
    Vote one;
    Vote other;
    __builtin_memcpy(static_cast<void*>(&one), left + at, bytes);
    __builtin_memcpy(static_cast<void*>(&other), right + at, bytes);
    one.rows = std::min(one.rows, other.rows);
    one.closed = std::min(one.closed, other.closed);
    if (one.rows > 0 && self.carried_bytes() > 0) {
      op.kernel(one.element.data(), one.element.data(), other.element.data(), 1, op.context);
    }
    __builtin_memcpy(out + at, &one, bytes);
  }
}

bool Rounds::begin_agreement() {
  rows_ = pushes() ? send_buffer_.outgoing_rows() : recv_buffer_.rows().capacity;
  if (rows_ == 0 && !send_buffer_.closed()) return false;
  if (point_to_point()) {
    phase_ = Phase::agreed;
    return true;
  }
  if (config_.all_count && total_rows_ == config_.count) {
    end(total_rows_);
    return true;
  }
  vote_ = {.rows = static_cast<std::uint32_t>(std::min<std::size_t>(rows_, UINT32_MAX)),
           .closed = rows_ == 0 ? 1U : 0U};
  if (pushes() && rows_ > 0) {
    __builtin_memcpy(vote_.element.data(), send_buffer_.outgoing(), carried_bytes());
  }
  auto* bytes = reinterpret_cast<std::byte*>(&vote_);
  Invocation call{.problem = {.op = Op::broadcast,
                              .group = &config_.team->group,
                              .root = config_.peer,
                              .bytes = vote_bytes()},
                  .input = bytes,
                  .output = bytes,
                  .algorithm = planners_choice};
  if (config_.kind.op != Op::broadcast && config_.kind.op != Op::scatter) {
    call.problem.op = Op::allreduce;
    call.problem.root = 0;
    call.problem.element_bytes = vote_bytes();
    call.combiner = {.kernel = combine_votes, .context = this, .element_bytes = vote_bytes()};
    if (carried_bytes() > 0) {
      call.problem.arithmetic = call.combiner.arithmetic = config_.combiner.arithmetic;
      call.problem.order = config_.order;
      call.combiner.commutative = config_.combiner.commutative;
    }
  }
  pending_ = begin(call);
  phase_ = Phase::agreeing;
  return true;
}

void Rounds::read_agreement() {
  retire();
  rows_ = vote_.rows;
  phase_ = Phase::agreed;
  if (rows_ > 0) return;
  if (vote_.closed == 0) {
    backend().fail("one core ended a stream after ", total_rows_,
                   " elements, but another pushed more");
  }
  end(total_rows_);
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
    const Envelope envelope = config_.envelope();
    return pushes() ? backend().messages().begin_send(team, envelope, {source, bytes})
                    : backend().messages().begin_receive(team, envelope, {target, bytes});
  }
  if (bytes == carried_bytes()) {
    if (pops()) __builtin_memcpy(target, vote_.element.data(), bytes);
    return nullptr;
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
    call.problem.order = config_.order;
  }
  return begin(call);
}

void Rounds::finish_moving() {
  const Arrival arrival = retire();
  if (config_.kind.end == detail::StreamKind::End::receive) {
    rows_ = received_of(*config_.team, arrival, recv_buffer_.rows().element_bytes).count;
  }
  total_rows_ += rows_;
  require_within_count(total_rows_);
  if (pushes()) send_buffer_.sent(rows_);
  if (std::exchange(into_window_, false)) {
    window_ = window_.subspan(rows_ * recv_buffer_.rows().row_bytes());
  } else if (pops()) {
    recv_buffer_.arrived(rows_);
  }
  phase_ = Phase::idle;
  if (rows_ == 0) end(total_rows_);
}

}  // namespace tilecast::lib
