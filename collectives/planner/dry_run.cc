// The cores advance together, tick by tick and not in order of time: first all send what is due,
// and then all receive. Whatever a core waits for has then been timed already.
#include "collectives/planner/dry_run.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "base/memory/uninitialised.hpp"
#include "collectives/patterns/blocks.hpp"
#include "collectives/planner/dry_hardware.hpp"
#include "collectives/planner/fit.hpp"
#include "collectives/schedule/pacing.hpp"

namespace tilecast::collectives {
namespace {

using mpb::Picoseconds;
using Place = DryHardware::Place;
using Tick = std::int64_t;

constexpr Tick no_tick = INT64_MAX / 2;

/// A table with a row for each rank. The more ranks there are, the shorter the rows.
template <class T, std::size_t entries>
class RankTable {
 public:
  RankTable(int ranks, std::size_t wanted) : width_(std::min(wanted, entries / to_size(ranks))) {
    std::fill_n(entries_.data(), width_ * to_size(ranks), T{});
  }

  [[nodiscard]] std::size_t width() const { return width_; }
  T& at(int rank, std::size_t column) { return entries_[to_size(rank) * width_ + column % width_]; }

 private:
  std::size_t width_;
  base::Uninitialised<T, entries> entries_;
};

/// As the executor's, but it may point to a tick that turns out to have nothing.
struct Cursor {
  Tick tick = 0;
  std::size_t index = 0;
  std::size_t offset = 0;
  std::size_t item = 0;
};

/// When a core published that it had received a tick.
struct Receipt {
  Tick tick = -no_tick;
  Picoseconds time = 0;
};

struct Core {
  Picoseconds clock = 0;
  Picoseconds acknowledged = 0;  ///< When all its puts so far are complete.
  Cursor sends;
  Cursor receives;
  std::array<Receipt, 6> receipts;  ///< The latest, oldest first.
  bool published = true;
  Tick failed_in = -1;
  std::size_t puts = 0;
  int reads_ahead = most_address_reads_ahead;
};

/// What a core has learnt of a peer.
struct Peer {
  std::int32_t credit = INT32_MIN;  ///< In ticks.
  std::int16_t rank = -1;
  bool has_address = false;
};

/// Some bytes of a core's buffers, which lie end to end.
struct Range {
  std::size_t first = 0;
  std::size_t end = 0;

  [[nodiscard]] bool overlaps(Range other) const { return first < other.end && other.first < end; }
};

struct PutInFlight {
  Range source;
  Picoseconds acknowledged = 0;
};

class DryRun {
 public:
  DryRun(const Problem& problem, const BufferBudget& budget, const Schedule& schedule,
         const Shape& shape, std::size_t& allowance)
      : problem_(problem),
        budget_(budget),
        schedule_(schedule),
        shape_(shape),
        allowance_(allowance),
        chunk_(std::min(schedule.parameters.chunk, shape.longest)),
        ticks_per_step_(chunk_ == 0 ? 1 : ceil_div(shape.longest, chunk_)),
        slots_(static_cast<Tick>(slots_for(problem, budget, chunk_))),
        zero_copy_(schedule.parameters.zero_copy == ZeroCopy::on),
        hardware_(problem),
        arrivals_(problem.size(), to_size(shape.in_lanes) * (put_lead + 1)),
        in_flight_(problem.size(), max_fan),
        peers_(problem.size(), problem.size() <= 128 ? 67 : 31),
        lane_groups_(std::min(to_size(shape.in_lanes), arrivals_.width() / 2)),
        ring_(arrivals_.width() / lane_groups_) {
    std::fill_n(cores_.data(), problem.size(), Core{});
  }

  std::optional<Picoseconds> run(Picoseconds limit) {
    const std::span cores(cores_.data(), to_size(problem_.size()));
    Picoseconds latest = 0;
    for (Tick tick = 0; tick != no_tick && latest <= limit;) {
      if (allowance_ == 0) return std::nullopt;
      for (int rank = 0; rank < problem_.size(); ++rank) {
        while (cores[to_size(rank)].sends.tick == tick) send_due(rank);
      }
      Tick next = no_tick;
      for (int rank = 0; rank < problem_.size(); ++rank) {
        const Core& core = cores[to_size(rank)];
        if (core.receives.tick == tick) receive_tick(rank);
        next = std::min({next, core.sends.tick, core.receives.tick});
        latest = std::max({latest, core.clock, core.acknowledged});
      }
      tick = next;
    }
    for (Core& core : cores) {
      publish(core);
      latest = std::max(latest, core.clock);
    }
    return latest;
  }

