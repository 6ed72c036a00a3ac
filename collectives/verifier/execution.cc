#include "collectives/verifier/execution.hpp"

#include <algorithm>
#include <memory>

#include "collectives/verifier/fault.hpp"

namespace tilecast::collectives::verifier {
namespace {

struct Slot {
  std::size_t step = 0;
  int sender = 0;
  std::vector<Endpoint> readers;  ///< Those still to come. The slot is empty without any.
  std::vector<Value> values;
};

/// Where one rank has got to.
struct Core {
  std::size_t index = 0;
  std::size_t next = 0;
  std::vector<Send> sends;
  std::vector<Receive> receives;
  std::size_t sent = 0;
  std::size_t received = 0;
  std::vector<Block> fading;  ///< Transient blocks, which only the next step's sends may read.
  std::vector<Slot> slots;
};

class Execution {
 public:
  Execution(std::span<const Follower> ranks, Setting setting, Terms& terms)
      : ranks_(ranks), pushes_(setting.pushes), terms_(terms), cores_(ranks.size()) {
    for (const Follower& rank : ranks) {
      memories_.emplace_back(rank.problem, rank.rank, rank.shape.scratch_bytes, setting.in_place);
      core(rank.rank).slots.resize(to_size(pushes_ ? rank.shape.in_lanes : rank.shape.out_lanes));
      load(rank.rank);
    }
  }

  std::vector<Memory> run() {
    for (bool moved = true; moved;) {
      moved = false;
      for (const Follower& rank : ranks_) moved = advance(rank.rank) || moved;
    }
    report_deadlock();
    for (const Core& host : cores_) {
      for (const Slot& slot : host.slots) {
        if (slot.readers.empty()) continue;
        fail(base::Text("rank ", slot.readers.front().peer, " never receives what rank ",
                        slot.sender, " sends in step ", slot.step));
      }
    }
    return std::move(memories_);
  }

 private:
  Core& core(int rank) { return cores_[to_size(rank)]; }
  Memory& memory(int rank) { return memories_[to_size(rank)]; }
  bool finished(int rank) { return core(rank).index >= ranks_.front().shape.steps; }

  Slot& slot(int sender, int receiver, Lanes lanes) {
    return pushes_ ? core(receiver).slots[to_size(lanes.in)]
                   : core(sender).slots[to_size(lanes.out)];
  }

  void load(int rank) {
    Core& self = core(rank);
    if (self.next != self.index + 1) fade(rank);
    self.index = self.next;
    if (finished(rank)) return fade(rank);
    at_step(rank, self.index, [&] {
      ranks_[to_size(rank)].compute(self.index, *step_);
      check_transfers(ranks_[to_size(rank)], *step_);
      check_overlaps(memory(rank), *step_);
    });
    self.next = std::max(step_->next(), self.index + 1);
    self.sends.assign(step_->sends().begin(), step_->sends().end());
    self.receives.assign(step_->receives().begin(), step_->receives().end());
    self.sent = 0;
    self.received = 0;
  }

  void fade(int rank) {
    for (const Block& block : core(rank).fading) {
      const std::span<Value> values = memory(rank).write(block);
      std::fill(values.begin(), values.end(), Value{});
    }
    core(rank).fading.clear();
  }

  /// True if the rank got any further.
  bool advance(int rank) {
    Core& self = core(rank);
    bool moved = false;
    for (; !finished(rank); moved = true) {
      if (self.sent < self.sends.size()) {
        if (!at_step(rank, self.index, [&] { return offer(rank); })) break;
      } else if (self.received < self.receives.size()) {
        if (self.received == 0) fade(rank);
        if (!at_step(rank, self.index, [&] { return take(rank); })) break;
      } else {
        if (self.received == 0) fade(rank);
        load(rank);
      }
    }
    return moved;
  }

