// The two ends of a stream on one core. Each has a buffer that the program works in and one that
// is in transit, which is all the memory that a stream ever needs.
//
// Data travels in rows. A row is one element, or one element for each rank where a core scatters
// or gathers. The program sees rows, while a collective wants each rank's elements together.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "tilecast/stream.hpp"

namespace tilecast::lib {

struct Rows {
  std::size_t element_bytes = 1;
  std::size_t width = 0;     ///< Elements in a row; 0 if this core lacks this end.
  std::size_t capacity = 0;  ///< Rows in a buffer.

  [[nodiscard]] std::size_t row_bytes() const { return element_bytes * width; }
  [[nodiscard]] std::size_t buffer_bytes() const { return row_bytes() * capacity; }
};

inline void transpose(std::byte* to, const std::byte* from, std::size_t rows, std::size_t columns,
                      std::size_t element_bytes) {
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column, from += element_bytes) {
      __builtin_memcpy(to + (column * rows + row) * element_bytes, from, element_bytes);
    }
  }
}

class SendBuffer {
 public:
  /// `memory` has room for two buffers. `limit` is in elements.
  SendBuffer(detail::StreamState& state, const Rows& rows, std::byte* memory, std::size_t limit)
      : state_(state),
        rows_(rows),
        filling_(memory),
        spare_(memory + rows.buffer_bytes()),
        limit_(limit) {
    resume_at(filling_);
  }

  [[nodiscard]] const Rows& rows() const { return rows_; }
  [[nodiscard]] std::size_t limit() const { return limit_; }
  [[nodiscard]] std::size_t pushed() const { return sealed_ + filled() / rows_.element_bytes; }
  [[nodiscard]] bool closed() const { return pushed() == limit_; }
  [[nodiscard]] bool empty() const { return filled() == 0 && outgoing_.empty(); }

  /// Where the next elements go. The caller then reports them to `add`.
  [[nodiscard]] std::span<std::byte> space() const {
    return {state_.push_next, rows_.buffer_bytes() - filled()};
  }
  void add(std::size_t bytes) { resume_at(state_.push_next + bytes); }

  void close() {
    limit_ = pushed();
    resume_at(state_.push_next);
  }
  void flush() { flushing_ = filled() >= rows_.row_bytes(); }

  /// Sends the program's own memory, with no copy. Only while this is `empty`.
  void pass(std::span<const std::byte> whole_rows) {
    outgoing_ = whole_rows;
    sealed_ += whole_rows.size() / rows_.element_bytes;
    resume_at(filling_);
  }

  /// Puts the whole rows in transit, if they are due and the previous ones have gone.
  void seal() {
    if (!outgoing_.empty() || (!flushing_ && !space().empty() && !closed())) return;
    const std::size_t count = filled() / rows_.row_bytes();
    const std::size_t bytes = count * rows_.row_bytes();
    const std::size_t rest = filled() - bytes;
    if (rows_.width == 1) {
      std::swap(filling_, spare_);
    } else {
      transpose(spare_, filling_, count, rows_.width, rows_.element_bytes);
      __builtin_memmove(filling_, filling_ + bytes, rest);
    }
    outgoing_ = {spare_, bytes};
    sealed_ += count * rows_.width;
    flushing_ = false;
    resume_at(filling_ + rest);
  }

  [[nodiscard]] const std::byte* outgoing() const { return outgoing_.data(); }
  [[nodiscard]] std::size_t outgoing_bytes() const { return outgoing_.size(); }
  /// At most a buffer's worth.
  [[nodiscard]] std::size_t outgoing_rows() const {
    return std::min(outgoing_.size() / rows_.row_bytes(), rows_.capacity);
  }
  void sent(std::size_t count) { outgoing_ = outgoing_.subspan(count * rows_.row_bytes()); }

 private:
  [[nodiscard]] std::size_t filled() const {
    return static_cast<std::size_t>(state_.push_next - filling_);
  }

  /// The element that fills the buffer, or ends the stream, must come through the library.
  void resume_at(std::byte* next) {
    state_.push_next = next;
    const std::size_t free_count =
        std::min(space().size() / rows_.element_bytes, limit_ - pushed());
    state_.push_end = next + (free_count > 0 ? free_count - 1 : 0) * rows_.element_bytes;
  }

  detail::StreamState& state_;
  Rows rows_;
  std::byte* filling_;
  std::byte* spare_;
  std::span<const std::byte> outgoing_;
  std::size_t limit_;
  std::size_t sealed_ = 0;
  bool flushing_ = false;
};

class RecvBuffer {
 public:
  /// `memory` has room for two buffers.
  RecvBuffer(detail::StreamState& state, const Rows& rows, std::byte* memory)
      : state_(state), rows_(rows), reading_(memory), spare_(memory + rows.buffer_bytes()) {}

  [[nodiscard]] const Rows& rows() const { return rows_; }

  /// What can be popped now. The caller then reports it to `remove`.
  [[nodiscard]] std::span<const std::byte> ready() {
    if (state_.pop_next == state_.pop_end && waiting_rows_ > 0) {
      if (rows_.width == 1) {
        std::swap(reading_, spare_);
      } else {
        transpose(reading_, spare_, rows_.width, waiting_rows_, rows_.element_bytes);
      }
      state_.pop_next = reading_;
      state_.pop_end = reading_ + std::exchange(waiting_rows_, 0) * rows_.row_bytes();
    }
    return {state_.pop_next, state_.pop_end};
  }
  void remove(std::size_t bytes) { state_.pop_next += bytes; }

  /// Where the next rows may arrive, or null while the previous ones are still there.
  [[nodiscard]] std::byte* incoming() const { return waiting_rows_ == 0 ? spare_ : nullptr; }
  void arrived(std::size_t count) { waiting_rows_ = count; }

 private:
  detail::StreamState& state_;
  Rows rows_;
  std::byte* reading_;
  std::byte* spare_;
  std::size_t waiting_rows_ = 0;
};

}  // namespace tilecast::lib