 private:
  struct LoadedStep {
    int rank = -1;
    std::size_t index = 0;
    Step step;
  };

  const Step& load(LoadedStep& loaded, int rank, std::size_t index) {
    if (loaded.rank != rank || loaded.index != index) {
      schedule_.step(problem_, rank, index, loaded.step);
      loaded.rank = rank;
      loaded.index = index;
    }
    return loaded.step;
  }

  /// Moves on to the next tick. `longest` is the longest block on the cursor's side of `step`.
  void finish_tick(Cursor& cursor, const Step& step, std::size_t longest) const {
    if (longest > cursor.offset + chunk_) {
      cursor = {cursor.tick + 1, cursor.index, cursor.offset + chunk_};
      return;
    }
    const std::size_t index = std::max(step.next(), cursor.index + 1);
    cursor = {index < shape_.steps ? static_cast<Tick>(index * ticks_per_step_) : no_tick, index};
  }

  [[nodiscard]] static bool has_chunk(const Block& block, const Cursor& cursor) {
    return cursor.offset == 0 || cursor.offset < block.bytes;
  }

  /// The block from `offset` on, and at most `bytes` of it. The call is in place.
  [[nodiscard]] Range range_of(int rank, const Block& block, std::size_t offset,
                               std::size_t bytes) const {
    const Operation& op = operation(problem_.op);
    std::size_t start = block.offset;
    if (block.buffer == Buffer::scratch) {
      start += problem_.bytes * to_size(problem_.size());
    } else if (has_blocks(problem_.op) &&
               !has_all_blocks(block.buffer == Buffer::input ? op.in : op.out)) {
      start += problem_.bytes * to_size(rank);
    }
    return {start + offset, start + offset + std::min(bytes, block.bytes - offset)};
  }

  /// If there are more lanes than columns, neighbouring lanes share one. An entry is never cleared,
  /// since its earlier chunks have been awaited.
  Picoseconds& arrival(int rank, Tick tick, int lane) {
    const std::size_t group = to_size(lane) * lane_groups_ / to_size(shape_.in_lanes);
    return arrivals_.at(rank, static_cast<std::size_t>(tick) % ring_ * lane_groups_ + group);
  }

  Peer& peer_of(int rank, int other) {
    Peer& peer = peers_.at(rank, to_size(other));
    if (peer.rank != other) peer = {.rank = static_cast<std::int16_t>(other)};
    return peer;
  }

  [[nodiscard]] bool is_paced() const { return chunk_ > budget_.inline_bytes; }
  [[nodiscard]] Tick lead(const Endpoint& endpoint) const {
    return zero_copy_ && endpoint.path == Path::put ? put_lead : slot_lead;
  }
  /// An alltoall in place takes no puts.
  [[nodiscard]] bool skips_slots(const Endpoint& endpoint) const {
    return zero_copy_ && endpoint.path == Path::put && problem_.op != Op::alltoall;
  }

  void publish(Core& core) {
    if (core.published) return;
    hardware_.access_own_flag(core.clock);
    core.receipts.back().time = core.clock;
    core.published = true;
  }

  /// The first tick that `owner` has yet to receive at that time, as far as it has been run.
  [[nodiscard]] static Tick credit_at(const Core& owner, Picoseconds time) {
    for (const Receipt& receipt : owner.receipts) {
      if (receipt.time > time) return receipt.tick;
    }
    return owner.receives.tick;
  }

  /// False if the core may not wait, and the peer's place for the chunk is not free yet.
  bool claim(int rank, const Endpoint& to, Tick places, bool waits) {
    Core& core = cores_[to_size(rank)];
    // Counted from the start of the previous call, before which every core had received all.
    const auto before = static_cast<Tick>(shape_.steps * ticks_per_step_);
    const Tick sequence = (before + core.sends.tick) * shape_.in_lanes + to.lanes.in;
    if (sequence < places) return true;
    const Tick needed = (sequence - places) / shape_.in_lanes + 1 - before;
    Peer& peer = peer_of(rank, to.peer);
    if (peer.credit >= needed) return true;

    const Core& owner = cores_[to_size(to.peer)];
    if (waits) {
      publish(core);
      for (const Receipt& receipt : owner.receipts) {
        if (receipt.tick < needed) core.clock = std::max(core.clock, receipt.time);
      }
    }
    peer.credit =
        static_cast<std::int32_t>(std::min(credit_at(owner, core.clock), core.sends.tick));
    hardware_.read_flag(rank, to.peer, core.clock);
    return waits || peer.credit >= needed;
  }

