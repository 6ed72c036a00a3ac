// Runs a planned collective as point-to-point messages. It needs no lines of the team's own, and
// takes elements of any size.
//
// In each tick it begins all sends and receives, waits for them all, and then applies the receives
// in order. It cannot deadlock: both ends of a message begin it in the same tick, so the earliest
// tick that is unfinished on any core has all its messages begun.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>

#include "base/memory/arena.hpp"
#include "collectives/executor/moves.hpp"
#include "collectives/schedule/task.hpp"
#include "rma/messages/messenger.hpp"

namespace tilecast::collectives {

template <mpb::Port P>
class MessageExecutor {
 public:
  /// What all of a core's executors share.
  struct Shared {
    P& port;
    rma::Messenger<P>& messenger;
    base::Arena& arena;
    Step* step = nullptr;  ///< Working space.
    /// Set whenever one begins messages. That may complete another's, and change what the messenger
    /// waits for, so all must advance again before the core sleeps.
    bool began_messages = false;
  };

  /// `task` must outlive it. No other messages may have this `context`.
  MessageExecutor(Shared& shared, const Task& task, int rank, std::uint64_t context)
      : shared_(shared),
        task_(task),
        rank_(rank),
        context_(context),
        problem_(task.problem),
        buffers_(task.buffers),
        remaining_(task.problem.bytes) {
    begin_segment();
  }
  MessageExecutor(const MessageExecutor&) = delete;
  MessageExecutor& operator=(const MessageExecutor&) = delete;
  ~MessageExecutor() {
    shared_.arena.release(scratch_.data());
    shared_.arena.release(tick_memory_.data());
  }

  /// True once the task is complete. It never waits, and does not advance the messenger.
  bool advance() {
    while (finish_tick()) {
      if (index_ < steps_) {
        begin_tick();
        continue;
      }
      if (remaining_ == 0) return true;
      buffers_.input += problem_.bytes;
      if (buffers_.output != nullptr) buffers_.output += problem_.bytes;
      begin_segment();
    }
    return false;
  }

  /// True if `advance` can do nothing until a message is done, which then reports `completion`.
  bool awaits_message(rma::Completion& completion) {
    if (done_ == count_ || transfers()[done_].message.done) return false;
    transfers()[done_].message.completion = &completion;
    return true;
  }

 private:
  struct Transfer {
    rma::MessageOp message;   ///< A local copy has none, so it starts as done.
    mpb::Move delivery = {};  ///< Empty for a send, and for a chunk that arrives in its place.
    Stride stride = {};       ///< Of the delivery's source, in which it begins `skipped` bytes on.
    std::size_t skipped = 0;
  };

  [[nodiscard]] const Schedule& schedule() const { return task_.plan.schedule; }

  void reserve(std::span<std::byte>& memory, std::size_t bytes) {
    if (bytes <= memory.size()) return;
    shared_.arena.release(memory.data());
    memory = {static_cast<std::byte*>(shared_.arena.allocate(bytes)), bytes};
    if (memory.data() != nullptr) return;
    rma::fail(shared_.port, "the library's private memory has no room for the ", bytes,
              " bytes that this collective needs");
  }

  void begin_segment() {
    const std::size_t longest = task_.plan.segment_bytes;
    problem_.bytes = longest == 0 ? remaining_ : std::min(remaining_, longest);
    remaining_ -= problem_.bytes;
    const Shape shape = schedule().shape(problem_);
    reserve(scratch_, shape.scratch_bytes);
    buffers_.scratch = scratch_.data();
    steps_ = shape.steps;
    index_ = 0;
  }

  /// A signal has no bytes, and travels in its step's first tick.
  [[nodiscard]] bool in_tick(const Block& block) const {
    return offset_ == 0 || offset_ < block.bytes;
  }

  [[nodiscard]] std::span<std::byte> chunk_of(const Block& block) const {
    if (offset_ >= block.bytes) return {};
    return {buffers_.at(block) + offset_,
            std::min(schedule().parameters.chunk, block.bytes - offset_)};
  }

  /// True if the chunk must wait in a staging buffer, because it is combined, or because another
  /// transfer of the tick touches its place.
  [[nodiscard]] bool is_staged(const Receive& receive) const {
    if (receive.endpoint.peer == Receive::local) return false;
    if (receive.combine != Combine::none) return true;
    const std::span<std::byte> into = chunk_of(receive.into);
    const auto meets = [&](const Block& block) {
      const std::span<std::byte> other = chunk_of(block);
      return overlap(into.data(), into.size(), other.data(), other.size());
    };
    return std::ranges::any_of(shared_.step->sends(),
                               [&](const Send& send) { return meets(send.block); }) ||
           std::ranges::any_of(shared_.step->receives(), [&](const Receive& other) {
             return &other != &receive &&
                    (meets(other.into) || meets(other.operand) || meets(other.source));
           });
  }

