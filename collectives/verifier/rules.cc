#include "collectives/verifier/rules.hpp"

#include <algorithm>
#include <array>
#include <bitset>

#include "collectives/schedule/block_text.hpp"
#include "collectives/verifier/fault.hpp"

namespace tilecast::collectives::verifier {
namespace {

void check_endpoint(const RankSchedule& core, const Endpoint& endpoint) {
  if (core.shape.multicasts) {
    require(endpoint.peer == (core.rank == core.problem.root ? everyone : core.problem.root),
            "in a schedule that multicasts, the root's peer is everyone, and theirs is the root");
  } else {
    require(endpoint.peer >= 0 && endpoint.peer < core.problem.size() && endpoint.peer != core.rank,
            "its peer ", endpoint.peer, " is not another rank of the team");
  }
  const Lanes lanes = endpoint.lanes;
  require(lanes.out >= 0 && lanes.out < std::min(core.shape.out_lanes, max_fan) && lanes.in >= 0 &&
              lanes.in < std::min(core.shape.in_lanes, max_fan),
          "a lane lies outside the shape");
}

void check_length(const RankSchedule& core, const Block& block) {
  require(block.bytes <= core.shape.longest, "a block is longer than the shape says");
  require(block.bytes > 0 || core.shape.longest == 0, "it mixes signals with blocks");
}

void check_sends(const RankSchedule& core, std::span<const Send> sends) {
  const Send* previous = nullptr;
  for (const Send& send : sends) {
    check_endpoint(core, send.endpoint);
    check_length(core, send.block);
    if (previous != nullptr) {
      const int rise = send.endpoint.lanes.out - previous->endpoint.lanes.out;
      require(rise >= 0, "its sends are not listed in the order of their lanes");
      require((rise == 0) == (send.block == previous->block),
              "sends must share a lane if, and only if, they share a block");
    }
    previous = &send;
  }
}

void check_receives(const RankSchedule& core, std::span<const Receive> receives) {
  std::bitset<max_fan> used;
  for (const Receive& receive : receives) {
    check_length(core, receive.into);
    require(receive.combine == Combine::none || receive.operand.bytes == receive.into.bytes,
            "an operand differs in length from its target");
    if (receive.endpoint.peer == Receive::local) {
      const std::size_t piece = receive.stride.piece;
      require(
          piece != 0 ? receive.into.bytes % piece == 0 : receive.source.bytes == receive.into.bytes,
          "a source differs in length from its target");
      continue;
    }
    check_endpoint(core, receive.endpoint);
    const std::size_t lane = to_size(receive.endpoint.lanes.in);
    require(!used[lane], "two receives share a lane");
    used[lane] = true;
  }
}

void check_protocol(const Schedule& schedule, const Step& step) {
  if (schedule.protocol == Protocol::slots) return;
  const bool oc_bcast = schedule.protocol == Protocol::oc_bcast;
  require(step.sends().size() <= (oc_bcast ? to_size(schedule.parameters.radix()) : 1) &&
              step.receives().size() <= 1,
          "it has more transfers than its protocol allows");
  for (const Receive& receive : step.receives()) {
    require(receive.endpoint.peer != Receive::local && receive.combine == Combine::none,
            "its protocol can only receive");
    require(!oc_bcast || receive.into.bytes <= schedule.parameters.chunk,
            "its protocol moves one chunk in each step");
  }
}

/// What the executor of multicasts can do.
void check_multicast(const RankSchedule& core, const Step& step) {
  if (!core.shape.multicasts) return;
  require(step.sends().size() + step.receives().size() == 1 &&
              core.shape.steps == (core.shape.longest == 0 ? 2U : 1U),
          "a schedule that multicasts is one transfer, which in a barrier follows one signal");
  require(core.shape.longest == 0 || step.sends().empty() != (core.rank == core.problem.root),
          "only the root multicasts");
  for (const Receive& receive : step.receives()) {
    require(receive.endpoint.peer != Receive::local && receive.combine == Combine::none,
            "a multicast can only be received");
  }
}

struct BlockUse {
  std::size_t start;
  std::size_t end;
  bool written;
  const Block* block;
};

}  // namespace

void check_transfers(const RankSchedule& core, const Step& step) {
  check_sends(core, step.sends());
  check_receives(core, step.receives());
  check_protocol(core.schedule, step);
  check_multicast(core, step);
}

void check_overlaps(const SymbolicMemory& memory, const Step& step) {
  std::array<BlockUse, std::size_t{4} * max_fan> storage;
  std::size_t count = 0;
  const auto note = [&](const Block& block, bool written) {
    const std::size_t start = memory.address(block);
    storage[count++] = {start, start + block.bytes, written, &block};
  };
  for (const Send& send : step.sends()) note(send.block, false);
  for (const Receive& receive : step.receives()) {
    note(receive.into, true);
    if (receive.combine != Combine::none) note(receive.operand, false);
    if (receive.endpoint.peer == Receive::local) note(receive.source, false);
    if (receive.stride.piece == 0) continue;
    for (const Receive& other : step.receives()) {
      require(memory.address(other.into) != memory.address(receive.source),
              "it writes the pieces that it packs");
    }
  }
  const std::span<BlockUse> uses(storage.data(), count);
  std::ranges::sort(uses, {}, &BlockUse::start);

  // How far the blocks reach that begin before the one at hand.
  std::size_t used_until = 0;
  std::size_t written_until = 0;
  auto earlier = uses.begin();
  for (const BlockUse& use : uses) {
    for (; earlier->start < use.start; ++earlier) {
      used_until = std::max(used_until, earlier->end);
      if (earlier->written) written_until = std::max(written_until, earlier->end);
    }
    if (use.start >= (use.written ? used_until : written_until)) continue;
    const auto other = std::ranges::find_if(uses, [&](const BlockUse& each) {
      return each.end > use.start && (use.written || each.written);
    });
    fail(base::Text("a block that it writes overlaps another that begins elsewhere: ",
                    block_text(*other->block), " and ", block_text(*use.block)));
  }
}

void check_idleness(const RankSchedule& core, Step& spare) {
  std::size_t idle_until = 0;
  for (std::size_t index = 0; index < core.shape.steps; ++index) {
    core.compute(index, spare);
    require(index >= idle_until || (spare.sends().empty() && spare.receives().empty()), "rank ",
            core.rank, " has work in step ", index, ", which it said was idle");
    idle_until = std::max(idle_until, spare.next());
  }
}

}  // namespace tilecast::collectives::verifier