  /// A core that has nothing to send at first reads some addresses while it is idle.
  void read_address(int rank, int other) {
    Core& core = cores_[to_size(rank)];
    if (std::exchange(peer_of(rank, other).has_address, true)) return;
    if (core.sends.index == 0) core.reads_ahead = 0;
    if (core.reads_ahead-- <= 0) hardware_.read_flag(rank, other, core.clock);
  }

  /// The send at the cursor. Null if its tick has no more, and the cursor has then moved on.
  const Send* next_send(int rank) {
    Cursor& cursor = cores_[to_size(rank)].sends;
    const bool shared = receiving_.rank == rank && receiving_.index == cursor.index;
    const Step& step = load(shared ? receiving_ : sending_, rank, cursor.index);
    const std::span<const Send> sends = step.sends();
    for (; cursor.item < sends.size(); ++cursor.item) {
      if (has_chunk(sends[cursor.item].block, cursor)) return &sends[cursor.item];
    }
    std::size_t longest = 0;
    for (const Send& send : sends) longest = std::max(longest, send.block.bytes);
    finish_tick(cursor, step, longest);
    return nullptr;
  }

  bool send_chunk(int rank, const Send& send, bool waits) {
    Core& core = cores_[to_size(rank)];
    const Endpoint& to = send.endpoint;
    const Range source = range_of(rank, send.block, core.sends.offset, chunk_);
    const std::size_t bytes = source.end - source.first;
    Place target = bytes <= budget_.inline_bytes ? Place::cell : Place::slot;
    if (zero_copy_ && to.path == Path::put) read_address(rank, to.peer);
    if (skips_slots(to)) target = Place::memory;
    if (!claim(rank, to, target == Place::slot ? slots_ : budget_.cells, waits)) return false;

    const auto [lands, acknowledged] =
        hardware_.put({rank, to.peer, to.hint, target, bytes}, core.clock);
    Picoseconds& arrives = arrival(to.peer, core.sends.tick, to.lanes.in);
    arrives = std::max(arrives, lands);
    if (target != Place::cell) {
      core.acknowledged = std::max(core.acknowledged, acknowledged);
      in_flight_.at(rank, core.puts++) = {source, core.acknowledged};
    }
    ++core.sends.item;
    allowance_ -= allowance_ > 0 ? 1 : 0;
    return true;
  }

  void send_due(int rank) {
    if (const Send* send = next_send(rank)) send_chunk(rank, *send, true);
  }

  /// True if the send's data is still to be received, from the receive cursor on.
  [[nodiscard]] bool awaits_receive(int rank, const Send& send) const {
    const Core& core = cores_[to_size(rank)];
    const Step& step = receiving_.step;
    if (core.sends.index <= core.receives.index + shape_.slack) return false;
    if (send.block.bytes == 0 || step.next() < core.sends.index - shape_.slack) return true;
    const Range source = range_of(rank, send.block, core.sends.offset, chunk_);
    for (std::size_t i = step.receives().size(); i-- > 0;) {
      const Block& into = step.receives()[i].into;
      const std::size_t done = core.receives.offset + (i < core.receives.item ? chunk_ : 0);
      if (done < into.bytes && source.overlaps(range_of(rank, into, done, into.bytes))) return true;
    }
    return false;
  }

  void send_early(int rank) {
    Core& core = cores_[to_size(rank)];
    const Tick now = core.receives.tick;
    const Tick most_lead = is_paced() && !zero_copy_ ? slot_lead : static_cast<Tick>(ring_) - 1;
    while (core.sends.tick <= now + most_lead && !(is_paced() && core.failed_in == now)) {
      const Send* send = next_send(rank);
      if (send == nullptr) continue;
      if (is_paced() && core.sends.tick > now + lead(send->endpoint)) return;
      if (awaits_receive(rank, *send)) return;
      if (send_chunk(rank, *send, false)) continue;
      core.failed_in = now;
      return;
    }
  }

