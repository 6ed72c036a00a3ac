// What moves a stream's rows from the send buffers to the receive buffers: rounds of collectives or
// messages (rounds.hpp), or a ring in remote memory (ring.hpp).
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "lib/cxx/streams/queues.hpp"
#include "lib/runtime/backend.hpp"

namespace tilecast::lib {

struct StreamConfig {
  TeamState* team = nullptr;
  detail::StreamKind kind = {};
  int peer = 0;
  int tag = 0;
  mpb::Combiner combiner = {};
  collectives::Order order = collectives::Order::fixed;
  std::size_t count = until_closed;  ///< The rows that the stream should have.
  bool all_count = false;            ///< All members of a collective stream have that count.

  /// For a point-to-point stream. No team has this context, so plain receives never match it.
  [[nodiscard]] Envelope envelope() const {
    return {~team->id, team->group.core(peer), tag, false};
  }
};

class Transport : public ProgressHook {
 public:
  bool advance(bool stalled) final {
    bool moved = false;
    while (step(stalled)) moved = true;
    return moved;
  }
  /// As `advance`, but it does only one thing.
  virtual bool step(bool stalled) = 0;
  /// For a call on this very stream, which is worth more accesses than a pass over all streams.
  /// True if anything happened.
  virtual bool attend() { return advance(false); }

  /// True if it is better to send so much from the program's memory, and that needs no wait.
  [[nodiscard]] virtual bool takes_uncopied(std::size_t /*bytes*/) { return false; }
  [[nodiscard]] bool ended() const { return ended_; }

  /// The program waits for rows. They may go straight into `window`, which saves a copy.
  void begin_waiting(std::span<std::byte> window) {
    window_ = recv_buffer_.rows().width == 1 ? window : window.first(0);
    offered_ = window_.size();
    waiting_ = true;
  }
  /// True if the receive buffer has rows, the window is full or the stream has ended.
  [[nodiscard]] bool wait_is_over() {
    return !into_window_ &&
           (!recv_buffer_.ready().empty() || ended_ || (offered_ > 0 && window_.empty()));
  }
  /// Returns the bytes that came into the window.
  std::size_t end_waiting() {
    waiting_ = false;
    return std::exchange(offered_, 0) - std::exchange(window_, {}).size();
  }

 protected:
  Transport(const StreamConfig& config, SendBuffer& send_buffer, RecvBuffer& recv_buffer)
      : config_(config), send_buffer_(send_buffer), recv_buffer_(recv_buffer) {}
  ~Transport() = default;

  [[nodiscard]] Backend& backend() const { return *config_.team->backend; }

  /// Puts the rows that are due in transit.
  void seal(bool stalled) {
    // Whoever this core is about to wait for may be waiting for what it has pushed.
    if (stalled) send_buffer_.flush();
    send_buffer_.seal();
  }

  [[nodiscard]] bool is_blocked() const {
    return pending_ != nullptr && !backend().requests().complete(*pending_);
  }
  Arrival retire() {
    return pending_ != nullptr ? backend().requests().retire(*std::exchange(pending_, nullptr))
                               : Arrival{};
  }

  void require_within_count(std::uint64_t rows) const {
    if (config_.count != until_closed && rows > config_.count) {
      backend().fail("a stream that was opened for ", config_.count, " elements has more");
    }
  }
  void end(std::uint64_t rows) {
    ended_ = true;
    if (config_.count != until_closed && rows != config_.count) {
      backend().fail("a stream that was opened for ", config_.count, " elements ended after ",
                     rows);
    }
  }

  // NOLINTBEGIN(misc-non-private-member-variables-in-classes)
  StreamConfig config_;
  SendBuffer& send_buffer_;
  RecvBuffer& recv_buffer_;
  Pending* pending_ = nullptr;
  std::span<std::byte> window_;  ///< What is left of it.
  bool waiting_ = false;
  bool into_window_ = false;  ///< Rows are on their way there.
                              // NOLINTEND(misc-non-private-member-variables-in-classes)

 private:
  std::size_t offered_ = 0;
  bool ended_ = false;
};

}  // namespace tilecast::lib
