// A program's messages. A blocking call on an otherwise idle core goes straight to rma/messages.
// Any other is queued there, and the progress engine advances it.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "lib/runtime/progress_engine.hpp"
#include "lib/runtime/requests.hpp"
#include "rma/messages/messenger.hpp"

namespace tilecast::lib {

template <mpb::Port P>
class PortMessages final : public Messages {
 public:
  PortMessages(P& port, ProgressEngine<P>& progress, rma::Messenger<P>& messenger)
      : port_(port), progress_(progress), messenger_(messenger) {}

  void send(const Envelope& to, std::span<const std::byte> data) override {
    note_buffers(port_, data, {});
    if (!progress_.busy()) return messenger_.send(to, data);
    messenger_.start_send(outgoing_, to, data);
    progress_.wait_until([&] { return outgoing_.done; });
    rma::messages::await_dma(port_, outgoing_);
  }

  Arrival receive(const Envelope& from, std::span<std::byte> data) override {
    note_buffers(port_, {}, data);
    if (!progress_.busy()) return messenger_.receive(from, data);
    messenger_.start_receive(incoming_, from, data);
    progress_.wait_until([&] { return incoming_.done; });
    return incoming_.arrival;
  }

  Arrival exchange(const Envelope& to, std::span<const std::byte> sent, const Envelope& from,
                   std::span<std::byte> received) override {
    note_buffers(port_, sent, received);
    if (!progress_.busy()) return messenger_.exchange(to, sent, from, received);
    messenger_.start_receive(incoming_, from, received);
    messenger_.start_send(outgoing_, to, sent);
    progress_.wait_until([&] { return incoming_.done && outgoing_.done; });
    rma::messages::await_dma(port_, outgoing_);
    return incoming_.arrival;
  }

  Pending* begin_send(TeamState& team, const Envelope& to,
                      std::span<const std::byte> data) override {
    auto& pending = make_pending<MessageRequest>(team);
    messenger_.start_send(pending.transfer, to, data);
    messenger_.linger(data.size());
    return &pending;
  }

  bool try_send(const Envelope& to, std::span<const std::byte> data) override {
    return messenger_.try_send(to, data);
  }

  Pending* begin_buffered_send(TeamState& team, const Envelope& to, std::span<const std::byte> data,
                               std::size_t offset) override {
    auto& pending = make_pending<MessageRequest>(team);
    messenger_.start_buffered_send(pending.transfer, to, data, offset);
    return &pending;
  }

  Pending* begin_receive(TeamState& team, const Envelope& from,
                         std::span<std::byte> data) override {
    auto& pending = make_pending<MessageRequest>(team);
    messenger_.start_receive(pending.transfer, from, data);
    messenger_.linger(data.size());
    return &pending;
  }

  std::optional<Arrival> probe(const Envelope& from) override {
    if (progress_.busy()) progress_.poll();
    messenger_.start_probe(incoming_, from);
    if (incoming_.arrival.core < 0) return std::nullopt;
    return incoming_.arrival;
  }

  Arrival await_message(const Envelope& from) override {
    messenger_.start_probe(incoming_, from, /*waits=*/true);
    progress_.wait_until([&] { return incoming_.done; });
    return incoming_.arrival;
  }

  void set_aside(const Envelope& from, std::uint64_t context) override {
    messenger_.set_aside(from, context);
  }

  bool cancel(Pending& pending) override {
    auto* message = pending_as<MessageRequest>(pending);
    return message != nullptr && messenger_.cancel(message->transfer);
  }

 private:
  P& port_;
  ProgressEngine<P>& progress_;
  rma::Messenger<P>& messenger_;
  rma::MessageOp outgoing_;  ///< Those of a blocking call that is queued.
  rma::MessageOp incoming_;
};

}  // namespace tilecast::lib
