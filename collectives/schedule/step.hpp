// One step of a schedule, on one core: the blocks that it sends and receives at the same time.
//
// - Steps are aligned: a send in step s meets a receive in step s of its peer, with the same
//   length and lanes. A core may be idle in a step. Empty blocks are dropped.
// - Sends see the buffers as they were before the step. Receives apply in the order listed.
// - The executor cuts blocks into chunks, so a block that a step writes must either begin where
//   another block of that step begins, or be clear of it. That holds in place too.
// - Steps do not synchronise. A send goes out as soon as its data is there and a slot is free.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/memory/uninitialised.hpp"
#include "collectives/schedule/offset.hpp"
#include "mpb/port/move.hpp"
#include "rma/group/group.hpp"

namespace tilecast::collectives {

using rma::max_fan;

enum class Buffer : std::uint8_t { input, output, scratch };

struct Block {
  Buffer buffer = Buffer::output;
  Offset offset = 0;
  Offset bytes = 0;

  friend bool operator==(const Block&, const Block&) = default;
};

/// Tells a step's transfers apart, whichever side's MPB they pass through.
struct Lanes {
  /// Among the sender's blocks. Sends of one block share a lane, and are listed by rising lane.
  int out = 0;
  int in = 0;  ///< Among the receiver's transfers, which all differ in this.

  friend bool operator==(Lanes, Lanes) = default;
};

/// How a transfer travels in a zero-copy call. In any other call, all go through slots.
enum class Path : std::uint8_t {
  slots,
  /// The sender writes the receiver's output, as soon as the receiver has begun the call. So the
  /// data must depend on all that the receiver does with those bytes before.
  put,
  /// The receiver reads the sender's input, or in a broadcast the root's output. It goes through
  /// slots where writes are posted.
  get,
};

/// As a peer: all other ranks. What is sent to them is one multicast. The signals that are awaited
/// from them are atomic additions to one counter. See `Shape::multicasts`.
inline constexpr int everyone = -2;

/// Calls `visit` with each rank that `peer` stands for at `rank`, in a team of `size`.
template <class Visit>
void for_each_rank(int peer, int rank, int size, const Visit& visit) {
  if (peer != everyone) return visit(peer);
  for (int other = 0; other < size; ++other) {
    if (other != rank) visit(other);
  }
}

struct Endpoint {
  int peer = 0;  ///< A rank, or `everyone`.
  Lanes lanes = {};
  mpb::Direction hint = mpb::Direction::any;  ///< The route hint. Both ends give the same one.
  Path path = Path::slots;                    ///< Both ends give the same one, and the same offset.
  Offset far_offset = 0;                      ///< Of a put's target, or of a get's source.

  [[nodiscard]] constexpr Endpoint put_at(std::size_t offset) const {
    return {peer, lanes, hint, Path::put, offset};
  }
  [[nodiscard]] constexpr Endpoint get_at(std::size_t offset) const {
    return {peer, lanes, hint, Path::get, offset};
  }
};

struct Send {
  Endpoint endpoint;
  Block block;
};

enum class Combine : std::uint8_t {
  none,     ///< into = arriving
  append,   ///< into = operand op arriving
  prepend,  ///< into = arriving op operand
};

/// The source of a copy may be pieces that begin `pitch` bytes apart.
struct Stride {
  std::uint32_t piece = 0;  ///< Zero if it is contiguous.
  std::uint32_t pitch = 0;

  /// Calls `visit(from, done, bytes)` for each contiguous run of the copy's `bytes` bytes from
  /// `first` on. `from` counts from the start of the source, and `done` from `first`.
  template <class Visit>
  void for_each_run(std::size_t first, std::size_t bytes, const Visit& visit) const {
    if (piece == 0) return visit(first, std::size_t{0}, bytes);
    for (std::size_t done = 0; done < bytes;) {
      const std::size_t within = (first + done) % piece;
      const std::size_t run = std::min<std::size_t>(piece - within, bytes - done);
      visit((first + done) / piece * pitch + within, done, run);
      done += run;
    }
  }
};

struct Receive {
  static constexpr int local = -1;

  Endpoint endpoint;  ///< If its peer is `local`, the data arrives from `source`.
  Block source;
  Block into;
  Block operand;
  Combine combine = Combine::none;
  /// Only the next step's sends read `into`, so the executor may forward it without storing it.
  /// But see `Shape::buffers_transients`.
  bool transient = false;
  Stride stride = {};  ///< Of `source`, which then spans all the pieces.
};

class Step {
 public:
  /// A send or receive without a block only says "I have got this far".
  [[gnu::always_inline]] void signal(int to, int in_lane = 0) {
    add(Send{.endpoint = {to, {.in = in_lane}}, .block = {}});
  }
  [[gnu::always_inline]] void await(int from, int in_lane = 0) {
    add_receive({from, {.in = in_lane}}, {}, {}, Combine::none);
  }

