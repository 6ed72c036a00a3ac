// Matching, on the receiver's side. Posted receives are matched here with eager messages. For any
// other message this sends a match request (control_line.hpp), which send_matcher.hpp answers.
//
// Order: a sender sends nothing eagerly while it has a send queued for the same core, so its eager
// messages are older than its queued ones. Hence its mailbox is checked before each match request.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <optional>
#include <span>

#include "base/memory/arena.hpp"
#include "rma/access/watch_list.hpp"
#include "rma/messages/control_line.hpp"
#include "rma/messages/eager.hpp"
#include "rma/messages/flag_poller.hpp"
#include "rma/messages/layout.hpp"
#include "rma/messages/message_op.hpp"
#include "rma/messages/rendezvous.hpp"

namespace tilecast::rma::messages {

template <mpb::Port P>
class ReceiveMatcher {
 public:
  ReceiveMatcher(P& port, FlagPoller<P>& poller, const MessageLayout& layout, base::Arena& arena,
                 mpb::FlagValue first_count)
      : port_(port),
        poller_(poller),
        layout_(layout),
        arena_(arena),
        eager_(port, layout, arena, first_count),
        rendezvous_(port, poller, layout) {}

  [[nodiscard]] bool idle() const { return posted_.empty() && in_flight_ == nullptr; }
  [[nodiscard]] const OpQueue& unmatched() const { return posted_; }

  void post(MessageOp& receive) { posted_.append(receive); }
  bool cancel(MessageOp& receive) { return &receive != requester_ && posted_.remove(receive); }

  /// For the only receive of a blocking call, if it cannot be eager: skips the doorbell.
  void request_at_once(MessageOp& receive) {
    if (peer_ == nobody) request_match(receive.envelope.core, &receive, /*announce=*/true);
  }

  /// The fast path of a blocking receive from one core. Empty if `advance` has to do the matching.
  std::optional<Arrival> await_eager(const Envelope& from, std::span<std::byte> data) {
    if (!eager_.has_unmatched(from.core)) {
      if (has_queued(from.core)) return std::nullopt;
      const std::array watches{eager_.next_header(from.core), doorbell_set(from.core)};
      if (port_.wait_any(watches).index != 0) return std::nullopt;
      return eager_.receive_next(from.core, from, data);
    }
    const auto found = eager_.find(from.core, from);
    if (!found) return std::nullopt;
    return eager_.receive(from.core, *found, from, data);
  }

  void advance(WatchList& watches) {
    if (idle()) return;
    while (advance_control_line(watches) && !posted_.empty()) {
      const int sender = poll_doorbells();
      match_eager();
      if (posted_.empty() || request_queued()) continue;
      if (sender == nobody) return suspend(watches);
      MessageOp* oldest = posted_.find(
          [&](const MessageOp& receive) { return wants_core(receive.envelope, sender); });
      // A shared doorbell must be cleared for other senders even if no receive wants this one.
      if (oldest != nullptr || !layout_.has_mailboxes()) request_match(sender, oldest, true);
    }
    match_eager();
    for_each_mailbox([&](int core) { watches.add(eager_.next_header(core)); });
  }

 private:
  static constexpr int nobody = -1;

  struct CoreRange {
    int begin = 0;
    int end = 0;
  };

  [[nodiscard]] CoreRange sources(const MessageOp& receive) const {
    const int core = receive.envelope.core;
    return core == any_core ? CoreRange{0, port_.chip().cores} : CoreRange{core, core + 1};
  }

  /// Visits each mailbox that some receive wants, perhaps more than once.
  template <class Visit>
  void for_each_mailbox(Visit visit) {
    if (!layout_.has_mailboxes()) return;
    int previous = nobody;
    for (const MessageOp* receive = posted_.first(); receive != nullptr; receive = receive->next) {
      const auto [begin, end] = sources(*receive);
      for (int core = begin; core < end; ++core) {
        if (core != previous) visit(core);
      }
      previous = receive->envelope.core;
      if (previous == any_core) return;
    }
  }

  [[nodiscard]] mpb::Watch doorbell_set(int sender) const {
    return {layout_.doorbell(port_.core(), sender), doorbell_clear, mpb::Until::different};
  }

