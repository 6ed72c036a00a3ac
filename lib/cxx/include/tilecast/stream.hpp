// A channel that takes and delivers elements one by one or in spans, in constant memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>

#include "tilecast/detail/calls.hpp"

namespace tilecast {
namespace detail {

/// The part of a stream's state that lets one element pass without a call into the library.
struct StreamState {
  std::byte* push_next = nullptr;
  std::byte* push_end = nullptr;
  const std::byte* pop_next = nullptr;
  const std::byte* pop_end = nullptr;
};

/// What a moved-from stream points to. It has no elements and no space, so each call takes the path
/// that checks, and nothing writes to it.
inline constexpr StreamState no_stream;

/// A point-to-point stream is shaped like a broadcast from its sending end.
struct StreamKind {
  enum class End : std::uint8_t { collective, send, receive };

  Op op = Op::broadcast;
  End end = End::collective;

  [[nodiscard]] bool collective() const { return end == End::collective; }
};

struct StreamCall {
  StreamKind kind = {};
  Type type = {};
  int peer = 0;  ///< The root, or the other end.
  Operator op = {};
  std::size_t op_bytes = 0;
};

StreamState* open_stream(TeamState& team, const StreamCall& call, const StreamOptions& options,
                         Site site);
void push(StreamState& stream, Input data, Site site);
/// Fewer than `data.count` only at the end of the stream, which is an error if `all` is set.
std::size_t pop(StreamState& stream, Output data, bool all, Site site);
bool at_end(StreamState& stream, Site site);
void flush(StreamState& stream, Site site);
void close(StreamState& stream, Site site);
void destroy(StreamState& stream, bool unwinding);

}  // namespace detail

/// A core may push at least a chunk ahead of what is popped; beyond that a slow consumer holds it
/// back. Whenever a core has to wait inside the library, it first flushes its streams. A stream
/// must be pushed and popped to its end before it is destroyed, which is collective unless it is
/// point-to-point.
template <class T>
class Stream {
  using Site = detail::Site;

 public:
  class Iterator;

  Stream(detail::StreamState* state, lib::Backend& backend)
      : state_(state), owned_(state), backend_(&backend) {}
  Stream(Stream&& other) noexcept
      : state_(std::exchange(other.state_, none())),
        owned_(std::exchange(other.owned_, nullptr)),
        backend_(other.backend_) {}
  /// The stream that this held is destroyed with `other`.
  Stream& operator=(Stream&& other) noexcept {
    state_ = std::exchange(other.state_, none());
    std::swap(owned_, other.owned_);
    return *this;
  }
  ~Stream() {
    if (owned_ != nullptr) detail::destroy(*owned_, detail::unwinding());
  }

  void push(const T& element, Site site = {}) {
    if (state_->push_next == state_->push_end)
      return detail::push(state("push", site), {&element, 1}, site);
    __builtin_memcpy(state_->push_next, &element, sizeof(T));
    state_->push_next += sizeof(T);
  }
  void push(std::span<const T> elements, Site site = {}) {
    detail::push(state("push", site), {elements.data(), elements.size()}, site);
  }

  [[nodiscard]] T pop(Site site = {}) {
    std::array<std::byte, sizeof(T)> bytes;
    if (state_->pop_next == state_->pop_end) {
      detail::pop(state("pop", site), {bytes.data(), 1}, true, site);
    } else {
      __builtin_memcpy(bytes.data(), state_->pop_next, sizeof(T));
      state_->pop_next += sizeof(T);
    }
    return __builtin_bit_cast(T, bytes);
  }
  /// Fills `elements`, unless the stream ends first. Returns how many came.
  std::size_t pop(std::span<T> elements, Site site = {}) {
    return detail::pop(state("pop", site), {elements.data(), elements.size()}, false, site);
  }
  /// Waits until there is an element to pop, or there will never be another.
  [[nodiscard]] bool done(Site site = {}) {
    return state_->pop_next == state_->pop_end && detail::at_end(state("Stream::done", site), site);
  }

  /// Sends what has been pushed, without waiting for a whole chunk.
  void flush(Site site = {}) { detail::flush(state("flush", site), site); }
  /// Ends this core's pushing. A stream with a count closes by itself.
  void close(Site site = {}) { detail::close(state("close", site), site); }

  /// A range-for pops to the end.
  Iterator begin() { return Iterator(*this); }
  std::default_sentinel_t end() { return {}; }

 private:
  static detail::StreamState* none() {
    return const_cast<detail::StreamState*>(&detail::no_stream);
  }

  [[nodiscard]] detail::StreamState& state(const char* call, Site site) const {
    if (state_ != owned_) detail::fail_moved(*backend_, "Stream", call, site);
    return *owned_;
  }

  detail::StreamState* state_;
  detail::StreamState* owned_;  ///< The same, unless this has been moved from.
  lib::Backend* backend_;
};

/// Dereferencing pops, so it is done once for each element, and leaving a loop early loses none.
template <class T>
class Stream<T>::Iterator {
 public:
  explicit Iterator(Stream& stream) : stream_(&stream) {}

  T operator*() const { return stream_->pop({nullptr, 0}); }
  Iterator& operator++() { return *this; }
  bool operator==(std::default_sentinel_t /*end*/) const { return stream_->done({nullptr, 0}); }

 private:
  Stream* stream_;
};

}  // namespace tilecast
