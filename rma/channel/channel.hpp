// A team's ring of cells and ring of slots, with credit-based flow control.
//
// The chunk with sequence number s uses cell s mod R, and also slot s mod S if it is too long for
// the cell. They lie in the sender's MPB if the chip pulls, and in the receiver's if it pushes. The
// cell's flag is set to 2s + 1 once the data is there.
//
// Both are credit rings (ring.hpp). Numbers rise through all of a team's collectives, so the
// invariant holds whatever the next root, tree or algorithm is, and however far behind a core is.
// A cell's flag only ever holds such a value or zero, so payload cannot pass for a flag.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/memory/uninitialised.hpp"
#include "rma/channel/credits.hpp"
#include "rma/channel/layout.hpp"
#include "rma/channel/ring.hpp"

namespace tilecast::rma {

/// Where one transfer's data lies, and the flag that announces it.
struct SlotRef {
  int core = 0;
  std::uint32_t cell = 0;
  std::uint32_t start = 0;
  mpb::FlagValue flag_value = 0;

  // Built where they are used. Copying a freshly built address as one word stalls a workstation
  // until its earlier stores are done, and one of those is on its way to another core.
  [[nodiscard]] mpb::Address data() const { return {core, start}; }
  [[nodiscard]] mpb::Signal ready() const { return {{core, cell}, flag_value}; }
  [[nodiscard]] mpb::Watch filled() const { return {{core, cell}, flag_value, mpb::Until::equal}; }
};

/// A reader is named by its rank, or by anything that has an overload of this.
inline int rank_of(int reader) { return reader; }

/// Consecutive ranks whose credit has not been seen to pass `sequence`.
struct PendingRead {
  Sequence sequence = 0;
  int reader = 0;
  int end_reader = 0;
};

using PendingReads = base::Uninitialised<PendingRead, (configuration::small ? 2 : 4) * step_width>;

template <mpb::Port P>
class Channel {
 public:
  /// Every member's credit line holds `first`, and its cells hold zeros.
  Channel(P& port, const Group& group, const ChannelLayout& layout, Sequence first,
          PendingReads& reads)
      : port_(port),
        group_(group),
        layout_(layout),
        next_(first),
        slots_used_until_(first),
        slots_{.origin = first},
        reads_(reads),
        credits_(port, group, layout.credit, first) {}

  [[nodiscard]] P& port() const { return port_; }
  [[nodiscard]] const Group& group() const { return group_; }
  [[nodiscard]] Credits<P>& credits() { return credits_; }
  [[nodiscard]] const ChannelLayout& layout() const { return layout_; }
  [[nodiscard]] Sequence next() const { return next_; }

  /// Only once all members have finished with the old layout.
  void change(const ChannelLayout& layout) {
    layout_ = layout;
    slots_.slots = 0;
    divided_for_ = 0;
    first_read_ = end_read_;
    slots_used_until_ = next_;
  }

  /// Only between barriers, and by less than a quarter of the range of sequence numbers.
  void advance_to(Sequence sequence) {
    next_ = sequence;
    credits_.forget();
    change(layout_);
  }

  /// Reserves `count` sequence numbers for chunks of up to `chunk` bytes, and returns the first.
  Sequence reserve(std::uint64_t count, std::size_t chunk = 0) {
    const Sequence first = next_;
    next_ += count;
    if (!fits_cell(chunk)) {
      if (chunk != divided_for_) divide_slots(chunk);
      slots_used_until_ = next_;
    }
    return first;
  }

  [[nodiscard]] bool fits_cell(std::size_t bytes) const {
    return bytes <= layout_.line_bytes - mpb::flag_bytes;
  }

  [[nodiscard]] SlotRef locate(int core, Sequence sequence, std::size_t bytes) const {
    if (core < 0) __builtin_unreachable();
    const std::uint32_t cell =
        layout_.line(static_cast<std::uint32_t>(sequence) & (layout_.cells - 1));
    const std::uint32_t data =
        fits_cell(bytes) ? cell + mpb::flag_bytes : slots_.offset_of(sequence);
    // The value is odd, so that a cell that was never written matches no sequence number.
    return {core, cell, data, sequence * 2 + 1};
  }

  /// Copies a chunk to private memory. If it lies in a cell, that cell's flag must have been read
  /// last.
  void fetch(const mpb::Move& move) const {
    if (move.from_address && fits_cell(move.bytes)) return move_payload(port_, move);
    rma::move(port_, move);
  }