  [[nodiscard]] rma::Envelope envelope_of(int peer, Lanes lanes) const {
    return {.context = context_, .core = problem_.group->core(peer), .tag = lanes.in};
  }

  /// A multicast, or a count of signals, is a message for each other member.
  template <class Visit>
  void for_each_peer(const Endpoint& endpoint, const Visit& visit) const {
    for_each_rank(endpoint.peer, rank_, problem_.size(), visit);
  }

  void begin_tick() {
    Step& step = *shared_.step;
    schedule().step(problem_, rank_, index_, step);
    std::size_t records = 0;
    const auto count = [&](int /*peer*/) { records += sizeof(Transfer); };
    for (const Send& send : step.sends()) for_each_peer(send.endpoint, count);
    for (const Receive& receive : step.receives()) for_each_peer(receive.endpoint, count);
    std::size_t staged = 0;
    for (const Receive& receive : step.receives()) {
      if (is_staged(receive)) staged += chunk_of(receive.into).size();
    }
    reserve(tick_memory_, records + staged);

    std::size_t longest = 0;
    std::byte* staging = tick_memory_.data() + records;
    for (const Receive& receive : step.receives()) {
      longest = std::max(longest, receive.into.bytes);
      if (!in_tick(receive.into)) continue;
      for_each_peer(receive.endpoint, [&](int peer) { begin_receive(receive, peer, staging); });
    }
    for (const Send& send : step.sends()) {
      longest = std::max(longest, send.block.bytes);
      if (!in_tick(send.block)) continue;
      for_each_peer(send.endpoint, [&](int peer) {
        shared_.messenger.start_send(add_transfer().message, envelope_of(peer, send.endpoint.lanes),
                                     chunk_of(send.block));
      });
    }
    shared_.began_messages = true;

    if (longest - offset_ > schedule().parameters.chunk) {
      offset_ += schedule().parameters.chunk;
    } else {
      offset_ = 0;
      index_ = std::max(step.next(), index_ + 1);
    }
  }

  void begin_receive(const Receive& receive, int peer, std::byte*& staging) {
    Transfer& transfer = add_transfer();
    const std::span<std::byte> into = chunk_of(receive.into);
    mpb::Move move{.to_private = into.data(), .bytes = into.size()};
    if (receive.combine != Combine::none) {
      move.fold = {.combiner = &task_.combiner,
                   .operand = chunk_of(receive.operand).data(),
                   .operand_first = receive.combine == Combine::append};
    }
    if (receive.stride.piece != 0) {
      move.from_private = buffers_.at(receive.source);
      transfer.stride = receive.stride;
      transfer.skipped = offset_;
    } else if (peer == Receive::local) {
      move.from_private = chunk_of(receive.source).data();
    } else {
      std::byte* const target =
          is_staged(receive) ? std::exchange(staging, staging + into.size()) : into.data();
      shared_.messenger.start_receive(transfer.message, envelope_of(peer, receive.endpoint.lanes),
                                      {target, into.size()});
      move.from_private = target;
    }
    if (move.from_private != move.to_private || receive.combine != Combine::none) {
      transfer.delivery = move;
    }
  }

  [[nodiscard]] Transfer* transfers() const {
    return reinterpret_cast<Transfer*>(tick_memory_.data());
  }
  Transfer& add_transfer() {
    Transfer& transfer = *new (transfers() + count_++) Transfer;
    transfer.message.done = true;
    return transfer;
  }

  /// False while a message of the tick is under way.
  bool finish_tick() {
    for (; done_ < count_; ++done_) {
      rma::MessageOp& message = transfers()[done_].message;
      if (!message.done) return false;
      rma::messages::await_dma(shared_.port, message);
    }
    for (const Transfer& transfer : std::span(transfers(), count_)) {
      const mpb::Move& move = transfer.delivery;
      if (transfer.stride.piece != 0) {
        copy_pieces(shared_.port, move.from_private, transfer.stride, transfer.skipped,
                    {move.to_private, move.bytes});
      } else if (move.bytes > 0) {
        rma::move(shared_.port, move);
      }
    }
    count_ = done_ = 0;
    return true;
  }

  Shared& shared_;
  const Task& task_;
  int rank_;
  std::uint64_t context_;

  Problem problem_;  ///< The segment under way.
  Buffers buffers_;
  std::size_t remaining_;
  std::span<std::byte> scratch_;
  std::size_t steps_ = 0;

  // The next tick: its step, and the offset of its chunks within their blocks.
  std::size_t index_ = 0;
  std::size_t offset_ = 0;

  std::span<std::byte> tick_memory_;  ///< The transfers, and then the staging buffers.
  std::size_t count_ = 0;
  std::size_t done_ = 0;
};

}  // namespace tilecast::collectives
