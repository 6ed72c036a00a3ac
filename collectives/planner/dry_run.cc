// Each core follows the loop of collectives/executor/chunk_executor.hpp, and the cores take turns
// in order of time.
#include "collectives/planner/dry_run.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>

#include "base/memory/uninitialised.hpp"
#include "collectives/patterns/blocks.hpp"
#include "collectives/planner/dry_arrivals.hpp"
#include "collectives/planner/dry_cursor.hpp"
#include "collectives/planner/dry_hardware.hpp"
#include "collectives/planner/fit.hpp"
#include "collectives/schedule/pacing.hpp"

namespace tilecast::collectives {
namespace {

using mpb::Picoseconds;
using Place = DryHardware::Place;

constexpr int nobody = -1;

/// A table with a row for each rank. The more ranks there are, the shorter the rows.
template <class T, std::size_t entries>
class RankTable {
 public:
  RankTable(int ranks, std::size_t wanted)
      : rows_(to_size(ranks)), width_(std::min(wanted, entries / rows_)) {
    std::ranges::fill(all(), T{});
  }

  std::span<T> all() { return {entries_.data(), rows_ * width_}; }
  [[nodiscard]] std::size_t width() const { return width_; }
  T& at(int rank, std::size_t column) { return entries_[to_size(rank) * width_ + column % width_]; }

 private:
  std::size_t rows_;
  std::size_t width_;
  base::Uninitialised<T, entries> entries_;
};

/// Credits count ticks here, from the start of the call.
struct Credit {
  Tick tick = 0;
  Picoseconds time = 0;
};

struct Core {
  Picoseconds clock = 0;
  Picoseconds acknowledged = 0;  ///< When all its puts so far are complete.
  Picoseconds last_put = 0;      ///< When that begins to leave.
  DryCursor sends;
  DryCursor receives;
  bool awaits_chunk = false;
  Tick awaited = -1;  ///< The sequence number of a chunk that is unsent, or a peer's credit.
  std::array<Credit, 6> credits;  ///< The last that it has published, oldest first.
  int first_waiter = nobody;      ///< A list of the cores that wait for its credit.
  int next_waiter = nobody;
  Tick failed_in = -1;
  std::size_t puts = 0;
  int reads_ahead = most_address_reads_ahead;
};

/// What a core has learnt of a peer.
struct Peer {
  std::int32_t credit = INT32_MIN;
  std::int16_t rank = nobody;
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

struct Turn {
  Picoseconds time = 0;
  int rank = 0;

  friend bool operator>(Turn a, Turn b) {
    return a.time != b.time ? a.time > b.time : a.rank > b.rank;
  }
};

class DryRun {
 public:
  DryRun(const Problem& problem, const BufferBudget& budget, const Schedule& schedule,
         const Shape& shape, const DryOptions& options)
      : problem_(problem),
        budget_(budget),
        shape_(shape),
        options_(options),
        steps_(problem, schedule, shape, options.windows),
        slots_(static_cast<Tick>(slots_for(problem, budget, steps_.chunk()))),
        paced_(steps_.chunk() > budget.inline_bytes),
        zero_copy_(schedule.parameters.zero_copy == ZeroCopy::on),
        hardware_(problem),
        arrivals_(problem.size()),
        in_flight_(problem.size(), max_fan),
        peers_(problem.size(), problem.size() <= 128 ? 67 : 31) {}

  /// The credits that a core has learnt in one call spare it polls in the next. That takes a call
  /// of its own to find out, unless the two calls fit the ring, or each goes round it several
  /// times.
  DryOutcome run() {
    const Tick chunks = steps_.ticks() * shape_.in_lanes;
    const Tick places = zero_copy_ ? budget_.cells : slots_;
    if (!options_.is_sample && 2 * chunks > slots_ && chunks < 3 * places) {
      const DryOutcome first = run_call();
      if (!first.complete || first.time > options_.limit) return first;
      for (Peer& peer : peers_.all()) {
        if (peer.credit != Peer{}.credit) peer.credit -= static_cast<std::int32_t>(steps_.ticks());
        peer.has_address = false;
      }
      hardware_.reset();
    }
    floor_ = -steps_.ticks() - (options_.is_sample ? Tick{budget_.cells} : 0);
    return run_call();
  }

 private:
  enum class Sent : std::uint8_t { yes, no, suspended };

