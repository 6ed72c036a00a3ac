// Seeded traffic of every kind, round after round with no barrier between. All cores draw the same
// script, so each knows what it must receive.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <random>
#include <tuple>
#include <utility>
#include <vector>

#include "tests/rma/messages/endpoint.hpp"

namespace tilecast::tests {

template <mpb::Port P>
class Stress {
 public:
  Stress(P& port, const Setup& setup, unsigned seed, std::size_t longest)
      : endpoint_(port, setup),
        script_(seed),
        jitter_(seed * 1000 + static_cast<unsigned>(port.core()) + 1),
        longest_(longest) {}

  void run(int rounds) {
    for (int round = 0; round < rounds; ++round) {
      ++context_;
      const std::array kinds{&Stress::blocking, &Stress::ring, &Stress::by_tag, &Stress::wildcards};
      (this->*kinds[script_() % kinds.size()])();
      expect(endpoint_->idle() && !endpoint_.lent_out(), "something is left after a round");
      for (const Bytes& data : std::exchange(cancelled_, {})) {
        expect(data == Bytes(data.size()), "a cancelled receive has got data");
      }
    }
    endpoint_.barrier();
  }

 private:
  struct Message {
    std::uint64_t id = 0;
    int from = 0;
    int to = 0;
    int tag = 0;
    std::size_t bytes = 0;
  };

  struct Pending {
    Bytes data;
    rma::MessageOp op;
  };

  int any_core() { return static_cast<int>(script_() % static_cast<unsigned>(endpoint_.cores())); }

  std::size_t any_size() {
    const std::array<std::size_t, 6> limits{9, 66, 66, 700, 5000, longest_};
    const std::size_t limit = std::min(limits[script_() % limits.size()], longest_);
    return script_() % limit;
  }

  /// Some rounds send everything between one pair, so that its mailbox overflows.
  std::vector<Message> draw() {
    const bool one_pair = script_() % 8 == 0;
    std::vector<Message> messages(script_() % (one_pair ? 100 : 4 * endpoint_.cores()));
    for (Message& message : messages) {
      message = {++messages_, any_core(), any_core(), static_cast<int>(script_() % 3), any_size()};
      if (one_pair)
        std::tie(message.from, message.to) = std::pair(messages[0].from, messages[0].to);
    }
    return messages;
  }

  void maybe_delay() {
    if (jitter_() % 4 == 0) endpoint_.delay(jitter_() % 3000);
  }

  void check(const Message& message, const rma::Arrival& arrival, const Bytes& data) {
    const std::string name = "message " + std::to_string(message.id);
    expect(arrival.core == message.from && arrival.tag == message.tag &&
               arrival.bytes == message.bytes,
           name + " is mismatched");
    Bytes expected = payload(message.id, message.bytes);
    expected.resize(data.size());
    expect(data == expected, name + " is garbled, or has written past its end");
  }

  void blocking() {
    for (const Message& message : draw()) {
      if (message.from == message.to) continue;
      if (message.from == endpoint_.core()) {
        maybe_delay();
        endpoint_->send({context_, message.to, message.tag}, payload(message.id, message.bytes));
      } else if (message.to == endpoint_.core()) {
        maybe_delay();
        Bytes data(message.bytes);
        const auto arrival = endpoint_->receive({context_, message.from, message.tag}, data);
        check(message, arrival, data);
      }
    }
  }

  void ring() {
    const int cores = endpoint_.cores();
    const int step = any_core();
    std::vector<Message> messages;
    for (int core = 0; core < cores; ++core) {
      messages.push_back({++messages_, core, (core + step) % cores, 0, any_size()});
    }
    const Message& out = messages[endpoint_.core()];
    const Message& in = messages[(endpoint_.core() + cores - step) % cores];
    Bytes data(in.bytes);
    maybe_delay();
    const auto arrival = endpoint_->exchange({context_, out.to}, payload(out.id, out.bytes),
                                             {context_, in.from}, data);
    check(in, arrival, data);
  }

