// What a sender knows of one receiver's posted buffers, on a chip with DMA. It can then start a put
// while that receiver computes.
//
// A ready-to-receive says: of your messages from number `from` on that have this context and tag,
// the one after the first `skip` is for this buffer. That holds whichever messages it crosses on
// its way, so the sender keeps the keys of its latest. It is only a hint: if it is dropped, the
// usual clear-to-send follows.
//
// To cancel a receive, the receiver revokes all its hints by starting a new epoch. It writes the
// epoch at the sender, and then reads the sender's promise. The sender writes its promise, that it
// will send one more packet, and then reads the epoch. So either the sender sees the new epoch, or
// the receiver sees the promise, and takes that packet before it decides.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "rma/access/access.hpp"
#include "rma/messages/keyed_queues.hpp"
#include "rma/messages/packet.hpp"

namespace tilecast::rma::messages {

/// The body of the packet, whose `number` is the tag.
struct ReadyToReceive {
  std::uint64_t context = 0;
  std::uint64_t place = 0;
  std::uint32_t capacity = 0;
  std::uint32_t from = 0;
};

/// Unlike a posted flag write, this is complete when it returns.
template <mpb::Port P>
void write_word(P& port, mpb::Address word, mpb::FlagValue value) {
  move(port, {.from_private = reinterpret_cast<const std::byte*>(&value),
              .to_address = word,
              .bytes = sizeof value,
              .registers = mpb::Registers::source});
}

class ReadyReceives {
 public:
  /// The most that a sender keeps, and one more than the highest `skip`.
  static constexpr std::uint32_t most = 8;
  static constexpr std::uint32_t epochs = (Packet::long_length + 1) / most;

  struct Hint {
    ReadyToReceive buffer;
    int tag = 0;
    std::uint32_t skip = 0;
    bool valid = false;
  };

  static constexpr std::uint32_t length_for(std::uint32_t epoch, std::uint32_t skip) {
    return epoch * most + skip;
  }

  /// That of all hints that are kept.
  [[nodiscard]] std::uint32_t epoch() const { return epoch_; }

  void add(const Packet& packet, const ReadyToReceive& buffer) {
    if (packet.length / most != epoch_) hints_ = {};
    epoch_ = packet.length / most;
    hints_[added_++ % most] = {buffer, packet.tag(), packet.length % most, true};
  }

  void record(std::uint32_t number, const Key& key) { keys_[number % keys_.size()] = key; }

  /// Calls `use` with the number and the buffer of each message below `next` that has a hint, and
  /// forgets that hint.
  template <class Use>
  void resolve(std::uint32_t next, Use use) {
    for (std::uint32_t i = 0; i < most; ++i) {
      Hint& hint = hints_[(added_ + i) % most];
      std::uint32_t& number = hint.buffer.from;
      hint.valid = hint.valid && next - number <= keys_.size();
      for (; hint.valid && number != next; ++number) {
        const Key& key = keys_[number % keys_.size()];
        if (key.context != hint.buffer.context || key.tag != hint.tag || hint.skip-- > 0) continue;
        hint.valid = false;
        use(number, hint.buffer);
      }
    }
  }

 private:
  std::array<Hint, most> hints_{};
  std::array<Key, 16> keys_{};
  std::uint32_t added_ = 0;
  std::uint32_t epoch_ = 0;
};

}  // namespace tilecast::rma::messages