  DryOutcome run_call() {
    for (int rank = 0; rank < problem_.size(); ++rank) {
      Core& core = cores_[to_size(rank)] = {};
      steps_.seek<Send>(rank, core.sends);
      steps_.seek<Receive>(rank, core.receives);
      wake(rank);
    }
    Picoseconds latest = 0;
    while (turn_count_ > 0 && latest <= options_.limit && can_go_on()) {
      std::pop_heap(turns_.data(), turns_.data() + turn_count_, std::greater<>());
      const int rank = turns_[--turn_count_].rank;
      take_turn(rank);
      latest = std::max({latest, cores_[to_size(rank)].clock, cores_[to_size(rank)].acknowledged});
    }
    return {.time = latest,
            .complete = turn_count_ == 0 || latest > options_.limit,
            .effort = effort()};
  }

  [[nodiscard]] std::size_t effort() const { return steps_.effort() + chunks_; }
  [[nodiscard]] bool can_go_on() const {
    return effort() < options_.allowance && !arrivals_.full();
  }

  /// A core that only sends may issue far more than its DMA ports have sent. Its transfers are to
  /// take their links in order of time, and not ahead of other cores'.
  [[nodiscard]] Picoseconds turn_time(int rank) const {
    const Core& core = cores_[to_size(rank)];
    return core.receives.tick == steps_.ticks() ? std::max(core.clock, core.last_put) : core.clock;
  }

  void wake(int rank) {
    turns_[turn_count_++] = {turn_time(rank), rank};
    std::push_heap(turns_.data(), turns_.data() + turn_count_, std::greater<>());
  }

  /// Ends the core's turn if an earlier core could still send something that it would meet.
  bool yields(int rank) {
    const mpb::Costs& costs = problem_.chip().costs;
    const Picoseconds lookahead = costs.issue + costs.startup;
    const bool ahead = turn_count_ > 0 && turn_time(rank) > turns_[0].time + lookahead;
    if (!ahead && can_go_on()) return false;
    wake(rank);
    return true;
  }

  void take_turn(int rank) {
    Core& core = cores_[to_size(rank)];
    const Tick end = steps_.ticks();
    for (;;) {
      while (!core.awaits_chunk && core.sends.tick != end) {
        const bool due = core.sends.tick <= core.receives.tick;
        if (!due && !may_send_early(rank)) break;
        if (yields(rank)) return;
        const Sent sent = send_chunk(rank, due);
        if (sent == Sent::suspended) return;
        if (sent == Sent::yes) continue;
        core.failed_in = core.receives.tick;
        break;
      }
      publish(rank);
      if (core.receives.tick == end || !await_chunk(rank)) return;
      receive_chunk(rank);
    }
  }

  const Send& next_send(int rank) {
    const DryCursor& cursor = cores_[to_size(rank)].sends;
    return steps_.step(rank, cursor.index).sends()[cursor.item];
  }
  const Receive& next_receive(int rank) {
    const DryCursor& cursor = cores_[to_size(rank)].receives;
    return steps_.step(rank, cursor.index).receives()[cursor.item];
  }

  /// The block from `offset` on, and at most `bytes` of it. The call is in place.
  [[nodiscard]] Range range_of(int rank, const Block& block, std::size_t offset,
                               std::size_t bytes) const {
    const Operation& op = operation(problem_.op);
    std::size_t start = block.offset + offset;
    if (block.buffer == Buffer::scratch) {
      start += problem_.bytes * to_size(problem_.size());
    } else if (has_blocks(problem_.op) &&
               !has_all_blocks(block.buffer == Buffer::input ? op.in : op.out)) {
      start += problem_.bytes * to_size(rank);
    }
    return {start, start + std::min(bytes, block.bytes - offset)};
  }

  [[nodiscard]] Tick sequence(const DryCursor& cursor, const Endpoint& endpoint) const {
    return cursor.tick * shape_.in_lanes + endpoint.lanes.in;
  }
  [[nodiscard]] bool is_put(const Endpoint& endpoint) const {
    return zero_copy_ && endpoint.path == Path::put;
  }
  [[nodiscard]] Tick lead(const Endpoint& endpoint) const {
    return is_put(endpoint) ? shape_.put_lead : slot_lead;
  }
  [[nodiscard]] Place place_of(const Endpoint& endpoint, std::size_t bytes) const {
    // An alltoall in place takes no puts.
    if (is_put(endpoint) && problem_.op != Op::alltoall) return Place::memory;
    return bytes <= budget_.inline_bytes ? Place::cell : Place::slot;
  }

  Peer& peer_of(int rank, int other) {
    Peer& peer = peers_.at(rank, to_size(other));
    if (peer.rank != other) peer = {.rank = static_cast<std::int16_t>(other)};
    return peer;
  }

