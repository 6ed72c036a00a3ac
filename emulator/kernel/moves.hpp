// Moves and flag writes, from their issue until they land. A move reads its whole source when it
// begins, and its bytes and its signal land together when the last of them arrives. A correct
// program cannot tell that from a move that goes line by line, as the timing does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "emulator/kernel/kernel_state.hpp"
#include "emulator/kernel/flags.hpp"

namespace tilecast::emulator {

class Moves;

/// It acts once, when it lands.
struct Transfer final : Agent {
  explicit Transfer(Moves& its_moves) : moves(its_moves) {}
  void act() override;

  Moves& moves;
  Actor* actor = nullptr;
  Serial serial = 0;
  MoveOrder order;
  std::vector<std::byte> data;
  std::uint64_t lines_done = 0;  ///< If a core copies.
  Stream stream;                 ///< With DMA, as is the next.
  Picoseconds ready = 0;
  Transfer* next = nullptr;  ///< In its channel, or among the spare ones.
};

/// A DMA port, which sends its transfers one after the other.
struct Channel final : Agent {
  Channel(Moves& its_moves, std::size_t index) : moves(its_moves), rank(Rank::channel(index)) {}
  void act() override;

  Moves& moves;
  std::uint64_t rank;
  Picoseconds free = 0;
  Transfer* first = nullptr;
  Transfer* last = nullptr;
};

class Moves {
 public:
  Moves(Stage& stage, Flags& flags);

  /// `given` are the target's bytes, if the core had them.
  void begin(Actor& actor, const MoveOrder& order, std::span<const std::byte> given);
  /// Goes on with the move that the actor is `copying`.
  void copy_line(Actor& actor);
  void await_all_but(Actor& actor, std::size_t count);
  void write_flag(Actor& actor, mpb::Signal signal);

  /// When the last of the core's flag writes lands. They land in order.
  [[nodiscard]] Picoseconds flags_land(int core) const {
    const std::vector<Posted>& posted = posted_[static_cast<std::size_t>(core)];
    return posted.empty() ? 0 : posted.back().lands;
  }
  /// The same, of those in the lines that these bytes touch.
  [[nodiscard]] Picoseconds flags_land(int core, mpb::Address start, std::uint64_t bytes) const;

 private:
  friend Transfer;
  friend Channel;

  /// A flag write that did not hold its core up until it landed.
  struct Posted {
    mpb::Address flag;
    Picoseconds lands = 0;
  };

  void add_spare();
  void recycle(Transfer& transfer) { transfer.next = std::exchange(spare_, &transfer); }
  Transfer& new_transfer(Actor& actor, const MoveOrder& order);
  void take_source(Transfer& transfer, std::span<const std::byte> given);
  void hand_source_to_core(Transfer& transfer);
  void hand_to_dma(Transfer& transfer);
  /// Sends what is due. Unless it is `acting`, the channel only books a fresh first packet.
  void send_packets(Channel& channel, bool acting);
  void complete(Transfer& transfer, Written written);
  bool try_to_stop_awaiting(Actor& actor);
  void schedule_landing(Transfer& transfer, Picoseconds time);
  void land(Transfer& transfer);

  Stage& stage_;
  Flags& flags_;
  Serial serial_ = 0;
  std::deque<Transfer> transfers_;
  Transfer* spare_ = nullptr;
  std::vector<Channel> channels_;            ///< By core, then by port.
  std::vector<std::vector<Posted>> posted_;  ///< By core.
};

}  // namespace tilecast::emulator