  /// Starts this core's sends of a new script, and returns what will come to it.
  std::vector<Message> start_sends(std::deque<Pending>& sends) {
    std::vector<Message> incoming;
    for (const Message& message : draw()) {
      if (message.to == endpoint_.core()) incoming.push_back(message);
      if (message.from != endpoint_.core()) continue;
      Pending& pending = sends.emplace_back();
      pending.data = payload(message.id, message.bytes);
      endpoint_->start_send(pending.op, {context_, message.to, message.tag}, pending.data);
      if (jitter_() % 2 == 0) endpoint_.poll();
      maybe_delay();
    }
    return incoming;
  }

  /// Races with the message. Nothing may reach a buffer whose receive was cancelled.
  void cancel_and_repeat(Pending& pending, const rma::Envelope& from) {
    maybe_delay();
    if (!endpoint_->cancel(pending.op)) return;
    cancelled_.push_back(std::exchange(pending.data, Bytes(pending.data.size())));
    endpoint_->start_receive(pending.op, from, pending.data);
  }

  void start_receive(std::deque<Pending>& receives, const rma::Envelope& from, std::size_t bytes) {
    Pending& pending = receives.emplace_back();
    pending.data.resize(bytes);
    endpoint_->start_receive(pending.op, from, pending.data);
    if (jitter_() % 4 == 0) cancel_and_repeat(pending, from);
    if (jitter_() % 2 == 0) endpoint_.poll();
    if (jitter_() % 3 == 0) endpoint_.wait(pending.op);
    maybe_delay();
  }

  /// Checks each receive against the oldest message that it could have taken.
  void check_receives(std::deque<Pending>& sends, std::deque<Pending>& receives,
                      std::vector<Message> incoming) {
    for (Pending& pending : receives) {
      const rma::Arrival arrival = endpoint_.wait(pending.op);
      const auto oldest = std::find_if(incoming.begin(), incoming.end(), [&](const Message& sent) {
        const int tag = pending.op.envelope.tag;
        return sent.from == arrival.core && (tag == rma::any_tag || sent.tag == tag);
      });
      expect(oldest != incoming.end(), "a message came that was never sent");
      check(*oldest, arrival, pending.data);
      incoming.erase(oldest);
    }
    for (Pending& pending : sends) endpoint_.wait(pending.op);
  }

  /// Receives in an order that has nothing to do with that of the sends.
  void by_tag() {
    std::deque<Pending> sends;
    std::deque<Pending> receives;
    const std::vector<Message> incoming = start_sends(sends);
    std::vector<Message> order = incoming;
    std::shuffle(order.begin(), order.end(), jitter_);
    const bool named = jitter_() % 2 == 0;
    for (const Message& message : order) {
      start_receive(receives, {context_, named ? message.from : rma::any_core, message.tag, false},
                    longest_);
    }
    check_receives(sends, receives, incoming);
  }

  /// Receives with and without a tag compete for one core's messages; then any core will do.
  void wildcards() {
    std::deque<Pending> sends;
    std::deque<Pending> receives;
    const std::vector<Message> incoming = start_sends(sends);
    for (std::size_t i = 0; i < incoming.size(); ++i) {
      rma::Envelope from{context_, incoming[i].from, incoming[i].tag, false};
      if (jitter_() % 2 == 0) from.tag = rma::any_tag;
      if (i >= incoming.size() / 2) from = {context_, rma::any_core, rma::any_tag, false};
      start_receive(receives, from, longest_);
    }
    check_receives(sends, receives, incoming);
  }

  Endpoint<P> endpoint_;
  std::mt19937 script_;
  std::mt19937 jitter_;
  std::size_t longest_;
  std::vector<Bytes> cancelled_;
  std::uint64_t context_ = 0;
  std::uint64_t messages_ = 0;
};

}  // namespace tilecast::tests
