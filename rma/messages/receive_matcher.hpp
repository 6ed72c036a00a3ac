// A core's receives: it matches them with letters, and asks senders for the rest. See desk.hpp.
//
// Order: a sender posts no letter while it holds a send for the same core, so its letters are older
// than all that it holds. Hence each question follows a look into that sender's mailbox.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "base/memory/arena.hpp"
#include "rma/access/watch_list.hpp"
#include "rma/messages/control_line.hpp"
#include "rma/messages/flag_poller.hpp"
#include "rma/messages/layout.hpp"
#include "rma/messages/eager.hpp"
#include "rma/messages/rendezvous.hpp"
#include "rma/messages/message_op.hpp"

namespace tilecast::rma::messages {

template <mpb::Port P>
class Receiver {
 public:
  Receiver(P& port, FlagPoller<P>& poller, const MessageLayout& layout, base::Arena& arena,
           mpb::FlagValue first_count)
      : port_(port),
        poller_(poller),
        layout_(layout),
        arena_(arena),
        inboxes_(port, layout, arena, first_count),
        inflow_(port, poller, layout) {}

  [[nodiscard]] bool idle() const { return wanted_.empty() && flowing_ == nullptr; }

  void want(Transfer& receive) { wanted_.append(receive); }
  bool cancel(Transfer& receive) { return &receive != subject_ && wanted_.remove(receive); }

  /// For the only receive of a blocking call, if no letter can satisfy it: does without the bell.
  void ask_at_once(Transfer& receive) {
    if (asked_ == nobody) ask(receive.envelope.core, &receive, /*opening=*/true);
  }

  /// The fast path of a blocking receive from one core. Empty if it takes more than a letter.
  std::optional<Arrival> await_letter(const Envelope& from, std::span<std::byte> data) {
    if (!inboxes_.has_letters(from.core)) {
      if (holds(from.core)) return std::nullopt;
      const std::array watches{inboxes_.next_letter(from.core), ringing(from.core)};
      if (port_.wait_any(watches).index != 0) return std::nullopt;
      return inboxes_.accept_only_letter(from.core, from, data);
    }
    const auto letter = inboxes_.find(from.core, from);
    if (!letter) return std::nullopt;
    return inboxes_.take(from.core, *letter, from, data);
  }

  void advance(WatchList& watches) {
    if (idle()) return;
    while (desk_is_free(watches) && !wanted_.empty()) {
      const int ringing_core = listen();
      match_letters();
      if (wanted_.empty() || ask_a_holder()) continue;
      if (ringing_core == nobody) return give_up_for_now(watches);
      Transfer* oldest = wanted_.find(
          [&](const Transfer& receive) { return wants_core(receive.envelope, ringing_core); });
      // A shared bell must be freed for others even if its ringer is not wanted.
      if (oldest != nullptr || !layout_.has_mailboxes()) ask(ringing_core, oldest, true);
    }
    match_letters();
    for_each_mailbox([&](int core) { watches.add(inboxes_.next_letter(core)); });
  }

 private:
  static constexpr int nobody = -1;

  struct Cores {
    int begin = 0;
    int end = 0;
  };

  [[nodiscard]] Cores sources(const Transfer& receive) const {
    const int core = receive.envelope.core;
    return core == any_core ? Cores{0, port_.chip().cores} : Cores{core, core + 1};
  }

  /// Visits each mailbox that some receive wants, perhaps more than once.
  template <class Visit>
  void for_each_mailbox(Visit visit) {
    if (!layout_.has_mailboxes()) return;
    int previous = nobody;
    for (const Transfer* receive = wanted_.first(); receive != nullptr; receive = receive->next) {
      const auto [begin, end] = sources(*receive);
      for (int core = begin; core < end; ++core) {
        if (core != previous) visit(core);
      }
      previous = receive->envelope.core;
      if (previous == any_core) return;
    }
  }

  [[nodiscard]] mpb::Watch ringing(int sender) const {
    return {layout_.bell(port_.core(), sender), silent_bell, mpb::Until::different};
  }

  /// A core that has rung, or nobody.
  int listen() {
    if (!layout_.has_mailboxes()) return ringer(poller_.read(ringing(0).flag));
    int found = nobody;
    for_each_mailbox([&](int core) {
      if (found == nobody) found = ringer(poller_.read(ringing(core).flag));
    });
    return found;
  }

  void give_up_for_now(WatchList& watches) {
    for (Transfer* receive = wanted_.first(); receive != nullptr; receive = receive->next) {
      if (receive->kind == Transfer::Kind::probe) complete(*receive);
    }
    if (!layout_.has_mailboxes() && !wanted_.empty()) watches.add(ringing(0));
    for_each_mailbox([&](int core) {
      watches.add(inboxes_.next_letter(core));
      watches.add(ringing(core));
    });
  }

