// The two ends of a long message that has been matched. Its chunks pass through a ring of slots;
// the sender counts them on the receiver's desk, and the receiver on the sender's credit line.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "rma/access/watch_list.hpp"
#include "rma/messages/control_line.hpp"
#include "rma/messages/flag_poller.hpp"
#include "rma/messages/layout.hpp"

namespace tilecast::rma::messages {

/// One end's place in a message and in the ring.
class Chunks {
 public:
  Chunks() = default;
  Chunks(const MessageLayout& layout, const Header& header, int sender, int receiver)
      : total_(static_cast<std::size_t>(header.bytes)),
        chunk_(header.slots > 0 ? header.chunk_lines * layout.line() : layout.payload()),
        slots_(std::max<std::uint32_t>(header.slots, 1)),
        ring_(header.slots > 0 ? mpb::Address{layout.pushes() ? receiver : sender, header.offset}
                               : MessageLayout::desk(receiver) + mpb::flag_bytes) {}

  [[nodiscard]] bool finished() const { return position_ == total_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] std::uint32_t slots() const { return slots_; }

  // The next chunk.
  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] std::size_t bytes() const { return std::min(chunk_, total_ - position_); }
  [[nodiscard]] mpb::Address slot() const { return ring_ + slot_ * chunk_; }
  [[nodiscard]] bool is_last() const { return total_ - position_ <= chunk_; }
  [[nodiscard]] bool slot_is_needed_again() const { return total_ - position_ > slots_ * chunk_; }

  void step() {
    position_ += bytes();
    ++count_;
    if (++slot_ == slots_) slot_ = 0;
  }

 private:
  std::size_t total_ = 0;
  std::size_t chunk_ = 0;
  std::uint32_t slots_ = 1;
  mpb::Address ring_;
  std::size_t position_ = 0;
  std::uint64_t count_ = 0;
  std::uint32_t slot_ = 0;
};

template <mpb::Port P>
class Outflow {
 public:
  Outflow(P& port, FlagPoller<P>& poller, const MessageLayout& layout, Lender& lender,
          mpb::FlagValue first_count)
      : port_(port), poller_(poller), layout_(layout), lender_(lender), credit_(first_count) {}

  /// Finds slots and fills the first. `patient` is as in `Lender::lend`.
  void stage(std::span<const std::byte> data, int receiver, bool patient) {
    const Extent space = find_space(data.size(), patient);
    header_ = {.bytes = data.size(), .credit = credit_, .offset = space.offset};
    if (space.bytes > 0) {
      const std::uint32_t chunk = std::min(layout_.chunk_bytes(data.size(), space), max_chunk);
      header_.chunk_lines = static_cast<std::uint16_t>(chunk / layout_.line());
      header_.slots = static_cast<std::uint16_t>(std::min(space.bytes / chunk, max_slots));
      if (layout_.roams()) roam(space, chunk);
    }
    data_ = data.data();
    desk_ = MessageLayout::desk(receiver);
    chunks_ = Chunks(layout_, header_, port_.core(), receiver);
    if (header_.slots > 0) fill({});
    announced_ = chunks_.count();
  }

  [[nodiscard]] const Header& header() const { return header_; }

  /// Once the header is on the desk. True when the receiver has taken everything.
  bool advance(WatchList& watches) {
    while (!chunks_.finished() || announced_ < chunks_.count()) {
      const std::uint64_t filled = chunks_.count();
      if (announced_ < filled) {
        if (!taken(0, watches)) return false;
        port_.write_flag(announce(filled));
      } else if (filled >= chunks_.slots() || header_.slots == 0) {
        if (!taken(filled + 1 - chunks_.slots(), watches)) return false;
        fill(announce(filled + 1));
      } else {
        // A signal would overwrite the header, so it is held back until that has been read.
        fill(credit_ == header_.credit ? mpb::Signal{} : announce(filled + 1));
      }
    }
    if (!taken(chunks_.count(), watches)) return false;
    if (borrowed_) lender_.take_back();
    borrowed_ = false;
    return true;
  }

 private:
  static constexpr std::uint32_t max_chunk = 32 << 10;
  static constexpr std::uint32_t max_slots = 64;