  /// A core that has written a doorbell, or nobody.
  int poll_doorbells() {
    if (!layout_.has_mailboxes()) return doorbell_sender(poller_.read(doorbell_set(0).flag));
    int found = nobody;
    for_each_mailbox([&](int core) {
      if (found == nobody) found = doorbell_sender(poller_.read(doorbell_set(core).flag));
    });
    return found;
  }

  /// Nothing matches now: probes end empty, and receives wait for a doorbell or an eager header.
  void suspend(WatchList& watches) {
    for (MessageOp* receive = posted_.first(); receive != nullptr; receive = receive->next) {
      if (receive->kind == MessageOp::Kind::probe && !receive->waits) complete(*receive);
    }
    if (!layout_.has_mailboxes() && !posted_.empty()) watches.add(doorbell_set(0));
    for_each_mailbox([&](int core) {
      watches.add(eager_.next_header(core));
      watches.add(doorbell_set(core));
    });
  }

  /// Collects first and matches afterwards, so that all receives choose among the same messages.
  void match_eager() {
    if (!layout_.has_mailboxes()) return;
    for_each_mailbox([&](int core) { eager_.collect(core); });
    for (MessageOp* receive = posted_.first(); receive != nullptr; receive = receive->next) {
      const auto [begin, end] = sources(*receive);
      for (int core = begin; core < end; ++core) {
        const auto found = eager_.find(core, receive->envelope);
        if (!found) continue;
        // Its match request is outstanding. Stop, so that no younger receive takes this message.
        if (receive == requester_) return;
        receive->arrival = receive->kind == MessageOp::Kind::probe
                               ? eager_.describe(core, *found)
                               : eager_.receive(core, *found, receive->envelope, receive->in);
        complete(*receive);
        break;
      }
    }
  }

  void complete(MessageOp& receive) {
    posted_.remove(receive);
    receive.finish();
  }

  [[nodiscard]] bool has_queued(int core) const {
    return queued_count_ > 0 && queued_[static_cast<std::size_t>(core)];
  }

  void set_queued(int core, bool queued) {
    if (queued == has_queued(core)) return;
    if (queued_.empty()) {
      queued_ = allocate_array<bool>(port_, arena_, static_cast<std::size_t>(port_.chip().cores));
      std::fill(queued_.begin(), queued_.end(), false);
    }
    queued_[static_cast<std::size_t>(core)] = queued;
    queued_count_ += queued ? 1 : -1;
  }

  /// Sends a match request to a core that has reported queued sends, if a receive has not tried it
  /// yet. Older receives go first, so a send goes to the oldest that wants it.
  bool request_queued() {
    if (queued_count_ == 0) return false;
    for (MessageOp* receive = posted_.first(); receive != nullptr; receive = receive->next) {
      const auto [begin, end] = sources(*receive);
      int& core = receive->next_sender;
      for (core = std::max(core, begin); core < end; ++core) {
        if (!has_queued(core)) continue;
        request_match(core++, receive, /*announce=*/false);
        return true;
      }
    }
    return false;
  }

  void request_match(int core, MessageOp* receive, bool announce) {
    MatchRequest request{.announce = announce};
    if (receive != nullptr) {
      const bool probe = receive->kind == MessageOp::Kind::probe;
      request.context = receive->envelope.context;
      request.tag = receive->envelope.tag;
      request.intent = probe ? MatchRequest::Intent::probe : MatchRequest::Intent::receive;
      offer_buffer(*receive, request);
    }
    write_line(port_, {control_line(port_.core()), request_to(core)}, &request, sizeof request);
    peer_ = core;
    requester_ = receive;
    announce_ = announce;
  }

  /// A reply that follows a put has room for the message's length, but not for its tag too.
  void offer_buffer(const MessageOp& receive, MatchRequest& request) {
    const mpb::Address buffer = zero_copy_address(port_, receive.in.data(), receive.in.size());
    if (!buffer || (layout_.pushes() && receive.envelope.tag == any_tag)) return;
    request.capacity =
        static_cast<std::uint32_t>(std::min<std::size_t>(receive.in.size(), UINT32_MAX));
    request.target = buffer.offset & ((std::uint64_t{1} << 56U) - 1);
  }