  /// Collects first and matches afterwards, so that all receives choose among the same letters.
  void match_letters() {
    if (!layout_.has_mailboxes()) return;
    for_each_mailbox([&](int core) { inboxes_.collect(core); });
    for (Transfer* receive = wanted_.first(); receive != nullptr; receive = receive->next) {
      const auto [begin, end] = sources(*receive);
      for (int core = begin; core < end; ++core) {
        const auto letter = inboxes_.find(core, receive->envelope);
        if (!letter) continue;
        // If the answer is no, this letter belongs to the subject, and not to a younger receive.
        if (receive == subject_) return;
        receive->arrival = receive->kind == Transfer::Kind::probe
                               ? inboxes_.describe(core, *letter)
                               : inboxes_.take(core, *letter, receive->envelope, receive->in);
        complete(*receive);
        break;
      }
    }
  }

  void complete(Transfer& receive) {
    wanted_.remove(receive);
    receive.done = true;
  }

  [[nodiscard]] bool holds(int core) const {
    return holder_count_ > 0 && holders_[static_cast<std::size_t>(core)];
  }

  void set_holds(int core, bool holding) {
    if (holding == holds(core)) return;
    if (holders_.empty()) {
      holders_ = take_array<bool>(port_, arena_, static_cast<std::size_t>(port_.chip().cores));
      std::fill(holders_.begin(), holders_.end(), false);
    }
    holders_[static_cast<std::size_t>(core)] = holding;
    holder_count_ += holding ? 1 : -1;
  }

  /// Older receives go first, so a holder's send goes to the oldest that wants it.
  bool ask_a_holder() {
    if (holder_count_ == 0) return false;
    for (Transfer* receive = wanted_.first(); receive != nullptr; receive = receive->next) {
      const auto [begin, end] = sources(*receive);
      int& core = receive->next_holder;
      for (core = std::max(core, begin); core < end; ++core) {
        if (!holds(core)) continue;
        ask(core++, receive, /*opening=*/false);
        return true;
      }
    }
    return false;
  }

  void ask(int core, Transfer* receive, bool opening) {
    Question question{.opening = opening};
    if (receive != nullptr) {
      const bool probe = receive->kind == Transfer::Kind::probe;
      question.context = receive->envelope.context;
      question.tag = receive->envelope.tag;
      question.intent = probe ? Question::Intent::look : Question::Intent::take;
    }
    write_line(port_, {MessageLayout::desk(port_.core()), question_for(core)}, &question,
               sizeof question);
    asked_ = core;
    subject_ = receive;
    opening_ = opening;
  }

  bool desk_is_free(WatchList& watches) {
    if (asked_ != nobody) {
      const mpb::Watch answered{MessageLayout::desk(port_.core()), question_for(asked_),
                                mpb::Until::different};
      const mpb::FlagValue value = poller_.read(answered.flag);
      if (!answered.met_by(value)) {
        watches.add(answered);
        return false;
      }
      hear(std::bit_cast<Word>(value));
    }
    if (flowing_ != nullptr) {
      if (!inflow_.advance(watches)) return false;
      flowing_->done = true;
      flowing_ = nullptr;
    }
    return true;
  }

  void hear(Word answer) {
    if (answer.kind != Word::Kind::no_match) accept(*subject_, answer);
    // Every ring came before the answer, so none is left that its sender would not honour.
    if (answer.rang) port_.write_flag({layout_.bell(port_.core(), asked_), silent_bell});
    set_holds(asked_, answer.holds_more);
    if (opening_ && answer.holds_more) {
      for (Transfer* receive = wanted_.first(); receive != nullptr; receive = receive->next) {
        if (receive != subject_) receive->next_holder = std::min(receive->next_holder, asked_);
      }
    }
    asked_ = nobody;
    subject_ = nullptr;
  }

  void accept(Transfer& receive, Word answer) {
    const mpb::Address desk = MessageLayout::desk(port_.core());
    Header header{.bytes = answer.bytes};
    if (answer.kind == Word::Kind::header) read_payload(port_, desk, &header, sizeof header);
    receive.arrival = {.core = asked_,
                       .tag = static_cast<int>(answer.number),
                       .bytes = static_cast<std::size_t>(header.bytes)};
    if (receive.kind == Transfer::Kind::probe) return complete(receive);

    check_fit(port_, receive.envelope, receive.in, receive.arrival);
    if (answer.kind == Word::Kind::whole) {
      const std::size_t bytes = std::min(receive.arrival.bytes, receive.in.size());
      read_payload(port_, desk, receive.in.data(), bytes, mpb::Registers::none);
      return complete(receive);
    }
    wanted_.remove(receive);
    inflow_.open(receive.in, asked_, header, answer.value());
    flowing_ = &receive;
  }

  P& port_;
  FlagPoller<P>& poller_;
  const MessageLayout& layout_;
  base::Arena& arena_;
  Inboxes<P> inboxes_;
  Inflow<P> inflow_;
  Queue wanted_;
  Transfer* flowing_ = nullptr;

  // The question on the desk.
  int asked_ = nobody;
  Transfer* subject_ = nullptr;
  bool opening_ = false;

  /// By core: it holds known sends for this one. Made when first needed.
  std::span<bool> holders_;
  int holder_count_ = 0;
};

}  // namespace tilecast::rma::messages
