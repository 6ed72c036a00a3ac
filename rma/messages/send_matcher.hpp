// A core's sends: it holds each until a receiver's question matches it. See desk.hpp.
#pragma once

#include <cstdint>

#include "rma/access/watch_list.hpp"
#include "rma/messages/control_line.hpp"
#include "rma/messages/flag_poller.hpp"
#include "rma/messages/layout.hpp"
#include "rma/messages/rendezvous.hpp"
#include "rma/messages/message_op.hpp"

namespace tilecast::rma::messages {

template <mpb::Port P>
class Sender {
 public:
  Sender(P& port, FlagPoller<P>& poller, const MessageLayout& layout, Lender& lender,
         mpb::FlagValue first_count)
      : port_(port),
        poller_(poller),
        layout_(layout),
        outflow_(port, poller, layout, lender, first_count) {}

  [[nodiscard]] bool idle() const { return held_.empty() && flowing_ == nullptr; }
  [[nodiscard]] bool holds_for(int core) const { return oldest_for(core) != nullptr; }

  void hold(Transfer& send) {
    send.leads = !holds_for(send.envelope.core);
    held_.append(send);
  }

  /// For the only send of a blocking call: fills the first slot before the question comes.
  void stage(Transfer& send, bool patient) {
    if (is_short(send) || layout_.pushes()) return;
    outflow_.stage(send.out, send.envelope.core, patient);
    staged_ = true;
  }

  /// The oldest send to a core has started: that core may be about to ask for it.
  bool cancel(Transfer& send) { return !send.leads && held_.remove(send); }

  void advance(WatchList& watches) {
    flow(watches);
    for (Transfer* send = held_.first(); send != nullptr; send = send->next) {
      if (send->leads) attend(*send, watches);
    }
  }

 private:
  [[nodiscard]] bool is_short(const Transfer& send) const {
    return send.out.size() <= layout_.payload();
  }

  [[nodiscard]] Transfer* oldest_for(int core) const {
    return held_.find([core](const Transfer& send) { return send.envelope.core == core; });
  }

  void flow(WatchList& watches) {
    if (flowing_ == nullptr || !outflow_.advance(watches)) return;
    flowing_->done = true;
    flowing_ = nullptr;
  }

  /// If `leader` leaves the queue, a later send leads, and `advance` comes to that one.
  void attend(Transfer& leader, WatchList& watches) {
    const mpb::Watch asked{MessageLayout::desk(leader.envelope.core), question_for(port_.core()),
                           mpb::Until::equal};
    // A ring and its silencing take three accesses, so a question that is just late is worth one.
    while (poller_.met(asked) || (!leader.rang && !leader.known && poller_.met(asked))) {
      Question question;
      read_payload(port_, asked.flag, &question, sizeof question);
      if (!answer(leader, question, watches) || !leader.leads) return;
    }
    watches.add(asked);
    ring_if_news(leader, watches);
  }

  /// Where senders share a bell, a ring can be overwritten, and so can the receiver's silencing of
  /// it wipe one out. So a sender rings whenever the bell is silent, until it has been asked.
  void ring_if_news(Transfer& leader, WatchList& watches) {
    const int core = leader.envelope.core;
    const auto is_news = [core](const Transfer& send) {
      return send.envelope.core == core && !send.known;
    };
    if (leader.known && held_.find(is_news) == nullptr) return;
    const mpb::Address bell = layout_.bell(core, port_.core());
    if (poller_.read(bell) == silent_bell) {
      port_.write_flag({bell, ring_of(port_.core())});
      leader.rang = true;
    }
    watches.add({bell, silent_bell, mpb::Until::equal});
  }

  struct Search {
    Transfer* match = nullptr;
    int known = 0;
  };

  Search search(Transfer& leader, const Question& question) {
    const Envelope wanted{.context = question.context, .tag = question.tag};
    Search found;
    for (Transfer* send = &leader; send != nullptr; send = send->next) {
      if (send->envelope.core != leader.envelope.core) continue;
      send->known = send->known || question.opening;
      if (!send->known) break;
      ++found.known;
      if (found.match == nullptr && question.intent != Question::Intent::only_note &&
          wants_label(wanted, send->envelope.context, send->envelope.tag)) {
        found.match = send;
      }
    }
    return found;
  }

  /// False if the answer must wait until the slots are free.
  bool answer(Transfer& leader, const Question& question, WatchList& watches) {
    const auto [match, known] = search(leader, question);
    const bool taken = match != nullptr && question.intent == Question::Intent::take;
    if (taken && !is_short(*match) && flowing_ != nullptr) return false;

    const mpb::Address desk = MessageLayout::desk(leader.envelope.core);
    Word word{.kind = match != nullptr ? Word::Kind::header : Word::Kind::no_match,
              .holds_more = known > (taken ? 1 : 0),
              .rang = leader.rang,
              .number = match != nullptr ? static_cast<std::uint32_t>(match->envelope.tag) : 0};
    leader.rang = false;
    if (taken) {
      deliver(*match, word, watches);
    } else {
      const Header header{.bytes = match != nullptr ? match->out.size() : 0};
      write_line(port_, {desk, word.value()}, &header, match != nullptr ? sizeof header : 0);
    }
    return true;
  }

  void deliver(Transfer& send, Word word, WatchList& watches) {
    const int core = send.envelope.core;
    held_.remove(send);
    send.leads = false;
    if (Transfer* leader = oldest_for(core)) leader->leads = true;

    if (is_short(send)) {
      word.kind = Word::Kind::whole;
      word.bytes = static_cast<std::uint8_t>(send.out.size());
      write_line(port_, {MessageLayout::desk(core), word.value()}, send.out.data(), send.out.size(),
                 mpb::Registers::none);
      send.done = true;
      return;
    }
    if (!staged_) outflow_.stage(send.out, core, /*patient=*/false);
    staged_ = false;
    write_line(port_, {MessageLayout::desk(core), word.value()}, &outflow_.header(),
               sizeof(Header));
    flowing_ = &send;
    flow(watches);
  }

  P& port_;
  FlagPoller<P>& poller_;
  const MessageLayout& layout_;
  Queue held_;
  Outflow<P> outflow_;
  Transfer* flowing_ = nullptr;
  bool staged_ = false;
};

}  // namespace tilecast::rma::messages
