#include "collectives/verifier/execution.hpp"

#include <algorithm>
#include <memory>

#include "collectives/patterns/blocks.hpp"
#include "collectives/schedule/block_text.hpp"
#include "collectives/verifier/fault.hpp"

namespace tilecast::collectives::verifier {
namespace {

struct Slot {
  std::size_t step = 0;
  int sender = 0;
  Block block;
  std::vector<Endpoint> readers;  ///< Those yet to read it. The slot is empty if there are none.
  std::vector<Symbol> values;
};

/// A transient receive whose send is still to come.
struct Held {
  std::size_t step = 0;
  Receive receive;
};

/// Where one rank has got to.
struct RankState {
  std::size_t index = 0;
  std::size_t next = 0;
  std::vector<Send> sends;
  std::vector<Receive> receives;
  std::size_t sent = 0;
  std::size_t received = 0;
  std::vector<Block> transients;  ///< Transient blocks, which only the next step's sends may read.
  std::vector<Held> held;         ///< In their place, with `Shape::buffers_transients`.
  std::vector<Slot> slots;
};

class Execution {
 public:
  Execution(std::span<const RankSchedule> ranks, Mode mode, Expressions& expressions)
      : ranks_(ranks), pushes_(mode.pushes), expressions_(expressions), cores_(ranks.size()) {
    for (const RankSchedule& rank : ranks) {
      memories_.emplace_back(rank.problem, rank.rank, rank.shape.scratch_bytes, mode.in_place);
      core(rank.rank).slots.resize(to_size(pushes_ ? rank.shape.in_lanes : rank.shape.out_lanes));
      load(rank.rank);
    }
  }

  std::vector<SymbolicMemory> run() {
    for (bool moved = true; moved;) {
      moved = false;
      for (const RankSchedule& rank : ranks_) moved = advance(rank.rank) || moved;
    }
    report_deadlock();
    for (const RankState& host : cores_) {
      for (const Slot& slot : host.slots) {
        if (slot.readers.empty()) continue;
        fail(base::Text("rank ", slot.readers.front().peer, " never receives what rank ",
                        slot.sender, " sends in step ", slot.step));
      }
    }
    return std::move(memories_);
  }

 private:
  RankState& core(int rank) { return cores_[to_size(rank)]; }
  SymbolicMemory& memory(int rank) { return memories_[to_size(rank)]; }
  bool finished(int rank) { return core(rank).index >= ranks_.front().shape.steps; }

  Slot& slot(int sender, int receiver, Lanes lanes) {
    return pushes_ ? core(receiver).slots[to_size(lanes.in)]
                   : core(sender).slots[to_size(lanes.out)];
  }

  void load(int rank) {
    RankState& self = core(rank);
    if (self.next != self.index + 1) drop_transients(rank);
    self.index = self.next;
    require(self.held.empty() || (!finished(rank) && self.index <= due_step(self.held.front())),
            "rank ", rank, " does not send a transient block two steps after it came");
    if (finished(rank)) return drop_transients(rank);
    at_step(rank, self.index, [&] {
      ranks_[to_size(rank)].compute(self.index, *step_);
      check_transfers(ranks_[to_size(rank)], *step_);
      check_overlaps(memory(rank), *step_);
    });
    self.next = std::max(step_->next(), self.index + 1);
    self.sends.clear();
    for (Send send : step_->sends()) {
      for_each_rank(send.endpoint.peer, rank, ranks_.front().problem.size(), [&](int peer) {
        send.endpoint.peer = peer;
        self.sends.push_back(send);
      });
    }
    self.receives.assign(step_->receives().begin(), step_->receives().end());
    self.sent = 0;
    self.received = 0;
  }

  void drop_transients(int rank) {
    for (const Block& block : core(rank).transients) {
      std::ranges::fill(memory(rank).write(block), Symbol{});
    }
    core(rank).transients.clear();
  }

