#include "collectives/plugins/translation.hpp"

#include <algorithm>
#include <cstdint>

#include "base/memory/uninitialised.hpp"
#include "collectives/schedule/block_text.hpp"

namespace tilecast::collectives::plugins {
namespace {

using algorithm::most_transfers;
using algorithm::detail::Action;
using algorithm::detail::Transfer;
using base::Text;

static_assert(most_transfers <= rma::step_width);
static_assert(static_cast<int>(algorithm::Buffer::scratch) == static_cast<int>(Buffer::scratch));

bool sends(const Transfer& transfer) {
  return transfer.action == Action::send || transfer.action == Action::signal;
}
bool is_local(const Transfer& transfer) {
  return transfer.action == Action::copy || transfer.action == Action::combine;
}
bool is_signal(const Transfer& transfer) { return transfer.action >= Action::signal; }
bool has_operand(const Transfer& transfer) {
  return transfer.action == Action::append || transfer.action == Action::prepend ||
         transfer.action == Action::combine;
}

Block block_of(const algorithm::Block& block) {
  return {static_cast<Buffer>(block.buffer), block.offset, block.bytes};
}
Text text_of(const algorithm::Block& block) { return block_text(block_of(block)); }

/// Such as "it sends output[0, 8) to rank 3".
Text text_of(const Transfer& transfer) {
  if (is_local(transfer)) return Text("it writes ", text_of(transfer.block));
  if (is_signal(transfer)) {
    return Text(sends(transfer) ? "it signals rank " : "it awaits rank ", transfer.peer);
  }
  return Text(sends(transfer) ? "it sends " : "it receives ", text_of(transfer.block),
              sends(transfer) ? " to rank " : " from rank ", transfer.peer);
}

/// One rank's transfers in a step, checked for all that concerns that rank alone.
class RankStep {
 public:
  RankStep(UserCall& call, const algorithm::Shape& shape, algorithm::Index index)
      : call_(call), problem_(call.problem()), shape_(shape), index_(index) {}

  void load(int rank) {
    if (rank == rank_) return;
    rank_ = rank;
    count_ = call_.step(rank, index_, {transfers_.data(), capacity});
    check_width();
    for (const Transfer& transfer : transfers()) check(transfer);
    number_lanes();
  }

  [[nodiscard]] std::span<const Transfer> transfers() const { return {transfers_.data(), count_}; }
  /// The out lane of a send, and the in lane of a receive.
  [[nodiscard]] int lane(const Transfer& transfer) const {
    return lanes_[static_cast<std::size_t>(&transfer - transfers_.data())];
  }

  /// Its send to `peer`, or receive from it, that has `earlier` such before it. Null if none has.
  [[nodiscard]] const Transfer* find(bool sending, int peer, int earlier) const {
    for (const Transfer& transfer : transfers()) {
      if (is_local(transfer) || sends(transfer) != sending || transfer.peer != peer) continue;
      if (earlier-- == 0) return &transfer;
    }
    return nullptr;
  }

  template <class... Words>
  [[noreturn, gnu::cold]] void fail(const Words&... words) const {
    call_.fail_in_step(rank_, Text(words...));
  }

 private:
  static constexpr std::size_t capacity = 2 * most_transfers;

  void check_width() const {
    if (count_ <= most_transfers) return;
    if (count_ <= capacity) {
      const auto sent = static_cast<std::size_t>(std::ranges::count_if(transfers(), sends));
      if (std::max(sent, count_ - sent) <= most_transfers) return;
    }
    fail("it has ", count_, " transfers, and a step holds at most ", most_transfers, " sends and ",
         most_transfers, " of all other kinds");
  }

  void check(const Transfer& transfer) const {
    if (is_signal(transfer) != (problem_.collective == algorithm::Collective::barrier)) {
      fail(text_of(transfer), ", but a barrier has only signals, and no other collective has any");
    }
    if (!is_local(transfer)) {
      if (transfer.peer == rank_) fail(text_of(transfer), ", which is itself");
      if (transfer.peer < 0 || transfer.peer >= problem_.size) {
        fail(text_of(transfer), ", and the ranks are 0 to ", problem_.size - 1);
      }
    }
    if (is_signal(transfer)) return;
    check_bounds(transfer.block);
    if (has_operand(transfer)) {
      if (!combines(op())) fail(text_of(transfer), " with an operator, and this is no reduction");
      check_operand(transfer, transfer.operand);
    }
    if (is_local(transfer)) check_operand(transfer, transfer.source);
    if (transfer.block.bytes > shape_.longest) {
      fail(text_of(transfer), ", so Shape::longest must be at least ", transfer.block.bytes,
           ", and not ", shape_.longest);
    }
    if (!sends(transfer)) check_writable(transfer);
  }

  void check_operand(const Transfer& transfer, const algorithm::Block& operand) const {
    check_bounds(operand);
    if (operand.bytes == transfer.block.bytes) return;
    fail("it makes ", text_of(transfer.block), " from ", text_of(operand),
         ", which has another length");
  }

