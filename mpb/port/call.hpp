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
  bool uncounted = false;  ///< It opens a stream with no count, which suits any `bytes`.
  int sends_to = -1;       ///< The core to which it sends messages with `tag`, if any.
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
    /// From a port that checks: the program has changed `buffer` while a request writes it.
    stored,
    size_mismatch,  ///< `buffer` is about to refuse a message of `bytes` from `lines.core`.
    exposed,        ///< The program has got a plain pointer to `lines`.
    atomic_begins,  ///< Until `atomic_ends`, the locks and moves are one atomic operation.
    atomic_ends,
    // OpenSHMEM and MPI order their one-sided calls less than the C++ interface does. Each of the
    // next four says so of the rest of the current call, which accesses `lines.core`.
    relaxed_get,
    relaxed_poll,    ///< It reads words that others may be writing.
    relaxed_put,     ///< It is complete only after `quiet`. `buffer` is its source.
    relaxed_update,  ///< It writes too, but is complete when the call returns.
    fence,  ///< To each core, the earlier puts of `context` are delivered before its later writes.
    quiet,  ///< The puts of `context` are complete.
    observed,  ///< A poll has found what it wanted in `lines`.
    touched,  ///< From a port that checks: the program's own code has accessed the byte at `lines`.
  };
  Kind kind = Kind::finished;
  Address lines = {};
  std::size_t bytes = 0;  ///< The length of `lines`.
  std::span<const std::byte> buffer = {};
  std::uint64_t context = 0;
};

}  // namespace tilecast::mpb