  void publish(int rank) {
    Core& core = cores_[to_size(rank)];
    if (core.credits.back().tick == core.receives.tick) return;
    hardware_.access_own_flag(rank, core.clock);
    std::shift_left(core.credits.begin(), core.credits.end(), 1);
    core.credits.back() = {core.receives.tick, core.clock};
    for (int* link = &core.first_waiter; *link != nobody;) {
      Core& waiter = cores_[to_size(*link)];
      if (waiter.awaited > core.receives.tick) {
        link = &waiter.next_waiter;
      } else {
        waiter.clock = std::max(waiter.clock, core.clock);
        waiter.awaited = -1;
        hardware_.add_poller(-1, *link, rank);
        wake(std::exchange(*link, waiter.next_waiter));
      }
    }
  }

  /// Finds out whether the peer's place for the next send is free, in a ring of so many places.
  Sent claim(int rank, const Endpoint& to, Tick places, bool waits) {
    Core& core = cores_[to_size(rank)];
    const Tick since_floor = sequence(core.sends, to) - floor_ * shape_.in_lanes;
    if (since_floor < places) return Sent::yes;
    const Tick needed = floor_ + (since_floor - places) / shape_.in_lanes + 1;
    Peer& peer = peer_of(rank, to.peer);
    if (peer.credit >= needed) return Sent::yes;

    Core& owner = cores_[to_size(to.peer)];
    if (waits) publish(rank);
    if (waits && owner.credits.back().tick < needed) {
      core.awaited = needed;
      core.next_waiter = std::exchange(owner.first_waiter, rank);
      hardware_.add_poller(1, rank, to.peer);
      return Sent::suspended;
    }
    // The owner may have run ahead of this core's time.
    Tick credit = needed - 1;
    for (const Credit& later : owner.credits) {
      if (later.time > core.clock && (!waits || credit >= needed)) break;
      core.clock = std::max(core.clock, later.time);
      credit = later.tick;
    }
    peer.credit = static_cast<std::int32_t>(credit);
    hardware_.read_flag(rank, to.peer, core.clock);
    return credit >= needed ? Sent::yes : Sent::no;
  }

  /// A core that has nothing to send at first reads some addresses while it is idle.
  void read_address(int rank, int other) {
    Core& core = cores_[to_size(rank)];
    if (std::exchange(peer_of(rank, other).has_address, true)) return;
    if (core.reads_ahead-- <= 0) hardware_.read_flag(rank, other, core.clock);
  }

  bool may_send_early(int rank) {
    const Core& core = cores_[to_size(rank)];
    const Tick now = core.receives.tick;
    if (paced_ && (core.failed_in == now ||
                   core.sends.tick > now + (zero_copy_ ? shape_.put_lead : slot_lead))) {
      return false;
    }
    const Send& send = next_send(rank);
    if (paced_ && core.sends.tick > now + lead(send.endpoint)) return false;
    if (core.sends.index <= core.receives.index + shape_.slack) return true;
    const Range source = range_of(rank, send.block, core.sends.offset, steps_.chunk());
    const Step& step = steps_.step(rank, core.receives.index);
    if (send.block.bytes == 0 ||
        steps_.next(step, core.receives.index) + shape_.slack < core.sends.index)
      return false;
    for (std::size_t i = step.receives().size(); i-- > 0;) {
      const Block& into = step.receives()[i].into;
      const std::size_t done = core.receives.offset + (i < core.receives.item ? steps_.chunk() : 0);
      if (done < into.bytes && source.overlaps(range_of(rank, into, done, into.bytes)))
        return false;
    }
    return true;
  }

  Sent send_chunk(int rank, bool waits) {
    Core& core = cores_[to_size(rank)];
    const auto& [to, block] = next_send(rank);
    const Range source = range_of(rank, block, core.sends.offset, steps_.chunk());
    const std::size_t bytes = source.end - source.first;
    const Place target = place_of(to, bytes);
    if (core.sends.index == 0) core.reads_ahead = 0;
    if (is_put(to)) read_address(rank, to.peer);
    const Sent claimed = claim(rank, to, target == Place::slot ? slots_ : budget_.cells, waits);
    if (claimed != Sent::yes) return claimed;

    Picoseconds& lands = arrivals_.add(to.peer, sequence(core.sends, to));
    const auto [leaves, acknowledged] =
        hardware_.put({rank, to.peer, to.hint, target, bytes}, core.clock, lands);
    core.last_put = leaves;
    if (target != Place::cell) {
      core.acknowledged = std::max(core.acknowledged, acknowledged);
      in_flight_.at(rank, core.puts++) = {source, core.acknowledged};
    }
    Core& receiver = cores_[to_size(to.peer)];
    if (receiver.awaits_chunk && receiver.awaited == sequence(core.sends, to)) {
      receiver.clock = std::max(receiver.clock, lands);
      receiver.awaited = -1;
      wake(to.peer);
    }
    ++chunks_;
    ++core.sends.item;
    steps_.seek<Send>(rank, core.sends);
    return Sent::yes;
  }