  /// When pushing: true if this core may fill the slot at `rank`, its only reader.
  bool free_at(int rank, Sequence sequence, std::size_t bytes, const WaitMode& mode) {
    return credits_.passed(rank, reuse_limit(sequence, bytes), mode);
  }

  /// Every earlier use of the slot for `sequence` has a number below this.
  [[nodiscard]] Sequence reuse_limit(Sequence sequence, std::size_t bytes) const {
    return fits_cell(bytes) ? credit_to_reuse(sequence, layout_.cells)
                            : slots_.credit_for(sequence);
  }

  /// How many of the chunks that were reserved last can be in flight.
  [[nodiscard]] std::uint32_t depth(std::size_t chunk) const {
    return fits_cell(chunk) ? layout_.cells : slots_.slots;
  }

  /// When pulling: true if this core may fill its own slot. It must then call `record_readers`.
  bool free_here(Sequence sequence, std::size_t bytes, const WaitMode& mode) {
    return await_readers(reuse_limit(sequence, bytes), mode);
  }

  /// Records who will read a slot. The writer waits for them only when it reuses the slot.
  /// `sequence` is the first of its tick, so that the records stay in order whatever their lanes.
  template <class Reader>
  void record_readers(Sequence sequence, std::span<const Reader> readers) {
    // Drop the reads that are known to be over, so that `free_here` seldom has work to do.
    while (first_read_ != end_read_ && is_known_read(reads_[first_read_ % reads_.size()]))
      ++first_read_;
    PendingRead* last = nullptr;
    for (const Reader& each : readers) {
      const int reader = rank_of(each);
      if (last != nullptr && reader == last->end_reader) {
        ++last->end_reader;
      } else {
        last = &reads_[end_read_++ % reads_.size()];
        *last = {sequence, reader, reader + 1};
      }
    }
  }

  /// Prefetches this core's slot for a later chunk, which takes it out of its last readers' caches.
  void prefetch(Sequence sequence, std::size_t bytes) {
    const SlotRef later = locate(port_.core(), sequence, bytes);
    port_.expect_write(later.ready().flag, mpb::flag_bytes);
    if (!fits_cell(bytes)) port_.expect_write(later.data(), bytes);
  }

  /// True if nobody will read this core's slots again.
  bool slots_idle() { return await_readers(slots_used_until_, WaitMode::poll()); }

 private:
  void divide_slots(std::size_t chunk) {
    divided_for_ = chunk;
    const std::uint32_t line = layout_.line_bytes;
    const std::uint32_t lines = layout_.slots.bytes / line;
    const auto chunk_lines = static_cast<std::uint32_t>((chunk + line - 1) / line);
    const std::uint32_t count = std::min(layout_.cells, lines / chunk_lines);
    if (count == slots_.slots) return;
    slots_ = {layout_.slots.offset, lines / count * line, count, slots_used_until_};
  }

  [[nodiscard]] bool is_known_read(const PendingRead& read) const {
    return credits_.all_have_passed(read.sequence + 1) ||
           (read.reader + 1 == read.end_reader &&
            credits_.known_past(read.reader, read.sequence + 1));
  }

  /// Waits for the reads below `limit`, and for enough others that a whole step can be recorded.
  /// All those belong to earlier ticks, so the wait cannot deadlock.
  bool await_readers(Sequence limit, const WaitMode& mode) {
    for (; first_read_ != end_read_; ++first_read_) {
      PendingRead& read = reads_[first_read_ % reads_.size()];
      const bool nearly_full = end_read_ - first_read_ > reads_.size() - step_width;
      if (!nearly_full && mpb::reached(read.sequence, limit)) break;
      for (; read.reader != read.end_reader; ++read.reader) {
        if (!credits_.passed(read.reader, read.sequence + 1, mode)) return false;
      }
    }
    return true;
  }

  P& port_;
  const Group& group_;
  ChannelLayout layout_;
  Sequence next_;

  Sequence slots_used_until_;
  SlotRing slots_;
  std::size_t divided_for_ = 0;

  std::size_t first_read_ = 0;
  std::size_t end_read_ = 0;
  PendingReads& reads_;
  Credits<P> credits_;
};

}  // namespace tilecast::rma
