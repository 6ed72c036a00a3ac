// The rendezvous protocol: the two ends of a matched message that is too long for the control line.
// Its chunks pass through a ring of slots. The sender writes its count of filled chunks to the
// receiver's control line, and the receiver its count of read chunks to the sender's credit line.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "rma/access/watch_list.hpp"
#include "rma/memory/lender.hpp"
#include "rma/messages/control_line.hpp"
#include "rma/messages/flag_poller.hpp"
#include "rma/messages/layout.hpp"
#include "rma/messages/zero_copy.hpp"

namespace tilecast::rma::messages {

/// One end's next chunk: where it lies in the message, and its slot in the ring.
class ChunkCursor {
 public:
  ChunkCursor() = default;
  ChunkCursor(const MessageLayout& layout, const RendezvousHeader& header, int sender, int receiver)
      : total_(static_cast<std::size_t>(header.bytes)),
        chunk_(header.slots > 0 ? header.chunk_lines * layout.line() : layout.inline_bytes()),
        slots_(std::max<std::uint32_t>(header.slots, 1)),
        ring_(header.slots > 0 ? mpb::Address{layout.pushes() ? receiver : sender, header.offset}
                               : control_line(receiver) + mpb::flag_bytes) {}

  [[nodiscard]] bool finished() const { return offset_ == total_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] std::uint32_t slots() const { return slots_; }

  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] std::size_t bytes() const { return std::min(chunk_, total_ - offset_); }
  [[nodiscard]] mpb::Address slot() const { return ring_ + slot_ * chunk_; }
  [[nodiscard]] bool is_last() const { return total_ - offset_ <= chunk_; }
  [[nodiscard]] bool slot_is_needed_again() const { return total_ - offset_ > slots_ * chunk_; }

  void advance() {
    offset_ += bytes();
    ++count_;
    if (++slot_ == slots_) slot_ = 0;
  }

 private:
  std::size_t total_ = 0;
  std::size_t chunk_ = 0;
  std::uint32_t slots_ = 1;
  mpb::Address ring_;
  std::size_t offset_ = 0;
  std::uint64_t count_ = 0;
  std::uint32_t slot_ = 0;
};

template <mpb::Port P>
class RendezvousSender {
 public:
  RendezvousSender(P& port, FlagPoller<P>& poller, const MessageLayout& layout, Lender& lender,
                   mpb::FlagValue first_count)
      : port_(port), poller_(poller), layout_(layout), lender_(lender), credit_(first_count) {}

  /// Finds slots and puts chunk 0. With `may_wait`, it may wait for slots to borrow.
  void prepare(std::span<const std::byte> data, int receiver, bool may_wait) {
    const Extent space = find_space(data.size(), may_wait);
    header_ = {.bytes = data.size(), .credit = credit_, .offset = space.offset};
    if (space.bytes > 0) {
      const std::uint32_t chunk = std::min(layout_.chunk_bytes(data.size(), space), max_chunk);
      header_.chunk_lines = static_cast<std::uint16_t>(chunk / layout_.line());
      header_.slots = static_cast<std::uint16_t>(std::min(space.bytes / chunk, max_slots));
      if (layout_.rotates_slots()) rotate_slots(space, chunk);
    }
    data_ = data.data();
    control_line_ = control_line(receiver);
    cursor_ = ChunkCursor(layout_, header_, port_.core(), receiver);
    if (header_.slots > 0) put_chunk({});
    signalled_ = cursor_.count();
  }

  [[nodiscard]] const RendezvousHeader& header() const { return header_; }

  /// In place of `prepare`: replies with `reply` and a header, and puts this core's half.
  void start_zero_copy(std::span<const std::byte> data, mpb::Address source, mpb::Address target,
                       ControlWord reply) {
    header_ = {.credit = credit_};
    control_line_ = control_line(target.core);
    reply.kind = ControlWord::Kind::zero_copy;
    const ZeroCopyHeader header{data.size(), credit_, source.offset};
    write_line(port_, {control_line_, reply.value()}, &header, sizeof header);
    const Half half(data.size(), source.core < target.core);
    move(port_, {.from_private = data.data() + half.offset,
                 .to_address = target + half.offset,
                 .bytes = half.bytes});
    zero_copy_ = true;
    signalled_ = 0;
  }

  /// Call it once the header is on the control line. True when the receiver has got every chunk.
  bool advance(WatchList& watches) {
    if (zero_copy_) return advance_zero_copy(watches);
    while (!cursor_.finished() || signalled_ < cursor_.count()) {
      const std::uint64_t filled = cursor_.count();
      if (signalled_ < filled) {
        if (!acknowledged(0, watches)) return false;
        port_.write_flag(signal_for(filled));
      } else if (filled >= cursor_.slots() || header_.slots == 0) {
        if (!acknowledged(filled + 1 - cursor_.slots(), watches)) return false;
        put_chunk(signal_for(filled + 1));
      } else {
        // A signal would overwrite the header, so none is sent until that has been read.
        put_chunk(credit_ == header_.credit ? mpb::Signal{} : signal_for(filled + 1));
      }
    }
    if (!acknowledged(cursor_.count(), watches)) return false;
    if (borrowed_) lender_.take_back();
    borrowed_ = false;
    return true;
  }

 private:
  static constexpr std::uint32_t max_chunk = 32 << 10;
  static constexpr std::uint32_t max_slots = 64;

  bool advance_zero_copy(WatchList& watches) {
    if (signalled_ == 0) {
      if (!acknowledged(0, watches)) return false;
      port_.write_flag(signal_for(1));
    }
    zero_copy_ = !acknowledged(1, watches);
    return !zero_copy_;
  }

