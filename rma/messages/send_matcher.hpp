// Matching, on the sender's side. A send that is not eager is queued here until a receiver's match
// request (control_line.hpp) selects it. It then goes inline in the reply, or by rendezvous.hpp.
#pragma once

#include <cstdint>

#include "rma/access/watch_list.hpp"
#include "rma/memory/lender.hpp"
#include "rma/messages/control_line.hpp"
#include "rma/messages/flag_poller.hpp"
#include "rma/messages/layout.hpp"
#include "rma/messages/message_op.hpp"
#include "rma/messages/rendezvous.hpp"

namespace tilecast::rma::messages {

template <mpb::Port P>
class SendMatcher {
 public:
  SendMatcher(P& port, FlagPoller<P>& poller, const MessageLayout& layout, Lender& lender,
              mpb::FlagValue first_count)
      : port_(port),
        poller_(poller),
        layout_(layout),
        rendezvous_(port, poller, layout, lender, first_count) {}

  [[nodiscard]] bool idle() const { return queued_.empty() && in_flight_ == nullptr; }
  [[nodiscard]] const OpQueue& unmatched() const { return queued_; }
  [[nodiscard]] bool has_queued(int core) const { return oldest_for(core) != nullptr; }

  void enqueue(MessageOp& send) {
    send.first_for_core = !has_queued(send.envelope.core);
    queued_.append(send);
  }

  /// For the only send of a blocking call: puts chunk 0 before the match request comes.
  void prepare(MessageOp& send, bool may_wait) {
    if (is_inline(send) || layout_.pushes() || source_of(send)) return;
    rendezvous_.prepare(send.out, send.envelope.core, may_wait);
    prepared_ = true;
  }

  /// The oldest send to a core cannot be cancelled: that core may be about to request it.
  bool cancel(MessageOp& send) { return !send.first_for_core && queued_.remove(send); }

  void advance(WatchList& watches) {
    advance_rendezvous(watches);
    for (MessageOp* send = queued_.first(); send != nullptr; send = send->next) {
      if (send->first_for_core) serve(*send, watches);
    }
  }

 private:
  [[nodiscard]] bool is_inline(const MessageOp& send) const {
    return send.out.size() <= layout_.inline_bytes();
  }

  [[nodiscard]] mpb::Address source_of(const MessageOp& send) const {
    return zero_copy_address(port_, send.out.data(), send.out.size());
  }

  /// Nowhere unless the message goes straight to the buffer that the request names.
  [[nodiscard]] mpb::Address target_of(const MessageOp& send, const MatchRequest& request) const {
    if (is_inline(send) || send.out.size() > request.capacity || !source_of(send)) return {};
    return {send.envelope.core, static_cast<std::size_t>(request.target), mpb::Space::remote};
  }

  [[nodiscard]] MessageOp* oldest_for(int core) const {
    return queued_.find([core](const MessageOp& send) { return send.envelope.core == core; });
  }

  static std::uint64_t bit_of(int core) { return std::uint64_t{1} << core % 64; }

  /// Until a put's signal has landed, the control line still holds the request that it answers.
  void await_put_to(int core) {
    if ((putting_ & bit_of(core)) == 0) return;
    port_.await_all_but(0);
    putting_ = 0;
  }

  void advance_rendezvous(WatchList& watches) {
    if (in_flight_ == nullptr || !rendezvous_.advance(watches)) return;
    in_flight_->finish();
    in_flight_ = nullptr;
  }

  /// Serves the receiver of `head`, the oldest send to that core. If `head` leaves the queue,
  /// `advance` comes to its successor later in the same pass.
  void serve(MessageOp& head, WatchList& watches) {
    const mpb::Watch requested{control_line(head.envelope.core), request_to(port_.core()),
                               mpb::Until::equal};
    await_put_to(head.envelope.core);
    // Writing and clearing the doorbell take three accesses, so poll once more for a late request.
    while (poller_.met(requested) ||
           (!head.wrote_doorbell && !head.announced && poller_.met(requested))) {
      MatchRequest request;
      read_payload(port_, requested.flag, &request, sizeof request);
      if (!reply(head, request, watches) || !head.first_for_core) return;
      await_put_to(head.envelope.core);
    }
    watches.add(requested);
    update_doorbell(head, watches);
  }