  /// False if the core's turn ends first. If the chunk has not been sent, its sender wakes the
  /// core.
  bool await_chunk(int rank) {
    Core& core = cores_[to_size(rank)];
    const Endpoint& from = next_receive(rank).endpoint;
    const Tick number = sequence(core.receives, from);
    core.awaits_chunk = true;
    if (from.peer != Receive::local) {
      const Picoseconds* lands = arrivals_.find(rank, number);
      core.awaited = lands == nullptr ? number : -1;
      if (lands == nullptr) return false;
      core.clock = std::max(core.clock, *lands);
    }
    if (yields(rank)) return false;
    if (from.peer != Receive::local) arrivals_.remove(rank, number);
    core.awaits_chunk = false;
    return true;
  }

  void await_reads_of(int rank, Range target) {
    Core& core = cores_[to_size(rank)];
    for (std::size_t later = 0; later < std::min(core.puts, in_flight_.width()); ++later) {
      const PutInFlight& put = in_flight_.at(rank, core.puts - 1 - later);
      if (put.acknowledged <= core.clock) return;
      if (put.source.overlaps(target)) core.clock = put.acknowledged;
    }
  }

  void receive_chunk(int rank) {
    Core& core = cores_[to_size(rank)];
    DryCursor& cursor = core.receives;
    const Receive& receive = next_receive(rank);
    const Endpoint& from = receive.endpoint;
    const Range into = range_of(rank, receive.into, cursor.offset, steps_.chunk());
    const std::size_t bytes = into.end - into.first;
    const bool combines = receive.combine != Combine::none;
    Place source = Place::memory;
    bool moves = false;
    if (from.peer == Receive::local) {
      moves = combines || range_of(rank, receive.source, cursor.offset, bytes).first != into.first;
    } else {
      hardware_.access_own_flag(rank, core.clock);
      source = place_of(from, bytes);
      moves = bytes > 0 && source != Place::memory;
      if (paced_ && cursor.tick >= lead(from)) {
        std::int32_t& credit = peer_of(rank, from.peer).credit;
        credit = std::max(credit, static_cast<std::int32_t>(cursor.tick - lead(from)));
      }
    }
    if (moves) {
      await_reads_of(rank, into);
      receive.stride.for_each_run(cursor.offset, bytes,
                                  [&](std::size_t /*from*/, std::size_t /*done*/, std::size_t run) {
                                    hardware_.copy(rank, source, run, combines, core.clock);
                                  });
    }
    ++chunks_;
    ++cursor.item;
    steps_.seek<Receive>(rank, cursor);
  }

  const Problem& problem_;
  const BufferBudget& budget_;
  const Shape& shape_;
  const DryOptions& options_;
  DrySteps steps_;
  Tick slots_;
  bool paced_;
  bool zero_copy_;
  Tick floor_ = 0;  ///< Every core knows that all have this credit: the start of the first call.
  std::size_t chunks_ = 0;
  std::size_t turn_count_ = 0;
  DryHardware hardware_;
  DryArrivals arrivals_;
  RankTable<PutInFlight, 2560> in_flight_;
  RankTable<Peer, std::size_t{31} * most_dry_cores> peers_;  ///< Caches of a prime size.
  base::Uninitialised<Core, most_dry_cores> cores_;
  base::Uninitialised<Turn, most_dry_cores> turns_;  ///< A heap of the cores that do not wait.
};

}  // namespace

bool has_dry_runs(const Problem& problem, const BufferBudget& budget) {
  const mpb::Chip& chip = problem.chip();
  return problem.size() > 1 && problem.has_dma() && budget.pushes && chip.cores <= most_dry_cores &&
         chip.controllers.empty() && chip.costs.cache_bytes == 0 && chip.costs.combine_cycle != 0;
}

bool can_dry_run(const Problem& problem, const BufferBudget& budget, const Plan& plan) {
  const Shape shape = plan.schedule.shape(problem);
  const bool segmented = plan.segment_bytes != 0 && plan.segment_bytes < problem.bytes;
  return has_dry_runs(problem, budget) && plan.schedule.protocol == Protocol::slots &&
         !shape.multicasts && !segmented && (shape.longest != 0 || budget.posts(shape));
}

/// Not inlined, so that only a search with dry runs has their state on its stack.
[[gnu::noinline]] DryOutcome dry_run(const Problem& problem, const BufferBudget& budget,
                                     const Plan& plan, const DryOptions& options) {
  const Shape shape = plan.schedule.shape(problem);
  return DryRun(problem, budget, plan.schedule, shape, options).run();
}

}  // namespace tilecast::collectives
