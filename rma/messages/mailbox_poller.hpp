// Decides which mailboxes a core reads, and in which order. It reads those of a few awaited senders
// directly, and asks the doorbell about many. For a receive from any core it goes in rounds, in
// which each sender gives one message. A round goes on in the next call, so all are served in turn.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/memory/intrusive_list.hpp"
#include "rma/access/watch_list.hpp"
#include "rma/messages/flag_poller.hpp"
#include "rma/messages/peers.hpp"

namespace tilecast::rma::messages {

template <mpb::Port P>
class MailboxPoller {
 public:
  MailboxPoller(P& port, FlagPoller<P>& poller, const MessageLayout& layout, Peers<P>& peers)
      : port_(port), poller_(poller), layout_(layout), peers_(peers) {}

  // In these, `take(peer)` takes one packet if there is one, and says so. `wants_any()` says
  // whether a receive from any core is still posted.

  /// Takes the peer's packets while some are awaited, but no more than its mailbox holds.
  template <class Take>
  void drain(Peer<P>& peer, Take take) {
    for (std::uint32_t i = 0; i < layout_.cells() && peer.awaiting > 0 && take(peer); ++i) continue;
  }

  template <class Take, class WantsAny>
  void poll(Take take, WantsAny wants_any) {
    const auto wanted = [&] { return wants_any() || awaits_many(); };
    for (std::uint32_t rounds = 0; wanted() && rounds < layout_.cells(); ++rounds) {
      const bool whole = round_.empty();
      if (!run_round(take, wanted) && whole) break;
    }
    if (wanted()) return;
    for (Peer<P>* next = peers_.awaited().front(); next != nullptr;) {
      Peer<P>& peer = *next;
      next = peers_.awaited().next(peer);
      drain(peer, take);
    }
  }

  /// Gives every sender a turn. False if none had a packet.
  template <class Take>
  bool poll_all(Take take) {
    const auto always = [] { return true; };
    const bool rest = !round_.empty() && run_round(take, always);
    return run_round(take, always) || rest;
  }

  /// Adds flags of which one is met as soon as a wanted packet can be taken.
  void watch(bool wants_any, WatchList& watches) {
    if (!wants_any && !awaits_many()) {
      for (Peer<P>* peer = peers_.awaited().front(); peer != nullptr;
           peer = peers_.awaited().next(*peer)) {
        watches.add(peer->connection.next_packet());
      }
    } else if (layout_.has_doorbell()) {
      // Announced packets arrive without their senders' help, so a few of them are enough.
      std::size_t count = 0;
      for (const Turns* turns : {&round_, &next_round_}) {
        for (Peer<P>* peer = turns->front(); peer != nullptr && count < few;
             peer = turns->next(*peer)) {
          if (!is_behind(*peer)) continue;
          watches.add(peer->connection.next_packet());
          ++count;
        }
      }
      watches.add(peers_.doorbell().rung());
    } else {
      for (int core = 0; core < port_.chip().cores; ++core) {
        watches.add(peers_[core].connection.next_packet());
      }
    }
  }

 private:
  using Turns = base::IntrusiveList<Peer<P>, TurnLink>;

  /// So many mailboxes take no longer to read than the doorbell and the counts.
  static constexpr std::size_t few = 4;

  [[nodiscard]] bool awaits_many() const {
    return layout_.has_doorbell() && peers_.awaited_count() > few;
  }
  static bool is_behind(const Peer<P>& peer) { return peer.announced > peer.connection.taken(); }

  /// Finishes the round that has begun, or else a new one. False if it took nothing.
  template <class Take, class Wanted>
  bool run_round(Take take, Wanted wanted) {
    if (round_.empty()) begin_round();
    bool took = false;
    while (!round_.empty() && wanted()) {
      Peer<P>& peer = *round_.front();
      round_.remove(peer);
      if (!layout_.has_doorbell() || is_behind(peer)) took = take(peer) || took;
      if (is_behind(peer)) next_round_.add(peer);
    }
    return took;
  }

  void begin_round() {
    if (!layout_.has_doorbell()) {
      for (int core = 0; core < port_.chip().cores; ++core) round_.add(peers_[core]);
      return;
    }
    while (Peer<P>* const peer = next_round_.front()) round_.push_back(*peer);
    peers_.doorbell().answer(poller_, [this](int core, std::uint8_t count) {
      const Peer<P>* const known = peers_.find(core);
      const Sequence taken = known != nullptr ? known->connection.taken() : 0;
      // The count follows its packet, so it may also lag behind what has been taken.
      const auto ahead = static_cast<std::uint8_t>(count - taken);
      if (ahead == 0 || ahead > layout_.cells()) return;
      Peer<P>& peer = peers_[core];
      peer.announced = taken + ahead;
      round_.add(peer);
    });
  }

  P& port_;
  FlagPoller<P>& poller_;
  const MessageLayout& layout_;
  Peers<P>& peers_;
  Turns round_;       ///< The senders whose turn in this round is yet to come.
  Turns next_round_;  ///< Those that have had it, and have announced more.
};

}  // namespace tilecast::rma::messages
