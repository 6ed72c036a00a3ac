// The posted receives and the unexpected messages of one core. A message goes to the oldest receive
// that wants it, and a receive takes the oldest message that it wants, both in constant time.
//
// A receive has one of four patterns, as it names the core, the tag, both or neither. It is queued
// under that pattern, and an unexpected message under each pattern that has ever been sought.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "base/memory/arena.hpp"
#include "rma/messages/keyed_queues.hpp"
#include "rma/messages/message_op.hpp"

namespace tilecast::rma::messages {

/// What a receiver knows of a message.
struct Header {
  Key key;
  std::size_t bytes = 0;
  std::uint32_t number = 0;
  Packet::Kind kind = Packet::Kind::eager;
  bool synchronous = false;
  std::uint64_t place = 0;

  [[nodiscard]] Arrival arrival() const { return {key.core, key.tag, bytes}; }
};

inline constexpr std::size_t patterns = 4;

/// A message that came before its receive. An eager one's data follows it in memory.
struct Unexpected {
  Header header;
  MessageOp* own_send = nullptr;  ///< Of a message to this core itself that is not eager.
  std::array<Entry<Unexpected>, patterns> entries = {};
  Link<Unexpected> arrived = {};

  [[nodiscard]] std::span<std::byte> data() {
    return {reinterpret_cast<std::byte*>(this + 1), header.bytes};
  }
};

template <mpb::Port P>
class Matcher {
 public:
  Matcher(P& port, base::Arena& arena) : posted_(port, arena), unexpected_(port, arena) {}

  [[nodiscard]] bool wants_any_core() const { return counts_[1] + counts_[3] > 0; }
  [[nodiscard]] bool has_wildcards() const { return counts_[1] + counts_[2] + counts_[3] > 0; }
  [[nodiscard]] std::uint32_t count_posted(const Key& key, std::uint32_t most) {
    return posted_.count(key, most);
  }

  void post(MessageOp& receive) {
    receive.posted = true;
    receive.age = ++posts_;
    posted_.append(receive.entry, key_of(receive.envelope), receive);
    ++counts_[pattern_of(receive.envelope)];
  }

  void remove(MessageOp& receive) {
    receive.posted = false;
    posted_.remove(receive.entry);
    --counts_[pattern_of(receive.envelope)];
  }

  [[nodiscard]] MessageOp* find_posted(const Key& message) {
    MessageOp* oldest = nullptr;
    for (std::size_t pattern = 0; pattern < patterns; ++pattern) {
      if (counts_[pattern] == 0) continue;
      MessageOp* const found = posted_.oldest(masked(message, pattern));
      if (found != nullptr && (oldest == nullptr || found->age < oldest->age)) oldest = found;
    }
    return oldest;
  }

  void add(Unexpected& message) {
    arrivals_.append(message);
    for (std::size_t pattern = 0; pattern < patterns; ++pattern) {
      if (sought_[pattern]) index(message, pattern);
    }
  }

  void remove(Unexpected& message) {
    arrivals_.remove(message);
    for (Entry<Unexpected>& entry : message.entries) {
      if (entry.item != nullptr) unexpected_.remove(entry);
    }
  }

  [[nodiscard]] Unexpected* find_unexpected(const Envelope& wanted) {
    if (arrivals_.empty()) return nullptr;
    const std::size_t pattern = pattern_of(wanted);
    if (!std::exchange(sought_[pattern], true)) {
      for (Unexpected* at = arrivals_.first(); at != nullptr; at = Arrivals::next(*at)) {
        index(*at, pattern);
      }
    }
    return unexpected_.oldest(key_of(wanted));
  }

 private:
  using Arrivals = List<Unexpected, &Unexpected::arrived>;

  void index(Unexpected& message, std::size_t pattern) {
    unexpected_.append(message.entries[pattern], masked(message.header.key, pattern), message);
  }

  static std::size_t pattern_of(const Envelope& wanted) {
    return (wanted.core == any_core ? 1U : 0U) | (wanted.tag == any_tag ? 2U : 0U);
  }

  static Key masked(const Key& key, std::size_t pattern) {
    return {key.context, (pattern & 1U) != 0 ? any_core : key.core,
            (pattern & 2U) != 0 ? any_tag : key.tag};
  }

  KeyedQueues<MessageOp, P> posted_;
  KeyedQueues<Unexpected, P> unexpected_;
  Arrivals arrivals_;
  std::array<bool, patterns> sought_{};
  std::array<std::size_t, patterns> counts_{};  ///< Of the posted receives.
  std::uint64_t posts_ = 0;
};

}  // namespace tilecast::rma::messages