  bool offer(int rank) {
    Core& self = core(rank);
    const Send& first = self.sends[self.sent];
    Slot& berth = slot(rank, first.route.peer, first.route.lanes);
    // A receiver's slot has many writers, so they must take their turns, as the engine's do.
    const bool early = pushes_ && core(first.route.peer).index < self.index;
    if (early || !berth.readers.empty()) return false;
    const std::span<const Value> values = memory(rank).read(first.block);
    berth.step = self.index;
    berth.sender = rank;
    berth.values.assign(values.begin(), values.end());
    do {
      berth.readers.push_back(self.sends[self.sent++].route);
    } while (!pushes_ && self.sent < self.sends.size() &&
             self.sends[self.sent].route.lanes.out == first.route.lanes.out);
    return true;
  }

  bool take(int rank) {
    Core& self = core(rank);
    const Receive& receive = self.receives[self.received];
    const Endpoint& from = receive.route;
    if (from.peer == Receive::local) {
      deliver(rank, receive, read(rank, receive.source));
    } else {
      Slot& berth = slot(from.peer, rank, from.lanes);
      const auto reader = std::find_if(berth.readers.begin(), berth.readers.end(),
                                       [rank](const Endpoint& to) { return to.peer == rank; });
      if (reader == berth.readers.end() || berth.step != self.index || berth.sender != from.peer) {
        return false;
      }
      require(reader->lanes == from.lanes && reader->link == from.link, "it and rank ", from.peer,
              " name different lanes or links");
      deliver(rank, receive, berth.values);
      berth.readers.erase(reader);
    }
    if (receive.transient) self.fading.push_back(receive.into);
    ++self.received;
    return true;
  }

  /// For a receive, which may not use what an earlier one of its step marked as transient.
  std::span<const Value> read(int rank, const Block& block) {
    const std::size_t start = memory(rank).address(block);
    for (const Block& fading : core(rank).fading) {
      const std::size_t other = memory(rank).address(fading);
      require(start >= other + fading.bytes || other >= start + block.bytes,
              "a receive reads a transient block");
    }
    return memory(rank).read(block);
  }

  void deliver(int rank, const Receive& receive, std::span<const Value> arriving) {
    const std::span<Value> into = memory(rank).write(receive.into);
    require(arriving.size() == into.size(), "it and its sender differ in length");
    if (receive.combine == Combine::none) {
      if (arriving.data() != into.data()) std::copy(arriving.begin(), arriving.end(), into.begin());
      return;
    }
    const std::span<const Value> operand = read(rank, receive.operand);
    const bool appends = receive.combine == Combine::append;
    for (std::size_t i = 0; i < into.size(); ++i) {
      const Value left = appends ? operand[i] : arriving[i];
      const Value right = appends ? arriving[i] : operand[i];
      require(left.position == right.position, "it combines elements from different places");
      into[i] = {terms_.combine(left.term, right.term), left.position};
    }
  }

  /// Names a rank that is stuck in the earliest step, because the others only wait for those.
  void report_deadlock() {
    const auto stuck =
        std::min_element(cores_.begin(), cores_.end(),
                         [](const Core& a, const Core& b) { return a.index < b.index; });
    const auto rank = static_cast<int>(stuck - cores_.begin());
    if (finished(rank)) return;
    const bool sending = stuck->sent < stuck->sends.size();
    const int peer = sending ? stuck->sends[stuck->sent].route.peer
                             : stuck->receives[stuck->received].route.peer;
    fail(base::Text("deadlock: rank ", rank, " waits in step ", stuck->index,
                    sending ? " for a slot to send to rank " : " to receive from rank ", peer));
  }

  std::span<const Follower> ranks_;
  bool pushes_;
  Terms& terms_;
  std::vector<Core> cores_;
  std::vector<Memory> memories_;
  std::unique_ptr<Step> step_ = std::make_unique<Step>();
};

}  // namespace

std::vector<Memory> execute(std::span<const Follower> ranks, Setting setting, Terms& terms) {
  return Execution(ranks, setting, terms).run();
}

}  // namespace tilecast::collectives::verifier
