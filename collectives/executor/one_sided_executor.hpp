// Runs a one-sided schedule in coherent memory. The members publish their buffers' addresses, each
// makes its own gets and puts without a flag between them, and all wait until all have finished.
// If any member's buffers lie outside remote memory, all find that out, and nothing is moved.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/memory/uninitialised.hpp"
#include "collectives/schedule/task.hpp"
#include "rma/channel/address_line.hpp"

namespace tilecast::collectives {

template <mpb::Port P>
class OneSidedExecutor {
 public:
  enum class Outcome : std::uint8_t { waiting, refused, complete };

  OneSidedExecutor(rma::Channel<P>& channel, rma::AddressLine<P>& line, int rank)
      : channel_(channel), line_(line), rank_(rank) {}

  /// `task` has a `one_sided` schedule, and must last while the outcome is `waiting`.
  void begin(const Task& task) {
    task_ = &task;
    const std::optional<rma::BufferOffsets> offer = own_offer();
    line_.publish(offer);
    phase_ = offer ? Phase::entering : Phase::refusing;
    heard_ = 0;
  }

  /// `step` is working space.
  Outcome advance(const rma::WaitMode& mode, Step& step) {
    using Answer = typename rma::AddressLine<P>::Answer;
    rma::Credits<P>& credits = channel_.credits();
    const int size = task_->problem.size();
    if (phase_ == Phase::refusing) return Outcome::refused;
    if (phase_ == Phase::entering) {
      for (; heard_ < size; ++heard_) {
        const Answer answer = line_.await(heard_, mode);
        if (answer != Answer::yes)
          return answer == Answer::no ? Outcome::refused : Outcome::waiting;
      }
      copy(step);
      end_ = channel_.reserve(1) + 1;
      credits.acknowledge(end_);
      credits.publish();
      phase_ = Phase::leaving;
      heard_ = 0;
    }
    for (; heard_ < size; ++heard_) {
      if (!credits.passed(heard_, end_, mode)) return Outcome::waiting;
    }
    credits.all_passed(end_);
    return Outcome::complete;
  }

 private:
  enum class Phase : std::uint8_t { refusing, entering, leaving };
  using Moves = base::Uninitialised<mpb::Move, std::size_t{4} * max_fan>;

  /// The moves of two steps are made in turns of this length, so that the second step finds what
  /// the first has written in the nearest cache.
  static constexpr std::size_t turn_bytes = 16 << 10;

  /// Empty unless the buffers that other cores will touch lie in remote memory. A core that offers
  /// waits for the others' answers, so one with no buffer in remote memory never does.
  [[nodiscard]] std::optional<rma::BufferOffsets> own_offer() const {
    const Op op = task_->problem.op;
    const Buffers& buffers = task_->buffers;
    const bool scatters = op == Op::scatter || op == Op::scatterv || op == Op::reduce_scatter;
    const mpb::Address input = channel_.port().expose(buffers.input);
    const mpb::Address output = channel_.port().expose(buffers.output);
    if ((!input && !output) || ((scatters || combines(op)) && buffers.input != nullptr && !input) ||
        (!scatters && buffers.output != nullptr && !output) || is_swap(task_->problem, buffers)) {
      return std::nullopt;
    }
    return rma::BufferOffsets{op == Op::broadcast ? output.offset : input.offset, output.offset};
  }

  [[nodiscard]] mpb::Address far_address(const Endpoint& endpoint) const {
    const rma::BufferOffsets offer = line_.offer_of(endpoint.peer);
    const std::uint64_t buffer = endpoint.path == Path::put ? offer.output : offer.input;
    return {channel_.group().core(endpoint.peer),
            static_cast<std::size_t>(buffer) + endpoint.far_offset, mpb::Space::remote};
  }

  /// Appends the moves that this core makes in a step, and returns the new count.
  std::size_t list_moves(const Step& step, Moves& moves, std::size_t count) const {
    const Buffers& buffers = task_->buffers;
    for (const Send& send : step.sends()) {
      if (send.endpoint.path != Path::put) continue;
      moves[count++] = {.from_private = buffers.at(send.block),
                        .to_address = far_address(send.endpoint),
                        .bytes = send.block.bytes};
    }
    for (const Receive& receive : step.receives()) {
      if (receive.endpoint.path == Path::put) continue;
      mpb::Move move{.to_private = buffers.at(receive.into), .bytes = receive.into.bytes};
      if (receive.endpoint.peer == Receive::local) {
        move.from_private = buffers.at(receive.source);
      } else {
        move.from_address = far_address(receive.endpoint);
      }
      if (receive.combine != Combine::none) {
        move.fold = {&task_->combiner, buffers.at(receive.operand),
                     receive.combine == Combine::append};
      }
      if (move.from_private != move.to_private || move.fold.combiner != nullptr)
        moves[count++] = move;
    }
    return count;
  }

  [[gnu::noinline]] void copy(Step& step) {
    const Schedule& schedule = *task_->one_sided;
    const Problem& problem = task_->problem;
    const Shape shape = schedule.shape(problem);
    const std::size_t turn =
        std::max<std::size_t>(turn_bytes / problem.element_bytes, 1) * problem.element_bytes;
    Moves moves;
    for (std::size_t index = 0; index < shape.steps;) {
      std::size_t count = 0;
      for (const std::size_t end = std::min(index + 2, shape.steps); index < end; ++index) {
        schedule.step(problem, rank_, index, step);
        count = list_moves(step, moves, count);
      }
      for (std::size_t done = 0; done < shape.longest; done += turn) {
        for (std::size_t i = 0; i < count; ++i) move_part(moves[i], done, turn);
      }
    }
  }

  void move_part(mpb::Move move, std::size_t offset, std::size_t most) {
    if (offset >= move.bytes) return;
    move.bytes = std::min(most, move.bytes - offset);
    if (move.from_private != nullptr) move.from_private += offset;
    if (move.to_private != nullptr) move.to_private += offset;
    if (move.fold.operand != nullptr) move.fold.operand += offset;
    move.from_address.offset += offset;
    move.to_address.offset += offset;
    rma::move(channel_.port(), move);
  }

  rma::Channel<P>& channel_;
  rma::AddressLine<P>& line_;
  int rank_;
  const Task* task_ = nullptr;
  Phase phase_ = Phase::refusing;
  int heard_ = 0;  ///< From the ranks below this, in this phase.
  rma::Sequence end_ = 0;
};

}  // namespace tilecast::collectives
