// Moves and flag writes, from their issue until they land. A move reads its whole source when it
// begins, and its bytes and its signal land together when the last of them arrives. Only the timing
// goes line by line, and a correct program cannot tell the difference.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "emulator/kernel/flags.hpp"
#include "emulator/kernel/kernel_state.hpp"

namespace tilecast::emulator {

class Moves;
struct Transfer;

/// A move or a flag write in flight. Its one event is its landing.
struct PendingMove final : EventHandler {
  explicit PendingMove(Moves& its_moves) : moves(its_moves) {}
  void handle_event() override;

  Moves& moves;
  Actor* actor = nullptr;
  Serial serial = 0;
  MoveInfo info;
  std::vector<std::byte> data;
  std::shared_ptr<const std::vector<std::byte>> shared_data;  ///< In its place, in a multicast.
  std::uint64_t lines_done = 0;                               ///< If a core copies.
  DmaTransfer dma;                                            ///< With DMA.
  std::shared_ptr<Transfer> transfer;  ///< Until it is sent, if its packets are transactions.
  Picoseconds ready = 0;
  PendingMove* next = nullptr;  ///< In its DMA queue, or in the free list.
};

/// The queue of a DMA port, which sends its moves one after the other.
struct DmaQueue final : EventHandler {
  DmaQueue(Moves& its_moves, std::size_t index)
      : moves(its_moves), priority(Priority::dma(index)) {}
  void handle_event() override;

  Moves& moves;
  std::uint64_t priority;
  Picoseconds free = 0;
  PendingMove* first = nullptr;
  PendingMove* last = nullptr;

  // A multicast must reserve its path before each packet, unless the last one has kept it.
  std::shared_ptr<const MulticastTree> path;
  bool asks_for_path = false;
  std::uint64_t clashes = 0;
};

class Moves {
 public:
  Moves(KernelState& state, Flags& flags);

  /// `payload` holds the bytes for the MPB target, if the core already had them.
  void begin(Actor& actor, const MoveInfo& info, std::span<const std::byte> payload);
  /// Replies with the next part of the source of the actor's long move.
  void reply_with_part(Actor& actor);
  /// Copies the next line of the move that the actor is `copying`.
  void copy_line(Actor& actor);
  void await_all_but(Actor& actor, std::size_t count);
  void write_flag(Actor& actor, mpb::Signal signal);

  /// Stops the actor until the next of its core's flag writes whose time is unknown has one.
  void await_flag(Actor& actor);

  /// When the last of the core's flag writes lands, or `unknown_time`. They land in order.
  [[nodiscard]] Picoseconds flags_land(int core) const {
    const std::vector<Posted>& posted = posted_[static_cast<std::size_t>(core)];
    return posted.empty() ? 0 : posted.back().lands;
  }
  /// The same, counting only flags in the lines that these bytes touch.
  [[nodiscard]] Picoseconds flags_land(int core, mpb::Address start, std::uint64_t bytes) const;

  /// Whether some write has yet to land, and when the last one did.
  [[nodiscard]] bool writing() const { return writes_in_flight_ > 0; }
  [[nodiscard]] Picoseconds last_landing() const { return last_landing_; }

 private:
  friend PendingMove;
  friend DmaQueue;

  /// A posted flag write: its core continued before it landed.
  struct Posted {
    mpb::Address flag;
    Picoseconds lands = 0;
  };

  /// A flag write or a signal that a transaction carries.
  struct OrderedFlag {
    PendingMove* move = nullptr;
    Picoseconds arrives = unknown_time;
    TimeCallback landed;  ///< Empty for a flag write.
  };
  struct FlagOrder {
    std::map<Serial, OrderedFlag> flags;
    Picoseconds last_landing = 0;
    std::vector<Actor*> waiting;
  };

  void grow_pool();
  void recycle(PendingMove& pending) { pending.next = std::exchange(free_list_, &pending); }
  PendingMove& new_move(Actor& actor, const MoveInfo& info);
  void read_source(PendingMove& pending, std::span<const std::byte> payload);
  void reply_with_source(PendingMove& pending);
  void issue_dma(PendingMove& pending);
  void end_copy(Actor& actor);
  /// The actor learns when a move is complete.
  void return_move(Actor& actor, Serial move, bool started, Picoseconds complete);
  /// Sends the packets that are due. Outside the queue's own event, it sends only the first packet
  /// of a move that was just issued.
  void send_packets(DmaQueue& queue, bool in_handler);
  void complete(PendingMove& pending, WriteTimes written);
  bool try_finish_await(Actor& actor);
  void schedule_landing(PendingMove& pending, Picoseconds time);
  void land(PendingMove& pending);

  // transfers.cc: the moves whose completion is an event. These are multicasts, and all moves of
  // the flit model.
  void copy_line_by_flits(Actor& actor);
  void write_flag_by_flits(PendingMove& pending);
  void land_in_order(int core);
  void begin_transfer(PendingMove& pending);
  bool has_path(DmaQueue& queue, const Transfer& transfer);
  void send_next_packet(DmaQueue& queue);
  void packet_left(DmaQueue& queue, Picoseconds time);
  void store_packet(Transaction& access, const std::shared_ptr<Transfer>& transfer,
                    std::size_t target, std::uint32_t bytes, bool is_signal);
  void land_target(const std::shared_ptr<Transfer>& transfer, std::size_t target, Picoseconds time);
  void acknowledge(const std::shared_ptr<Transfer>& transfer, std::size_t target, Picoseconds time);

  KernelState& state_;
  Flags& flags_;
  Serial serial_ = 0;
  std::size_t writes_in_flight_ = 0;
  Picoseconds last_landing_ = 0;
  std::deque<PendingMove> pool_;
  PendingMove* free_list_ = nullptr;
  std::vector<DmaQueue> dma_queues_;         ///< By core, then by port.
  std::vector<std::vector<Posted>> posted_;  ///< By core.
  std::vector<FlagOrder> flag_orders_;       ///< By core.
};

}  // namespace tilecast::emulator