  void check_bounds(const algorithm::Block& block) const {
    const std::size_t bytes = bytes_of(block.buffer);
    if (block.bytes > bytes || block.offset > bytes - block.bytes) {
      if (block.buffer == algorithm::Buffer::scratch) {
        fail(text_of(block), " lies outside the ", bytes, " bytes of Shape::scratch_bytes");
      }
      const char* const name = block.buffer == algorithm::Buffer::input ? "input" : "output";
      if (bytes == 0) fail("it uses ", text_of(block), ", and this rank has no ", name);
      fail(text_of(block), " lies outside the ", name, ", which has ", bytes, " bytes");
    }
    const std::size_t element = problem_.element_bytes;
    if (element > 1 && (block.offset % element != 0 || block.bytes % element != 0)) {
      fail(text_of(block), " cuts an element of ", element, " bytes");
    }
  }

  void check_writable(const Transfer& transfer) const {
    const algorithm::Buffer buffer = transfer.block.buffer;
    if (buffer == algorithm::Buffer::input) fail(text_of(transfer), ", but the input is constant");
    const bool is_constant = (op() == Op::broadcast || op() == Op::exclusive_scan) &&
                             rank_ == problem_.root && buffer == algorithm::Buffer::output;
    if (is_constant) fail(text_of(transfer), ", but this rank must leave its output alone");
  }

  [[nodiscard]] std::size_t bytes_of(algorithm::Buffer buffer) const {
    if (buffer == algorithm::Buffer::scratch) return shape_.scratch_bytes;
    const bool is_input = buffer == algorithm::Buffer::input;
    if (is_input ? op() == Op::broadcast : buffer != algorithm::Buffer::output) return 0;
    const Side side = is_input ? operation(op()).in : operation(op()).out;
    if (only_at_root(side) && rank_ != problem_.root) return 0;
    return problem_.bytes * (has_all_blocks(side) ? static_cast<std::size_t>(problem_.size) : 1);
  }

  void number_lanes() {
    int blocks = 0;
    int receives = 0;
    const Transfer* last_send = nullptr;
    for (std::size_t i = 0; i < count_; ++i) {
      const Transfer& transfer = transfers_[i];
      if (sends(transfer)) {
        if (last_send == nullptr || last_send->block != transfer.block) ++blocks;
        last_send = &transfer;
        lanes_[i] = blocks - 1;
      } else if (!is_local(transfer)) {
        lanes_[i] = receives++;
      }
    }
    if (blocks > shape_.sends) {
      fail("it sends ", blocks, " blocks, and Shape::sends allows ", shape_.sends);
    }
    if (receives > shape_.receives) {
      fail("it has ", receives, " receives, and Shape::receives allows ", shape_.receives);
    }
  }

  [[nodiscard]] Op op() const { return static_cast<Op>(problem_.collective); }

  UserCall& call_;
  const algorithm::Problem& problem_;
  const algorithm::Shape& shape_;
  algorithm::Index index_;
  int rank_ = -1;
  std::size_t count_ = 0;
  base::Uninitialised<Transfer, capacity> transfers_;
  base::Uninitialised<int, capacity> lanes_;
};

/// Finds the other end of one of `own`'s transfers, in `peer`.
Endpoint endpoint_of(const Transfer& transfer, int rank, const RankStep& own, RankStep& peer) {
  const bool sending = sends(transfer);
  int earlier = 0;
  for (const Transfer* other = own.transfers().data(); other != &transfer; ++other) {
    if (is_local(*other) || sends(*other) != sending || other->peer != transfer.peer) continue;
    // The peer would free the lane's slot when it has read the first.
    if (own.lane(*other) == own.lane(transfer)) own.fail(text_of(transfer), " twice");
    ++earlier;
  }
  peer.load(transfer.peer);
  const Transfer* const far = peer.find(!sending, rank, earlier);
  if (far == nullptr) {
    const char* const lack =
        is_signal(transfer) ? (sending ? "await" : "signal") : (sending ? "receive" : "send");
    own.fail(text_of(transfer), ", which has no ", lack, " to match it in this step");
  }
  if (far->block.bytes != transfer.block.bytes) {
    own.fail(text_of(transfer), sending ? ", which receives " : ", which sends ",
             text_of(far->block), ", of another length");
  }
  const int near_lane = own.lane(transfer);
  const int far_lane = peer.lane(*far);
  return {transfer.peer, sending ? Lanes{near_lane, far_lane} : Lanes{far_lane, near_lane}};
}

}  // namespace

void translate_step(UserCall& call, const algorithm::Shape& shape, int rank, algorithm::Index index,
                    Step& step) {
  RankStep own(call, shape, index);
  RankStep peer(call, shape, index);
  own.load(rank);
  for (const Transfer& transfer : own.transfers()) {
    const Endpoint far = is_local(transfer) ? Endpoint{} : endpoint_of(transfer, rank, own, peer);
    const Block block = block_of(transfer.block);
    const Block operand = block_of(transfer.operand);
    switch (transfer.action) {
      case Action::send:
        step.send(far, block);
        break;
      case Action::receive:
        step.receive(far, block);
        break;
      case Action::append:
        step.append(far, operand, block);
        break;
      case Action::prepend:
        step.prepend(far, operand, block);
        break;
      case Action::copy:
        step.copy(block_of(transfer.source), block);
        break;
      case Action::combine:
        step.combine(operand, block_of(transfer.source), block);
        break;
      case Action::signal:
        step.signal(far.peer, far.lanes.in);
        break;
      case Action::await:
        step.await(far.peer, far.lanes.in);
        break;
    }
  }
}

}  // namespace tilecast::collectives::plugins
