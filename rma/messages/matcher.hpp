// The posted receives and the unexpected messages of one core. A message goes to the oldest receive
// that wants it, and a receive takes the oldest message that it wants, both in constant time.
//
// A receive has one of four patterns, as it names the core, the tag, both or neither. It is queued
// under that pattern. An unexpected message is queued under the last, and under each other that has
// ever been sought.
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
  /// As in `Details`. In a ready-to-send from this core itself, it is the address of the send.
  std::uint64_t place = 0;

  [[nodiscard]] Arrival arrival() const { return {key.core, key.tag, bytes}; }
};

inline constexpr std::size_t patterns = 4;

/// A message that came before its receive. An eager one's data follows it in memory.
struct Unexpected {
  Header header;
  std::array<Entry<Unexpected>, patterns> entries = {};

  [[nodiscard]] std::span<std::byte> data() {
    return {reinterpret_cast<std::byte*>(this + 1), header.bytes};
  }
};

template <mpb::Port P>
class Matcher {
 public:
  Matcher(P& port, base::Arena& arena)
      : posted_(port, arena),
        unexpected_{
            {{port, arena, {0}}, {port, arena, {1}}, {port, arena, {2}}, {port, arena, {3}}}} {}

  [[nodiscard]] bool wants_any_core() const { return counts_[1] + counts_[3] > 0; }
  [[nodiscard]] bool has_wildcards() const { return counts_[1] + counts_[2] + counts_[3] > 0; }
  [[nodiscard]] std::uint32_t count_posted(const Key& key, std::uint32_t most) {
    return posted_.count(key, most);
  }

  void post(MessageOp& receive) {
    receive.posted = true;
    receive.age = ++posts_;
    posted_.append(receive);
    ++counts_[pattern_of(receive.envelope)];
  }

  void remove(MessageOp& receive) {
    receive.posted = false;
    posted_.remove(receive);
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
    for (std::size_t pattern = 0; pattern < patterns; ++pattern) {
      if (indexed_[pattern]) unexpected_[pattern].append(message);
    }
  }

  void remove(Unexpected& message) {
    for (std::size_t pattern = 0; pattern < patterns; ++pattern) {
      if (indexed_[pattern]) unexpected_[pattern].remove(message);
    }
  }

  [[nodiscard]] Unexpected* find_unexpected(const Envelope& wanted) {
    auto& by_context = unexpected_.back();
    if (by_context.empty()) return nullptr;
    const std::size_t pattern = pattern_of(wanted);
    if (!std::exchange(indexed_[pattern], true)) {
      by_context.for_each([&](Unexpected& message) { unexpected_[pattern].append(message); });
    }
    return unexpected_[pattern].oldest(key_of(wanted));
  }

 private:
  struct ByEnvelope {
    static Entry<MessageOp>& entry(MessageOp& receive) { return receive.entry; }
    static Key key(const MessageOp& receive) { return key_of(receive.envelope); }
  };

  struct ByPattern {
    std::size_t pattern;

    [[nodiscard]] Entry<Unexpected>& entry(Unexpected& message) const {
      return message.entries[pattern];
    }
    [[nodiscard]] Key key(const Unexpected& message) const {
      return masked(message.header.key, pattern);
    }
  };

  static std::size_t pattern_of(const Envelope& wanted) {
    return (wanted.core == any_core ? 1U : 0U) | (wanted.tag == any_tag ? 2U : 0U);
  }

  static Key masked(const Key& key, std::size_t pattern) {
    return {key.context, (pattern & 1U) != 0 ? any_core : key.core,
            (pattern & 2U) != 0 ? any_tag : key.tag};
  }

  KeyedQueues<MessageOp, ByEnvelope, P> posted_;
  std::array<KeyedQueues<Unexpected, ByPattern, P>, patterns> unexpected_;
  std::array<bool, patterns> indexed_{false, false, false, true};
  std::array<std::size_t, patterns> counts_{};  ///< Of the posted receives.
  std::uint64_t posts_ = 0;
};

}  // namespace tilecast::rma::messages