  /// True if the rank got any further.
  bool advance(int rank) {
    RankState& self = core(rank);
    bool moved = false;
    for (; !finished(rank); moved = true) {
      if (self.sent < self.sends.size()) {
        if (!at_step(rank, self.index, [&] { return try_send(rank); })) break;
      } else if (self.received < self.receives.size()) {
        if (self.received == 0) drop_transients(rank);
        if (!at_step(rank, self.index, [&] { return try_receive(rank); })) break;
      } else {
        if (self.received == 0) drop_transients(rank);
        load(rank);
      }
    }
    return moved;
  }

  bool try_send(int rank) {
    RankState& self = core(rank);
    const Send& first = self.sends[self.sent];
    Slot& lane_slot = slot(rank, first.endpoint.peer, first.endpoint.lanes);
    // A receiver's slot has many writers. As in the executor, each waits until the receiver has
    // reached its step.
    const bool early = pushes_ && core(first.endpoint.peer).index < self.index;
    if (early || !lane_slot.readers.empty()) return false;
    const std::span<const Symbol> values = memory(rank).read(first.block);
    lane_slot.step = self.index;
    lane_slot.sender = rank;
    lane_slot.block = first.block;
    lane_slot.values.assign(values.begin(), values.end());
    forward_held(rank, first);
    do {
      lane_slot.readers.push_back(self.sends[self.sent++].endpoint);
    } while (!pushes_ && self.sent < self.sends.size() &&
             self.sends[self.sent].endpoint.lanes.out == first.endpoint.lanes.out);
    return true;
  }

  static std::size_t due_step(const Held& held) { return held.step + steps_per_buffered_hop; }

  bool overlap(int rank, const Block& one, const Block& other) {
    const std::size_t first = memory(rank).address(one);
    const std::size_t second = memory(rank).address(other);
    return first < second + other.bytes && second < first + one.bytes;
  }

  void forward_held(int rank, const Send& send) {
    std::erase_if(core(rank).held, [&](const Held& held) {
      if (!overlap(rank, held.receive.into, send.block)) return false;
      require(send.block == held.receive.into && core(rank).index == due_step(held) &&
                  send.endpoint.path == Path::slots,
              "a transient block must be sent whole, through a slot, two steps after it came");
      std::ranges::fill(memory(rank).write(send.block), Symbol{});
      return true;
    });
  }

  void note_transients(int rank, const Receive& receive) {
    RankState& self = core(rank);
    for (const Held& held : self.held) {
      require(!overlap(rank, receive.into, held.receive.into) &&
                  !overlap(rank, receive.into, held.receive.operand),
              "a receive writes a transient block or its operand");
    }
    if (!receive.transient) return;
    if (!ranks_.front().shape.buffers_transients) return self.transients.push_back(receive.into);
    require(receive.endpoint.peer != Receive::local && receive.combine != Combine::none,
            "a transient block is not combined from another core's");
    self.held.push_back({self.index, receive});
  }

  bool try_receive(int rank) {
    RankState& self = core(rank);
    const Receive& receive = self.receives[self.received];
    const Endpoint& from = receive.endpoint;
    if (receive.stride.piece != 0) {
      deliver(rank, receive, read_pieces(rank, receive));
    } else if (from.peer == Receive::local) {
      deliver(rank, receive, read(rank, receive.source));
    } else {
      Slot& lane_slot = slot(from.peer, rank, from.lanes);
      const auto reader = std::ranges::find(lane_slot.readers, rank, &Endpoint::peer);
      if (reader == lane_slot.readers.end() || lane_slot.step != self.index ||
          lane_slot.sender != from.peer) {
        return false;
      }
      require(reader->lanes == from.lanes && reader->hint == from.hint, "it and rank ", from.peer,
              " name different lanes or links");
      check_path(rank, receive, *reader, lane_slot);
      deliver(rank, receive, lane_slot.values);
      lane_slot.readers.erase(reader);
    }
    note_transients(rank, receive);
    ++self.received;
    return true;
  }