  [[gnu::always_inline]] void send(const Endpoint& to, const Block& block) {
    if (block.bytes > 0) add(Send{.endpoint = to, .block = block});
  }
  [[gnu::always_inline]] void receive(const Endpoint& from, const Block& into) {
    if (into.bytes > 0) add_receive(from, into, {}, Combine::none);
  }
  /// A part of the result, which lies at the same place at both ends, and may travel as a put.
  [[gnu::always_inline]] void send_result(const Endpoint& to, const Block& block) {
    send(to.put_at(block.offset), block);
  }
  [[gnu::always_inline]] void receive_result(const Endpoint& from, const Block& into) {
    receive(from.put_at(into.offset), into);
  }
  /// into = operand op arriving
  [[gnu::always_inline]] void append(const Endpoint& from, const Block& operand,
                                     const Block& into) {
    if (into.bytes > 0) add_receive(from, into, operand, Combine::append);
  }
  /// into = arriving op operand
  [[gnu::always_inline]] void prepend(const Endpoint& from, const Block& operand,
                                      const Block& into) {
    if (into.bytes > 0) add_receive(from, into, operand, Combine::prepend);
  }
  /// Costs nothing if the call is in place and the two blocks coincide.
  [[gnu::always_inline]] void copy(const Block& source, const Block& into) {
    if (into.bytes > 0) add_receive({Receive::local}, into, {}, Combine::none, source);
  }
  /// Fills `into` with pieces as long as `first`, which begin there and lie `pitch` bytes apart.
  /// The step must not write them.
  void pack(const Block& first, std::size_t pitch, const Block& into) {
    if (into.bytes == 0) return;
    const std::size_t span = (into.bytes / first.bytes - 1) * pitch + first.bytes;
    copy({first.buffer, first.offset, span}, into);
    receives_[receive_count_ - 1].stride = {static_cast<std::uint32_t>(first.bytes),
                                            static_cast<std::uint32_t>(pitch)};
  }
  /// into = left op right
  [[gnu::always_inline]] void combine(const Block& left, const Block& right, const Block& into) {
    if (into.bytes > 0) add_receive({Receive::local}, into, left, Combine::append, right);
  }
  /// Marks the receive that was added last, if any, as `Receive::transient`.
  void mark_transient() {
    if (receive_count_ > 0) receives_[receive_count_ - 1].transient = true;
  }
  /// Says that this core has nothing to do after this step and before step `index`.
  void idle_until(std::size_t index) { next_ = index; }

  /// Turns each transfer into a signal, and drops the local copies.
  void drop_data() {
    for (Send& send : std::span(sends_.data(), send_count_)) {
      send = {.endpoint = for_signal(send.endpoint), .block = {}};
    }
    const std::span<const Receive> all = receives();
    receive_count_ = 0;
    for (const Receive& receive : all) {
      if (receive.endpoint.peer == Receive::local) continue;
      add_receive(for_signal(receive.endpoint), {}, {}, Combine::none);
    }
  }

  void begin(std::size_t index) {
    send_count_ = 0;
    receive_count_ = 0;
    next_ = index + 1;
    if (configuration::small) overflowed_ = false;
  }
  [[nodiscard]] std::span<const Send> sends() const { return {sends_.data(), send_count_}; }
  [[nodiscard]] std::span<const Receive> receives() const {
    return {receives_.data(), receive_count_};
  }
  [[nodiscard]] std::size_t next() const { return next_; }
  /// It lacks transfers that `step_width` had no room for.
  [[nodiscard]] bool overflowed() const { return configuration::small && overflowed_; }

 private:
  static Endpoint for_signal(const Endpoint& endpoint) {
    return {endpoint.peer, {.in = endpoint.lanes.in}, endpoint.hint};
  }

  /// A schedule that exceeds `max_fan` is a bug, which the verifier's tests catch. A narrower build
  /// may meet a call that is wider than those for which its plans were tried.
  [[gnu::always_inline]] void overflow() {
    if (!configuration::small) __builtin_trap();
    overflowed_ = true;
  }

  [[gnu::always_inline]] void add(const Send& send) {
    if (send_count_ == sends_.size()) return overflow();
    sends_[send_count_++] = send;
  }
  [[gnu::always_inline]] void add_receive(Endpoint from, Block into, Block operand, Combine combine,
                                          Block source = {}) {
    if (receive_count_ == receives_.size()) return overflow();
    // Field by field: a copy of the whole would stall on the stores that had just built it.
    Receive& receive = receives_[receive_count_++];
    receive.endpoint = from;
    receive.source = source;
    receive.into = into;
    receive.operand = operand;
    receive.combine = combine;
    receive.transient = false;
    receive.stride = {};
  }

  std::uint16_t send_count_ = 0;
  std::uint16_t receive_count_ = 0;
  bool overflowed_ = false;
  std::size_t next_ = 0;
  base::Uninitialised<Send, rma::step_width> sends_;
  base::Uninitialised<Receive, rma::step_width> receives_;
};

}  // namespace tilecast::collectives
