// Moves a stream's rows from the send buffers to the receive buffers, in rounds of non-blocking
// operations.
//
// A collective stream has a team of its own, so its rounds need no order against other calls. In
// each round the cores first agree on the number of rows, which lets any of them flush or close,
// and then run the ordinary collective on that many. A point-to-point round is one message, and an
// empty one ends the stream.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "lib/cxx/streams/queues.hpp"
#include "lib/runtime/backend.hpp"

namespace tilecast::lib {

class Rounds final : public ProgressHook {
 public:
  struct Config {
    TeamState* team = nullptr;
    detail::StreamKind kind = {};
    int peer = 0;
    int tag = 0;
    mpb::Combiner combiner = {};
    std::size_t count = until_closed;  ///< The rows that the stream should have.
  };

  Rounds(const Config& config, SendBuffer& send_buffer, RecvBuffer& recv_buffer)
      : config_(config), send_buffer_(send_buffer), recv_buffer_(recv_buffer) {}

  bool advance(bool stalled) override;
  /// As `advance`, but only by one phase of a round.
  bool step(bool stalled);

  [[nodiscard]] bool ended() const { return phase_ == Phase::ended; }

  /// Lets the coming rounds receive straight into the program's memory, which saves a copy. A round
  /// that fits arrives there, and `window` shrinks by as much.
  void set_window(std::span<std::byte> window);
  [[nodiscard]] std::span<std::byte> window() const { return window_; }
  [[nodiscard]] bool window_in_use() const { return into_window_; }

 private:
  enum class Phase : std::uint8_t { idle, agreeing, agreed, moving, ended };

  [[nodiscard]] Backend& backend() const { return *config_.team->backend; }
  [[nodiscard]] bool pushes() const { return send_buffer_.rows().width > 0; }
  [[nodiscard]] bool pops() const { return recv_buffer_.rows().width > 0; }
  [[nodiscard]] bool point_to_point() const { return !config_.kind.collective(); }

  /// Null if the collective is already complete.
  [[nodiscard]] Pending* begin(const Invocation& call) const;
  Arrival retire();
  bool begin_agreement();
  void read_agreement();
  bool begin_moving(bool stalled);
  [[nodiscard]] Pending* begin_rows(std::byte* target);
  void finish_moving();
  void end();

  Config config_;
  SendBuffer& send_buffer_;
  RecvBuffer& recv_buffer_;

  Phase phase_ = Phase::idle;
  Pending* pending_ = nullptr;
  /// The rows that this core can send or receive, and 1 if there will be no more. The least of each
  /// over all cores counts.
  std::array<std::uint64_t, 2> vote_{};
  std::size_t rows_ = 0;
  std::size_t total_rows_ = 0;

  std::span<std::byte> window_;
  bool into_window_ = false;
  bool expects_window_ = false;
};

}  // namespace tilecast::lib