  /// Handles a reply, and moves a rendezvous on. True if the line is free for another request.
  bool advance_control_line(WatchList& watches) {
    if (peer_ != nobody) {
      const mpb::Watch replied{control_line(port_.core()), request_to(peer_),
                               mpb::Until::different};
      const mpb::FlagValue value = poller_.read(replied.flag);
      if (!replied.met_by(value)) {
        watches.add(replied);
        return false;
      }
      handle_reply(std::bit_cast<ControlWord>(value));
    }
    if (in_flight_ != nullptr) {
      if (!rendezvous_.advance(watches)) return false;
      in_flight_->finish();
      in_flight_ = nullptr;
    }
    return true;
  }

  void handle_reply(ControlWord reply) {
    if (reply.kind != ControlWord::Kind::no_match) accept_match(*requester_, reply);
    // The sender wrote the doorbell only before its reply, so this leaves no stale value there.
    if (reply.wrote_doorbell)
      port_.write_flag({layout_.doorbell(port_.core(), peer_), doorbell_clear});
    set_queued(peer_, reply.more_queued);
    if (announce_ && reply.more_queued) {
      for (MessageOp* receive = posted_.first(); receive != nullptr; receive = receive->next) {
        if (receive != requester_) receive->next_sender = std::min(receive->next_sender, peer_);
      }
    }
    peer_ = nobody;
    requester_ = nullptr;
  }

  void accept_match(MessageOp& receive, ControlWord reply) {
    const mpb::Address line = control_line(port_.core());
    if (reply.kind >= ControlWord::Kind::zero_copy) return accept_zero_copy(receive, reply);
    RendezvousHeader header{.bytes = reply.bytes};
    if (reply.kind == ControlWord::Kind::header) read_payload(port_, line, &header, sizeof header);
    receive.arrival = {.core = peer_,
                       .tag = static_cast<int>(reply.number),
                       .bytes = static_cast<std::size_t>(header.bytes)};
    if (receive.kind == MessageOp::Kind::probe) return complete(receive);

    check_fit(port_, receive.envelope, receive.in, receive.arrival);
    if (reply.kind == ControlWord::Kind::inline_data) {
      const std::size_t bytes = std::min(receive.arrival.bytes, receive.in.size());
      read_payload(port_, line, receive.in.data(), bytes, mpb::Registers::none);
      return complete(receive);
    }
    posted_.remove(receive);
    rendezvous_.start(receive.in, peer_, header, reply.value());
    in_flight_ = &receive;
  }

  void accept_zero_copy(MessageOp& receive, ControlWord reply) {
    if (reply.kind == ControlWord::Kind::delivered) {
      receive.arrival = {.core = peer_, .tag = receive.envelope.tag, .bytes = reply.number};
      check_fit(port_, receive.envelope, receive.in, receive.arrival);
      return complete(receive);
    }
    ZeroCopyHeader header;
    read_payload(port_, control_line(port_.core()), &header, sizeof header);
    receive.arrival = {.core = peer_,
                       .tag = static_cast<int>(reply.number),
                       .bytes = static_cast<std::size_t>(header.bytes)};
    check_fit(port_, receive.envelope, receive.in, receive.arrival);
    posted_.remove(receive);
    rendezvous_.start_zero_copy(receive.in, peer_, header, reply.value());
    in_flight_ = &receive;
  }

  P& port_;
  FlagPoller<P>& poller_;
  const MessageLayout& layout_;
  base::Arena& arena_;
  EagerReceiver<P> eager_;
  RendezvousReceiver<P> rendezvous_;
  OpQueue posted_;
  MessageOp* in_flight_ = nullptr;

  // The match request that is on the control line: to which core, and for which receive.
  int peer_ = nobody;
  MessageOp* requester_ = nullptr;
  bool announce_ = false;

  /// By core: it has announced sends queued for this one. Allocated when first needed.
  std::span<bool> queued_;
  int queued_count_ = 0;
};

}  // namespace tilecast::rma::messages