  /// `sent` is the sender's endpoint.
  void check_path(int rank, const Receive& receive, const Endpoint& sent, const Slot& from) {
    require(sent.path == receive.endpoint.path && sent.far_offset == receive.endpoint.far_offset,
            "it and rank ", from.sender, " name different paths");
    const Op op = ranks_.front().problem.op;
    if (sent.path == Path::get) {
      require(from.block.offset == sent.far_offset &&
                  from.block.buffer == (op == Op::broadcast ? Buffer::output : Buffer::input),
              "a get does not name the block that rank ", from.sender, " sends");
    }
    if (sent.path != Path::put) return;
    require(receive.combine == Combine::none && receive.into.buffer == Buffer::output &&
                receive.into.offset == sent.far_offset,
            "a put does not name the block that it is received into");
    if (op == Op::alltoall) return;  // The executor refuses puts into an alltoall in place.
    const std::span<const Symbol> old = memory(rank).write(receive.into);
    for (std::size_t i = 0; i < std::min(old.size(), from.values.size()); ++i) {
      const Symbol value = from.values[i];
      if (i > 0 && old[i].expression == old[i - 1].expression &&
          value.expression == from.values[i - 1].expression) {
        continue;
      }
      require(old[i].expression == Symbol::undefined ||
                  expressions_.contains(value.expression, old[i].expression),
              "a put overwrites a value that its data does not depend on");
    }
  }

  /// For a receive, which may not use what an earlier one of its step marked as transient.
  std::span<const Symbol> read(int rank, const Block& block) {
    const auto require_clear_of = [&](const Block& transient) {
      require(!overlap(rank, block, transient), "a receive reads a transient block");
    };
    for (const Block& transient : core(rank).transients) require_clear_of(transient);
    for (const Held& held : core(rank).held) require_clear_of(held.receive.into);
    return memory(rank).read(block);
  }

  std::vector<Symbol> read_pieces(int rank, const Receive& receive) {
    std::vector<Symbol> values;
    const Block& source = receive.source;
    receive.stride.for_each_run(
        0, receive.into.bytes, [&](std::size_t from, std::size_t /*done*/, std::size_t bytes) {
          const auto piece = read(rank, {source.buffer, source.offset + from, bytes});
          values.insert(values.end(), piece.begin(), piece.end());
        });
    return values;
  }

  void deliver(int rank, const Receive& receive, std::span<const Symbol> arriving) {
    const std::span<Symbol> into = memory(rank).write(receive.into);
    require(arriving.size() == into.size(), "it and its sender differ in length");
    if (receive.combine == Combine::none) {
      if (arriving.data() != into.data()) std::copy(arriving.begin(), arriving.end(), into.begin());
      return;
    }
    const std::span<const Symbol> operand = read(rank, receive.operand);
    const bool appends = receive.combine == Combine::append;
    for (std::size_t i = 0; i < into.size(); ++i) {
      const Symbol left = appends ? operand[i] : arriving[i];
      const Symbol right = appends ? arriving[i] : operand[i];
      if (left.element != right.element) {
        fail(base::Text("it combines elements from different places into ",
                        block_text(receive.into), ": ", left.element, " and ", right.element));
      }
      into[i] = {expressions_.combine(left.expression, right.expression), left.element};
    }
  }

  /// Names a rank that is stuck in the earliest step, because the others only wait for those.
  void report_deadlock() {
    const auto stuck = std::ranges::min_element(cores_, {}, &RankState::index);
    const auto rank = static_cast<int>(stuck - cores_.begin());
    if (finished(rank)) return;
    const bool sending = stuck->sent < stuck->sends.size();
    const int peer = sending ? stuck->sends[stuck->sent].endpoint.peer
                             : stuck->receives[stuck->received].endpoint.peer;
    fail(base::Text("deadlock: rank ", rank, " waits in step ", stuck->index,
                    sending ? " for a slot to send to rank " : " to receive from rank ", peer));
  }

  std::span<const RankSchedule> ranks_;
  bool pushes_;
  Expressions& expressions_;
  std::vector<RankState> cores_;
  std::vector<SymbolicMemory> memories_;
  std::unique_ptr<Step> step_ = std::make_unique<Step>();
};

}  // namespace

std::vector<SymbolicMemory> execute(std::span<const RankSchedule> ranks, Mode mode,
                                    Expressions& expressions) {
  return Execution(ranks, mode, expressions).run();
}

}  // namespace tilecast::collectives::verifier
