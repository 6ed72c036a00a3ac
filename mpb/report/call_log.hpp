// What a core of a hosted port publishes about its calls, so that a deadlock report can speak of
// messages and collectives instead of flags. It lies in shared memory, and zeros are an empty log.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "mpb/port/call.hpp"

namespace tilecast::mpb {

/// One core writes it while others may read. Unlike a `std::atomic`, it can be copied.
template <class T>
class Relaxed {
 public:
  [[nodiscard]] T load() const {
    T value;
    __atomic_load(&value_, &value, __ATOMIC_RELAXED);
    return value;
  }
  void store(T value) { __atomic_store(&value_, &value, __ATOMIC_RELAXED); }

 private:
  T value_ = {};
};

struct CallLog {
  /// How many collective calls the core has begun on a team.
  struct TeamCount {
    Relaxed<std::uint64_t> team;
    Relaxed<std::uint64_t> calls;
  };

  /// The last message to some core. A short one leaves no other trace at its sender.
  struct LastSend {
    Relaxed<std::uint64_t> team;  ///< 0 if there is none.
    Relaxed<int> peer;
    Relaxed<int> tag;
  };

  struct SharedMessage {
    Relaxed<std::uint64_t> context;
    Relaxed<std::size_t> bytes;
    Relaxed<int> peer;
    Relaxed<int> tag;
    Relaxed<bool> send;

    void store(const Message& message);
    [[nodiscard]] Message load() const;
  };

  static constexpr std::size_t most_unmatched = 4;

  /// For every call, nested ones too.
  void entered(const Call& call) {
    if (call.kind <= CallKind::release) {
      TeamCount& latest = teams.front();
      if (latest.team.load() != call.team) use_team(call.team);
      latest.calls.store(latest.calls.load() + 1);
    } else if (call.sends_to >= 0) {
      LastSend& last = last_sends[static_cast<std::size_t>(call.sends_to) % last_sends.size()];
      last.team.store(call.team);
      last.peer.store(call.sends_to);
      last.tag.store(call.tag);
    }
  }
  /// Moves a team of this core's to the front of `teams`. A new one displaces the last.
  void use_team(std::uint64_t id);
  /// The core is about to block. Either may be null.
  void blocks(const Call* call, const UnmatchedMessages* messages);

  // The call that it blocks in, or the one that began the request that it waits for.
  Relaxed<CallKind> kind;
  Relaxed<bool> exchanges;  ///< It sends as well as receives.
  Relaxed<int> team_size;
  SharedMessage own;                     ///< Its `context` is the team, in a call of any kind.
  Relaxed<std::size_t> unmatched_count;  ///< One more than `unmatched` holds if there are more.
  std::array<SharedMessage, most_unmatched> unmatched;

  std::array<TeamCount, 32> teams;      ///< The most recently used first.
  std::array<LastSend, 64> last_sends;  ///< By the peer, modulo the size.
};

}  // namespace tilecast::mpb
