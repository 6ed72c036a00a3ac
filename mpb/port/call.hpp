// What the library tells a port's observer about each call that a program makes. Hardware ignores
// it; the hosted ports name calls in their messages, trace them and check them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "mpb/port/move.hpp"

namespace tilecast::mpb {

enum class CallKind : std::uint8_t {
  collective,  ///< Every member of `team` must make it, with the same arguments.
  allocate,    ///< A collective that hands lines to the program.
  release,     ///< A collective that takes them back.
  send,
  receive,
  access,  ///< A put, a get, or an operation on a flag or a lock.
  wait,    ///< Waits for, or tests, something begun earlier.
};

struct SourceLocation {
  const char* file = nullptr;  ///< Null where the language does not tell.
  int line = 0;
};

/// For a call, or an interface, whose messages have no tag. -1 is any tag.
inline constexpr int no_tag = -2;

struct Call {
  CallKind kind = CallKind::access;
  bool uncounted = false;      ///< It opens a stream with no count, which suits any `bytes`.
  std::int16_t sends_to = -1;  ///< The core to which it sends messages with `tag`, if any.
  int tag = no_tag;
  const char* name = "";  ///< As the program spells it, such as "broadcast".
  SourceLocation where = {};
  std::uint64_t team = 0;  ///< The same on all members of a team, and on no other team of theirs.
  int team_size = 0;
  int peer = -1;             ///< The root or the other end, as a core; -1 if there is none.
  std::size_t bytes = 0;     ///< What all parties must agree on; 0 if each core has its own count.
  const char* type = "";     ///< The elements, such as "float64" or "12-byte".
  const char* op = "";       ///< The operator, such as "sum".
  std::uint64_t counts = 0;  ///< A digest of the blocks' counts that all pass, or a stream's tag.
  /// In a wait for a request, or a test of one: the call that began it.
  const Call* request = nullptr;
};

/// A send or a receive, for a deadlock report.
struct Message {
  std::uint64_t context;
  std::size_t bytes;
  int peer;  ///< -1 for any core.
  int tag;
  bool send;
};

/// The sends and receives that a core has begun, and that have not found their match.
class UnmatchedMessages {
 public:
  /// Fills the start of `messages`, and returns how many it filled.
  [[nodiscard]] virtual std::size_t list_unmatched(std::span<Message> messages) const = 0;

 protected:
  ~UnmatchedMessages() = default;
};

/// A port that reports deadlocks. The runtime tells it of each team that the core joins, and where
/// to find the core's messages.
template <class P>
concept ReportsDeadlocks = requires(P& port, std::uint64_t team, const UnmatchedMessages& source) {
  port.joined(team);
  port.find_messages_in(source);
};

/// Facts that only the library knows, and that a checker needs.
struct Event {
  enum class Kind : std::uint8_t {
    allocated,       ///< `lines` now belong to the program, and hold nothing yet.
    released,        ///< The program may no longer touch `lines` on any core.
    request_reads,   ///< A non-blocking operation reads `buffer` until it is `finished`.
    request_writes,  ///< ... writes it.
    finished,
    reads,   ///< The blocking call that the core is in reads `buffer`.
    writes,  ///< ... writes it.
    stored,  ///< From a port that checks: the program has changed `buffer` while a request writes
             ///< it.
    size_mismatch,  ///< `buffer` is about to refuse a message of `bytes` from `lines.core`.
    exposed,        ///< The program has got a plain pointer to `lines`.
  };
  Kind kind = Kind::finished;
  Address lines = {};
  std::size_t bytes = 0;  ///< The length of `lines`.
  std::span<const std::byte> buffer = {};
};

}  // namespace tilecast::mpb