  /// A shared doorbell can be overwritten by another sender, or cleared by the receiver just after
  /// a write. So a sender writes it whenever it is clear, until all its sends are announced.
  void update_doorbell(MessageOp& head, WatchList& watches) {
    const int core = head.envelope.core;
    const auto is_new = [core](const MessageOp& send) {
      return send.envelope.core == core && !send.announced;
    };
    if (head.announced && queued_.find(is_new) == nullptr) return;
    const mpb::Address doorbell = layout_.doorbell(core, port_.core());
    if (poller_.read(doorbell) == doorbell_clear) {
      port_.write_flag({doorbell, doorbell_value(port_.core())});
      head.wrote_doorbell = true;
    }
    watches.add({doorbell, doorbell_clear, mpb::Until::equal});
  }

  struct Match {
    MessageOp* send = nullptr;
    int announced = 0;  ///< The number of announced sends to this receiver.
  };

  Match find_match(MessageOp& head, const MatchRequest& request) {
    const Envelope wanted{.context = request.context, .tag = request.tag};
    Match found;
    for (MessageOp* send = &head; send != nullptr; send = send->next) {
      if (send->envelope.core != head.envelope.core) continue;
      send->announced = send->announced || request.announce;
      if (!send->announced) break;
      ++found.announced;
      if (found.send == nullptr && request.intent != MatchRequest::Intent::announce_only &&
          wants_tag(wanted, send->envelope.context, send->envelope.tag)) {
        found.send = send;
      }
    }
    return found;
  }

  /// False if the reply must wait until the slots are free.
  bool reply(MessageOp& head, const MatchRequest& request, WatchList& watches) {
    const auto [match, announced] = find_match(head, request);
    const bool consumed = match != nullptr && request.intent == MatchRequest::Intent::receive;
    const mpb::Address target = consumed ? target_of(*match, request) : mpb::Address{};
    const bool by_dma = target && layout_.pushes();
    if (consumed && !is_inline(*match) && !by_dma && in_flight_ != nullptr) return false;

    ControlWord word{
        .kind = match != nullptr ? ControlWord::Kind::header : ControlWord::Kind::no_match,
        .more_queued = announced > (consumed ? 1 : 0),
        .wrote_doorbell = head.wrote_doorbell,
        .number = match != nullptr ? static_cast<std::uint32_t>(match->envelope.tag) : 0};
    head.wrote_doorbell = false;
    if (consumed) {
      send_matched(*match, word, target, watches);
    } else {
      const RendezvousHeader header{.bytes = match != nullptr ? match->out.size() : 0};
      const mpb::Signal signal{control_line(head.envelope.core), word.value()};
      write_line(port_, signal, &header, match != nullptr ? sizeof header : 0);
    }
    return true;
  }

  void send_matched(MessageOp& send, ControlWord word, mpb::Address target, WatchList& watches) {
    const int core = send.envelope.core;
    queued_.remove(send);
    send.first_for_core = false;
    if (MessageOp* head = oldest_for(core)) head->first_for_core = true;

    if (is_inline(send)) {
      word.kind = ControlWord::Kind::inline_data;
      word.bytes = static_cast<std::uint8_t>(send.out.size());
      write_line(port_, {control_line(core), word.value()}, send.out.data(), send.out.size(),
                 mpb::Registers::none);
      send.finish();
      return;
    }
    if (target && layout_.pushes()) {
      word.kind = ControlWord::Kind::delivered;
      word.number = static_cast<std::uint32_t>(send.out.size());
      start(port_, {.from_private = send.out.data(),
                    .to_address = target,
                    .bytes = send.out.size(),
                    .then = {control_line(core), word.value()}});
      send.in_dma = true;
      send.finish();
      putting_ |= bit_of(core);
      return;
    }
    if (target) {
      rendezvous_.start_zero_copy(send.out, source_of(send), target, word);
    } else {
      if (!prepared_) rendezvous_.prepare(send.out, core, /*may_wait=*/false);
      prepared_ = false;
      write_line(port_, {control_line(core), word.value()}, &rendezvous_.header(),
                 sizeof(RendezvousHeader));
    }
    in_flight_ = &send;
    advance_rendezvous(watches);
  }

  P& port_;
  FlagPoller<P>& poller_;
  const MessageLayout& layout_;
  OpQueue queued_;
  RendezvousSender<P> rendezvous_;
  MessageOp* in_flight_ = nullptr;
  bool prepared_ = false;
  std::uint64_t putting_ = 0;  ///< A bit for each core, modulo 64, to which a put may be under way.
};

}  // namespace tilecast::rma::messages
