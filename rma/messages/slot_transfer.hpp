// The two ends of a message that passes through a credit ring (rma/channel/ring.hpp) of slots in
// its sender's MPB, so that the put of one chunk overlaps the get of another. Its two flags lie
// there too. They count from zero, and the sender clears them at the end.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "rma/access/watch_list.hpp"
#include "rma/channel/ring.hpp"
#include "rma/memory/lender.hpp"
#include "rma/messages/flag_poller.hpp"
#include "rma/messages/layout.hpp"

namespace tilecast::rma::messages {

/// The ring, as a packet's `place` describes it.
struct SlotPlace {
  std::uint32_t offset = 0;
  std::uint16_t chunk_lines = 0;
  std::uint16_t slots = 0;
};

/// One end's next chunk: where it lies in the message, and its slot in the ring.
class ChunkCursor {
 public:
  ChunkCursor() = default;
  ChunkCursor(const MessageLayout& layout, SlotPlace place, std::size_t total)
      : ring_{place.offset, place.chunk_lines * layout.line(), place.slots}, total_(total) {}

  [[nodiscard]] bool finished() const { return offset_ == total_; }
  [[nodiscard]] Sequence count() const { return count_; }
  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] std::size_t bytes() const {
    return std::min<std::size_t>(ring_.slot_bytes, left());
  }
  [[nodiscard]] std::uint32_t slot() const { return ring_.offset_of(count_); }
  [[nodiscard]] Sequence credit_needed() const { return ring_.credit_for(count_); }
  /// True if the sender will wait for this chunk's credit.
  [[nodiscard]] bool is_awaited() const {
    return left() <= ring_.slot_bytes || left() > std::size_t{ring_.slots} * ring_.slot_bytes;
  }

  void advance() {
    offset_ += bytes();
    ++count_;
  }

 private:
  [[nodiscard]] std::size_t left() const { return total_ - offset_; }

  SlotRing ring_;
  std::size_t total_ = 0;
  std::size_t offset_ = 0;
  Sequence count_ = 0;
};

/// A core has one of these, and so one such message at a time.
template <mpb::Port P>
class SlotSender {
 public:
  SlotSender(P& port, FlagPoller<P>& poller, const MessageLayout& layout, Lender& lender)
      : port_(port), poller_(poller), layout_(layout), lender_(lender) {}

  /// Puts chunk 0, and returns the `place` for the receiver. Empty if there are no slots now.
  std::optional<std::uint64_t> begin(std::span<const std::byte> data) {
    const Extent space = find_space(data.size());
    if (space.bytes == 0) return std::nullopt;
    const std::uint32_t chunk = std::min(layout_.chunk_bytes(data.size(), space), max_chunk);
    SlotPlace place{space.offset, static_cast<std::uint16_t>(chunk / layout_.line()),
                    static_cast<std::uint16_t>(std::min(space.bytes / chunk, max_slots))};
    if (layout_.rotates_slots()) rotate(place, space, data.size());
    data_ = data.data();
    cursor_ = ChunkCursor(layout_, place, data.size());
    credit_ = 0;
    put_chunk({});
    return std::bit_cast<std::uint64_t>(place);
  }

  /// True when the receiver has got every chunk, and the slots are free.
  bool advance(WatchList& watches) {
    const int self = port_.core();
    while (!cursor_.finished()) {
      if (!credited(cursor_.credit_needed(), watches)) return false;
      put_chunk({layout_.filled(self), cursor_.count() + 1});
    }
    if (!credited(cursor_.count(), watches)) return false;
    port_.write_flag({layout_.credit(self), 0});
    if (cursor_.count() > 1) port_.write_flag({layout_.filled(self), 0});
    if (std::exchange(borrowed_, false)) lender_.take_back();
    return true;
  }

 private:
  static constexpr std::uint32_t max_chunk = 32 << 10;
  static constexpr std::uint32_t max_slots = 64;

  Extent find_space(std::size_t bytes) {
    const Extent own = layout_.slots();
    if (bytes <= own.bytes && !layout_.rotates_slots()) return own;
    const Extent lent = lender_.lend();
    // A ring that is much smaller than the mailbox's would be slower than that.
    borrowed_ = lent.bytes > own.bytes &&
                lent.bytes >= std::min<std::size_t>(bytes, layout_.payload_bytes() / 4);
    if (!borrowed_ && lent.bytes > 0) lender_.take_back();
    return borrowed_ ? lent : own;
  }

  /// A message that needs only part of the space begins where the last one ended.
  void rotate(SlotPlace& place, Extent space, std::size_t total) {
    const std::uint32_t chunk = place.chunk_lines * layout_.line();
    const std::size_t chunks = (total - 1) / chunk + 1;
    if (chunks >= place.slots) return;
    const auto bytes = static_cast<std::uint32_t>(chunks) * chunk;
    if (next_offset_ + bytes > space.bytes) next_offset_ = 0;
    place.offset += std::exchange(next_offset_, next_offset_ + bytes);
    place.slots = static_cast<std::uint16_t>(chunks);
  }

  void put_chunk(mpb::Signal then) {
    move(port_, {.from_private = data_ + cursor_.offset(),
                 .to_address = {port_.core(), cursor_.slot()},
                 .bytes = cursor_.bytes(),
                 .then = then});
    cursor_.advance();
  }

  bool credited(Sequence count, WatchList& watches) {
    if (credit_ >= count) return true;
    credit_ = poller_.poll({layout_.credit(port_.core()), count}, watches).value_or(credit_);
    return credit_ >= count;
  }

  P& port_;
  FlagPoller<P>& poller_;
  const MessageLayout& layout_;
  Lender& lender_;
  const std::byte* data_ = nullptr;
  ChunkCursor cursor_;
  Sequence credit_ = 0;  ///< As last read.
  std::uint32_t next_offset_ = 0;
  bool borrowed_ = false;
};

/// A core has one of these for each sender.
class SlotReceiver {
 public:
  /// What does not fit `data` is dropped.
  void begin(const MessageLayout& layout, std::uint64_t place, std::size_t total,
             std::span<std::byte> data) {
    data_ = data;
    cursor_ = ChunkCursor(layout, std::bit_cast<SlotPlace>(place), total);
    filled_ = 1;
  }

  /// True when all has arrived.
  template <mpb::Port P>
  bool advance(P& port, FlagPoller<P>& poller, const MessageLayout& layout, int sender,
               WatchList& watches) {
    for (; !cursor_.finished(); cursor_.advance()) {
      if (filled_ == cursor_.count()) {
        const auto filled = poller.poll({layout.filled(sender), filled_ + 1}, watches);
        if (!filled) return false;
        filled_ = *filled;
      }
      mpb::Signal credit;
      if (cursor_.is_awaited()) credit = {layout.credit(sender), cursor_.count() + 1};
      if (cursor_.offset() < data_.size()) {
        move(port, {.from_address = {sender, cursor_.slot()},
                    .to_private = data_.data() + cursor_.offset(),
                    .bytes = std::min(cursor_.bytes(), data_.size() - cursor_.offset()),
                    .then = credit});
      } else if (credit.flag) {
        port.write_flag(credit);
      }
    }
    return true;
  }

 private:
  std::span<std::byte> data_;
  ChunkCursor cursor_;
  Sequence filled_ = 0;  ///< As last read.
};

}  // namespace tilecast::rma::messages