  Extent find_space(std::size_t bytes, bool may_wait) {
    const Extent own = layout_.slots();
    if (!layout_.borrows() || (bytes <= own.bytes && !layout_.rotates_slots())) return own;
    const Extent lent = lender_.lend(may_wait && bytes > own.bytes);
    borrowed_ = lent.bytes > own.bytes;
    if (!borrowed_ && lent.bytes > 0) lender_.take_back();
    return borrowed_ ? lent : own;
  }

  /// A message that needs only part of the space begins where the last one ended.
  void rotate_slots(Extent space, std::uint32_t chunk) {
    const std::uint64_t chunks = (header_.bytes + chunk - 1) / chunk;
    if (chunks >= header_.slots) return;
    const auto bytes = static_cast<std::uint32_t>(chunks) * chunk;
    if (next_offset_ + bytes > space.bytes) next_offset_ = 0;
    header_.offset += std::exchange(next_offset_, next_offset_ + bytes);
    header_.slots = static_cast<std::uint16_t>(chunks);
  }

  mpb::Signal signal_for(std::uint64_t count) {
    signalled_ = count;
    const ControlWord word{.kind = ControlWord::Kind::chunks,
                           .number = static_cast<std::uint32_t>(count)};
    return {control_line_, word.value()};
  }

  void put_chunk(mpb::Signal then) {
    move(port_, {.from_private = data_ + cursor_.offset(),
                 .to_address = cursor_.slot(),
                 .bytes = cursor_.bytes(),
                 .then = then});
    cursor_.advance();
  }

  /// True if the receiver has read the header and got `count` chunks.
  bool acknowledged(std::uint64_t count, WatchList& watches) {
    const mpb::Watch watch{layout_.credit(port_.core()), header_.credit + 1 + count};
    if (!watch.met_by(credit_)) credit_ = poller_.read(watch.flag);
    if (watch.met_by(credit_)) return true;
    watches.add(watch);
    return false;
  }

  P& port_;
  FlagPoller<P>& poller_;
  const MessageLayout& layout_;
  Lender& lender_;
  /// As last read. A send ends only after its last credit, so none arrives during the next send.
  mpb::FlagValue credit_;
  RendezvousHeader header_;
  const std::byte* data_ = nullptr;
  mpb::Address control_line_;
  ChunkCursor cursor_;
  std::uint64_t signalled_ = 0;
  std::uint32_t next_offset_ = 0;
  bool borrowed_ = false;
  bool zero_copy_ = false;
};

template <mpb::Port P>
class RendezvousReceiver {
 public:
  RendezvousReceiver(P& port, FlagPoller<P>& poller, const MessageLayout& layout)
      : port_(port), poller_(poller), layout_(layout) {}

  /// `reply` is the flag that came with the header.
  void start(std::span<std::byte> data, int sender, const RendezvousHeader& header,
             mpb::FlagValue reply) {
    data_ = data;
    cursor_ = ChunkCursor(layout_, header, sender, port_.core());
    credit_ = {layout_.credit(sender), header.credit + 1};
    seen_ = reply;
    filled_ = header.slots > 0 ? 1 : 0;
    if (filled_ == 0 || !cursor_.is_last()) port_.write_flag(credit_);
  }

  /// Gets this core's half. The message fits `data`.
  void start_zero_copy(std::span<std::byte> data, int sender, const ZeroCopyHeader& header,
                       mpb::FlagValue reply) {
    port_.write_flag({layout_.credit(sender), header.credit + 1});
    const Half half(static_cast<std::size_t>(header.bytes), port_.core() <= sender);
    const mpb::Address source{sender, static_cast<std::size_t>(header.source), mpb::Space::remote};
    move(port_, {.from_address = source + half.offset,
                 .to_private = data.data() + half.offset,
                 .bytes = half.bytes,
                 .then = {layout_.credit(sender), header.credit + 2}});
    cursor_ = {};
    seen_ = reply;
    awaits_put_ = true;
  }

  /// True when all has arrived.
  bool advance(WatchList& watches) {
    const mpb::Address control = control_line(port_.core());
    if (awaits_put_ && poller_.read(control) == seen_) {
      watches.add({control, seen_, mpb::Until::different});
      return false;
    }
    awaits_put_ = false;
    while (!cursor_.finished()) {
      if (filled_ == static_cast<std::uint32_t>(cursor_.count())) {
        const mpb::FlagValue value = poller_.read(control);
        if (value == seen_) {
          watches.add({control, seen_, mpb::Until::different});
          return false;
        }
        seen_ = value;
        filled_ = std::bit_cast<ControlWord>(value).number;
      }
      get_chunk();
    }
    return true;
  }

 private:
  void get_chunk() {
    ++credit_.value;
    const bool awaited = cursor_.is_last() || cursor_.slot_is_needed_again();
    if (cursor_.offset() < data_.size()) {
      move(port_, {.from_address = cursor_.slot(),
                   .to_private = data_.data() + cursor_.offset(),
                   .bytes = std::min(cursor_.bytes(), data_.size() - cursor_.offset()),
                   .then = awaited ? credit_ : mpb::Signal{}});
    } else if (awaited) {
      port_.write_flag(credit_);
    }
    cursor_.advance();
  }

  P& port_;
  FlagPoller<P>& poller_;
  const MessageLayout& layout_;
  std::span<std::byte> data_;
  ChunkCursor cursor_;
  mpb::Signal credit_;
  mpb::FlagValue seen_ = 0;
  std::uint32_t filled_ = 0;
  bool awaits_put_ = false;  ///< The sender's half of a zero-copy message.
};

}  // namespace tilecast::rma::messages