  void await_reads_of(int rank, Range target) {
    Core& core = cores_[to_size(rank)];
    for (std::size_t later = 0; later < std::min(core.puts, in_flight_.width()); ++later) {
      const PutInFlight& put = in_flight_.at(rank, core.puts - 1 - later);
      if (put.acknowledged <= core.clock) return;
      if (put.source.overlaps(target)) core.clock = put.acknowledged;
    }
  }

  void receive_chunk(int rank, const Receive& receive) {
    Core& core = cores_[to_size(rank)];
    const Endpoint& from = receive.endpoint;
    const Range into = range_of(rank, receive.into, core.receives.offset, chunk_);
    const std::size_t bytes = into.end - into.first;
    const bool combines = receive.combine != Combine::none;
    Place source = Place::memory;
    allowance_ -= allowance_ > 0 ? 1 : 0;
    if (from.peer != Receive::local) {
      core.clock = std::max(core.clock, arrival(rank, core.receives.tick, from.lanes.in));
      hardware_.access_own_flag(core.clock);
      if (is_paced() && core.receives.tick >= lead(from)) {
        std::int32_t& credit = peer_of(rank, from.peer).credit;
        credit = std::max(credit, static_cast<std::int32_t>(core.receives.tick - lead(from)));
      }
      if (bytes == 0 || skips_slots(from)) return;
      source = bytes <= budget_.inline_bytes ? Place::cell : Place::slot;
    } else if (!combines &&
               range_of(rank, receive.source, core.receives.offset, chunk_).first == into.first) {
      return;
    }
    await_reads_of(rank, into);
    receive.stride.for_each_run(core.receives.offset, bytes,
                                [&](std::size_t /*from*/, std::size_t /*done*/, std::size_t run) {
                                  hardware_.copy(rank, source, run, combines, core.clock);
                                });
  }

  void receive_tick(int rank) {
    Core& core = cores_[to_size(rank)];
    Cursor& cursor = core.receives;
    const Step& step = load(receiving_, rank, cursor.index);
    std::size_t longest = 0;
    bool received = false;
    for (; cursor.item < step.receives().size(); ++cursor.item) {
      const Receive& receive = step.receives()[cursor.item];
      longest = std::max(longest, receive.into.bytes);
      if (!has_chunk(receive.into, cursor)) continue;
      send_early(rank);
      publish(core);
      receive_chunk(rank, receive);
      received = true;
    }
    if (received) {
      // The time stands for that of the publication until that has been run.
      std::shift_left(core.receipts.begin(), core.receipts.end(), 1);
      core.receipts.back() = {cursor.tick, core.clock};
      core.published = false;
    }
    finish_tick(cursor, step, longest);
  }

  const Problem& problem_;
  const BufferBudget& budget_;
  const Schedule& schedule_;
  const Shape& shape_;
  std::size_t& allowance_;
  std::size_t chunk_;
  std::size_t ticks_per_step_;
  Tick slots_;
  bool zero_copy_;
  DryHardware hardware_;
  RankTable<Picoseconds, 8192> arrivals_;  ///< When the chunks of a core's next ticks land.
  RankTable<PutInFlight, 2560> in_flight_;
  RankTable<Peer, std::size_t{31} * most_dry_cores> peers_;  ///< Caches of a prime size.
  std::size_t lane_groups_;
  std::size_t ring_;  ///< The ticks that `arrivals_` holds, which limits how early a send can be.
  base::Uninitialised<Core, most_dry_cores> cores_;
  LoadedStep sending_;
  LoadedStep receiving_;
};

}  // namespace

bool has_dry_runs(const Problem& problem, const BufferBudget& budget) {
  const mpb::Chip& chip = problem.chip();
  return problem.has_dma() && budget.pushes && chip.cores <= most_dry_cores &&
         chip.controllers.empty() && chip.costs.cache_bytes == 0 && chip.costs.combine_cycle != 0;
}

[[gnu::noinline]] std::optional<Picoseconds> dry_run(const Problem& problem,
                                                     const BufferBudget& budget, const Plan& plan,
                                                     Picoseconds limit, std::size_t& allowance) {
  const Shape shape = plan.schedule.shape(problem);
  const bool segmented = plan.segment_bytes != 0 && plan.segment_bytes < problem.bytes;
  if (plan.schedule.protocol != Protocol::slots || shape.multicasts || segmented ||
      (shape.longest == 0 && !budget.posts(shape))) {
    return std::nullopt;
  }
  return DryRun(problem, budget, plan.schedule, shape, allowance).run(limit);
}

}  // namespace tilecast::collectives
