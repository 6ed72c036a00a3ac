// Moves a stream's rows in rounds of non-blocking operations. It works on any chip and team.
//
// A collective stream has a team of its own, so its rounds need no order against other calls. In
// each round the cores first vote on the number of rows, which lets any of them flush or close,
// and then run the ordinary collective on that many. A short first element travels with the vote,
// so a round of one needs nothing more. A point-to-point round is one message, and an empty one
// ends the stream.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "lib/cxx/streams/transport.hpp"

namespace tilecast::lib {

class Rounds final : public Transport {
 public:
  Rounds(const StreamConfig& config, SendBuffer& send_buffer, RecvBuffer& recv_buffer)
      : Transport(config, send_buffer, recv_buffer) {}

  bool step(bool stalled) override;

 private:
  enum class Phase : std::uint8_t { idle, agreeing, agreed, moving };

  /// It fits beside the flag of the shortest line.
  struct Vote {
    // The least of each over all cores counts.
    std::uint32_t rows = 0;    ///< That this core can send or receive.
    std::uint32_t closed = 0;  ///< 1 if there will be no more.
    std::array<std::byte, 16> element = {};
  };

  /// The kernel for votes, whose context is the `Rounds`.
  static void combine_votes(std::byte* out, const std::byte* left, const std::byte* right,
                            std::size_t count, const void* context);

  [[nodiscard]] bool pushes() const { return send_buffer_.rows().width > 0; }
  [[nodiscard]] bool pops() const { return recv_buffer_.rows().width > 0; }
  [[nodiscard]] bool point_to_point() const { return !config_.kind.collective(); }
  /// Of the element that travels with a vote; 0 if none does.
  [[nodiscard]] std::size_t carried_bytes() const;
  [[nodiscard]] std::size_t vote_bytes() const { return offsetof(Vote, element) + carried_bytes(); }

  /// Null if the collective is already complete.
  [[nodiscard]] Pending* begin(const Invocation& call) const;
  bool begin_agreement();
  void read_agreement();
  bool begin_moving(bool stalled);
  [[nodiscard]] Pending* begin_rows(std::byte* target);
  void finish_moving();

  Phase phase_ = Phase::idle;
  Vote vote_;
  std::size_t rows_ = 0;
  std::size_t total_rows_ = 0;
  bool expects_window_ = false;
};

}  // namespace tilecast::lib