  Extent find_space(std::size_t bytes, bool patient) {
    const Extent own = layout_.slots();
    if (!layout_.borrows() || (bytes <= own.bytes && !layout_.roams())) return own;
    const Extent lent = lender_.lend(patient && bytes > own.bytes);
    borrowed_ = lent.bytes > own.bytes;
    if (!borrowed_ && lent.bytes > 0) lender_.take_back();
    return borrowed_ ? lent : own;
  }

  /// A message that needs only part of the space begins where the last one ended.
  void roam(Extent space, std::uint32_t chunk) {
    const std::uint64_t chunks = (header_.bytes + chunk - 1) / chunk;
    if (chunks >= header_.slots) return;
    const auto bytes = static_cast<std::uint32_t>(chunks) * chunk;
    if (roamed_ + bytes > space.bytes) roamed_ = 0;
    header_.offset += std::exchange(roamed_, roamed_ + bytes);
    header_.slots = static_cast<std::uint16_t>(chunks);
  }

  mpb::Signal announce(std::uint64_t count) {
    announced_ = count;
    const Word word{.kind = Word::Kind::progress, .number = static_cast<std::uint32_t>(count)};
    return {desk_, word.value()};
  }

  void fill(mpb::Signal then) {
    move(port_, {.from_private = data_ + chunks_.position(),
                 .to_mpb = chunks_.slot(),
                 .bytes = chunks_.bytes(),
                 .then = then});
    chunks_.step();
  }

  /// True if the receiver has read the header and taken `count` chunks.
  bool taken(std::uint64_t count, WatchList& watches) {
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
  mpb::FlagValue credit_;  ///< As last read. A message ends with its last credit, so none is late.
  Header header_;
  const std::byte* data_ = nullptr;
  mpb::Address desk_;
  Chunks chunks_;
  std::uint64_t announced_ = 0;
  std::uint32_t roamed_ = 0;
  bool borrowed_ = false;
};

template <mpb::Port P>
class Inflow {
 public:
  Inflow(P& port, FlagPoller<P>& poller, const MessageLayout& layout)
      : port_(port), poller_(poller), layout_(layout) {}

  /// `answer` is the flag that came with the header.
  void open(std::span<std::byte> data, int sender, const Header& header, mpb::FlagValue answer) {
    data_ = data;
    chunks_ = Chunks(layout_, header, sender, port_.core());
    credit_ = {layout_.credit(sender), header.credit + 1};
    seen_ = answer;
    filled_ = header.slots > 0 ? 1 : 0;
    if (filled_ == 0 || !chunks_.is_last()) port_.write_flag(credit_);
  }

  /// True when all has arrived.
  bool advance(WatchList& watches) {
    const mpb::Address desk = MessageLayout::desk(port_.core());
    while (!chunks_.finished()) {
      if (filled_ == static_cast<std::uint32_t>(chunks_.count())) {
        const mpb::FlagValue value = poller_.read(desk);
        if (value == seen_) {
          watches.add({desk, seen_, mpb::Until::different});
          return false;
        }
        seen_ = value;
        filled_ = std::bit_cast<Word>(value).number;
      }
      take_chunk();
    }
    return true;
  }

 private:
  void take_chunk() {
    ++credit_.value;
    const bool awaited = chunks_.is_last() || chunks_.slot_is_needed_again();
    if (chunks_.position() < data_.size()) {
      move(port_, {.from_mpb = chunks_.slot(),
                   .to_private = data_.data() + chunks_.position(),
                   .bytes = std::min(chunks_.bytes(), data_.size() - chunks_.position()),
                   .then = awaited ? credit_ : mpb::Signal{}});
    } else if (awaited) {
      port_.write_flag(credit_);
    }
    chunks_.step();
  }

  P& port_;
  FlagPoller<P>& poller_;
  const MessageLayout& layout_;
  std::span<std::byte> data_;
  Chunks chunks_;
  mpb::Signal credit_;
  mpb::FlagValue seen_ = 0;
  std::uint32_t filled_ = 0;
};

}  // namespace tilecast::rma::messages
