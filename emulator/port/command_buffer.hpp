// The command buffer, through which a core talks to the simulation kernel in either host. The core
// appends commands, running ahead of virtual time, until one needs a reply. The kernel copies that
// batch out, executes each command at its time, and passes the buffer back with the reply.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "mpb/port/port.hpp"
#include "mpb/report/call_log.hpp"
#include "mpb/report/poll_tracker.hpp"

namespace tilecast::emulator {

/// The comments give each command's body, value and reply. One with a reply ends its batch.
enum class Opcode : std::uint8_t {
  move,  ///< A `MoveInfo`, then the target's bytes if the core has them. Reply: the source's bytes,
         ///< if the core needs them.
  folded,     ///< The target's bytes, for a move whose source the core has just been given to fold.
  payload,    ///< The next part of the bytes of a move that follows, if they are too long for it.
  next_part,  ///< Reply: the next part of the latest move's source.
  await,      ///< Value: how many of the latest started moves may stay in flight.
  write_flag,    ///< A `Signal`.
  read_flag,     ///< An `Address`. Reply: the line.
  wait,          ///< `Watch`es. Reply: an index and the line, unless the value is `no_reply`.
  send_atomic,   ///< An `Atomic`, which travels to its word.
  apply_atomic,  ///< The same again, once it has arrived. Reply: the old value.
  try_lock,      ///< Value: the lock, as for the next two. Reply: 1 or 0.
  lock,          ///< Reply: 1.
  unlock,
  begin_mirror,  ///< A `MirrorInfo`, then the bytes of its buffers.
  end_mirror,    ///< A `PrivateRange`. Reply: its bytes.
  compute,       ///< Value: cycles.
  pass_time,     ///< Value: picoseconds of computing.
  idle_until,    ///< Value: a time.
  relax,
  sync,        ///< Value: 0 or `with_pointers`. Reply: the time, after all earlier commands.
  read_clock,  ///< The same, but a loop of them advances time.
  align,       ///< Value: the period. Reply: the time.
  forget_caches,
  set_divider,  ///< A `Divider`.
  offload,      ///< Value: the context whose queue has one more task.
  end_task,     ///< The last of its batch.
  end_core,     ///< The kernel appends this itself to a core's last batch.
  fail,         ///< The message. Value: the status.
  overfull,     ///< Value: the bytes of the core's buffers, which are more than its memory has.
  // The rest are only for observers.
  enter,  ///< A `Call`, then its four strings, each with its null. Value: 1 if it is the
          ///< `request` of the next one.
  leave,
  resume_call,
  begin_region,  ///< Its name.
  end_region,
  note,  ///< An `Event`. Value: a digest of its buffer.
  invalidate,
  drain,
};

/// In a `sync`: the core has plain pointers into memory that others see. Under `check`, the reply
/// then holds `ForbiddenRanges`.
inline constexpr std::uint64_t with_pointers = 1;

inline constexpr std::uint64_t no_reply = 1;

struct PrivateRange {
  std::uint64_t address = 0;  ///< In the core's process.
  std::uint64_t bytes = 0;

  [[nodiscard]] bool contains(const PrivateRange& other) const {
    return other.address - address <= bytes && other.bytes <= bytes - (other.address - address);
  }
};

/// The buffers of a call in which the core runs ahead.
struct MirrorInfo {
  /// Longer calls have few handoffs for the work that they do.
  static constexpr std::size_t most_bytes = 4096;

  std::array<PrivateRange, 3> buffers;  ///< Disjoint.
  std::uint64_t kernel = 0;             ///< The number of the built-in one that its folds use.
};

struct Divider {
  int core = 0;
  int divider = 0;
};

/// Its body follows it, and the next command follows at a multiple of 8 bytes.
struct Command {
  Opcode opcode = Opcode::end_core;
  std::uint32_t body_bytes = 0;
  std::uint64_t value = 0;

  static constexpr std::size_t bytes_with(std::size_t body_bytes) {
    return sizeof(Command) + (body_bytes + 7) / 8 * 8;
  }
};

template <class T>
T load(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

/// Bytes that another core has put into a private buffer. They follow the record.
struct Delivery {
  std::uint64_t address = 0;  ///< In the core's process.
  std::uint64_t bytes = 0;
};

/// The start of a command buffer. The commands follow it, or the bytes of a reply.
struct BatchHeader {
  /// As a `context`: the reply is `value` bytes of `Delivery` records, and asks for no command.
  static constexpr std::int32_t deliveries = -1;

  std::uint32_t command_bytes = 0;
  std::int32_t context = 0;  ///< The context that the reply is for.
  std::uint64_t value = 0;   ///< The reply.
};

class CommandBuffer {
 public:
  /// A batch of this size goes to the kernel even if it needs no reply.
  static constexpr std::size_t flush_bytes = 16 << 10;
  /// A command's body holds at most this, plus the contents of a whole MPB.
  static constexpr std::size_t max_body_bytes = 16 << 10;

  static constexpr std::size_t bytes_for(std::size_t mpb_bytes) {
    return sizeof(BatchHeader) + capacity(mpb_bytes);
  }
  static constexpr std::size_t capacity(std::size_t mpb_bytes) {
    return flush_bytes + sizeof(Command) + max_body_bytes + mpb_bytes;
  }

  /// The data of a longer move travels in parts of this length.
  static constexpr std::size_t part_bytes(std::size_t mpb_bytes) {
    return max_body_bytes / 2 + mpb_bytes;
  }

  explicit CommandBuffer(std::byte* memory) : memory_(memory) {}

  [[nodiscard]] BatchHeader& header() const { return *reinterpret_cast<BatchHeader*>(memory_); }
  [[nodiscard]] std::byte* commands() const { return memory_ + sizeof(BatchHeader); }
  /// A reply lies where the next command's body will be, so that a core can fold it in place.
  [[nodiscard]] std::byte* reply() const { return commands() + sizeof(Command); }

 private:
  std::byte* memory_;
};

/// A call's name and place, as text that another process can read.
struct CallText {
  int line = 0;
  std::array<char, 40> name{};
  std::array<char, 80> file{};  ///< A long path keeps only its end.

  [[nodiscard]] std::string text() const {
    std::string text(name.data(), strnlen(name.data(), name.size()));
    if (file[0] == '\0') return text;
    return text + " (" + std::string(file.data(), strnlen(file.data(), file.size())) + ':' +
           std::to_string(line) + ')';
  }
};

/// The outermost call that a core is in, for deadlock and timeout reports. The launcher may read it
/// at any time.
struct CoreStatus {
  bool in_call = false;
  bool has_request = false;
  /// The first flag that it waits for. While it runs ahead, only the kernel knows, and sets this.
  mutable mpb::Address awaited = {};
  CallText outermost;
  CallText request;
  mpb::CallLog log;
  mpb::PollLog polls;
  CallText polled;  ///< Where `polls` says so, a call of its polling loop.

  /// Such as "barrier (app.cc:12)" or "Request::wait (app.cc:14) on recv (app.cc:13)"; empty
  /// outside a call.
  [[nodiscard]] std::string call() const {
    if (!in_call) return {};
    return has_request ? outermost.text() + " on " + request.text() : outermost.text();
  }
};

}  // namespace tilecast::emulator
