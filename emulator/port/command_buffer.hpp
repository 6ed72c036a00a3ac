// How a core and the engine talk, in either host. They take turns with a mailbox. The core fills it
// with requests, running ahead of virtual time, until one needs an answer. The engine copies them
// out, carries each out at its time, and hands the mailbox back with the answer to the last.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "mpb/port/port.hpp"

namespace tilecast::emulator {

/// "Answered" ones are the last of their batch.
enum class Opcode : std::uint8_t {
  move,    ///< A `MoveInfo`, then the target's bytes if the core has them. Answered with the
           ///< source's if the core needs them.
  folded,  ///< The target's bytes, for a move whose source the core has just been given to fold.
  await,   ///< Value: how many of the latest started moves may stay under way.
  write_flag,  ///< A `Signal`.
  read_flag,   ///< An `Address`. Answered with the line.
  wait,        ///< `Watch`es. Answered with an index and the line.
  try_lock,    ///< Value: the lock, as for the next two. Answered with 1 or 0.
  lock,        ///< Answered.
  unlock,
  compute,     ///< Value: cycles.
  pass_time,   ///< Value: picoseconds of computing.
  idle_until,  ///< Value: a time.
  relax,
  sync,        ///< Answered with the time, once all earlier requests are done. Value:
               ///< `with_pointers`.
  read_clock,  ///< The same, but a loop of them advances time.
  align,       ///< Value: the grain. Answered.
  forget_caches,
  set_divider,  ///< A `Divider`.
  offload,      ///< Value: the context whose queue has one more task.
  end_task,     ///< The last of its batch.
  end_core,     ///< The engine adds this itself, to the last batch of all.
  fail,         ///< The message. Value: the status.
  // Only observers care for the rest.
  enter,  ///< A `Call`, then its four texts, each with its null.
  leave,
  note,  ///< An `Event`. Value: a digest of its buffer.
  invalidate,
  drain,
};

/// In a `sync`: the core has plain pointers into memory that others see.
inline constexpr std::uint64_t with_pointers = 1;

struct Divider {
  int core = 0;
  int divider = 0;
};

/// Its body follows it, and the next request follows at a multiple of 8 bytes.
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

/// The head of a mailbox. The requests follow it, or the bytes of an answer.
struct BatchHeader {
  std::uint32_t command_bytes = 0;
  std::int32_t context = 0;  ///< Whom the answer is for.
  std::uint64_t value = 0;   ///< The answer.
};

class CommandBuffer {
 public:
  /// A batch is handed over once it is so long, even if it needs no answer.
  static constexpr std::size_t flush_bytes = 16 << 10;
  /// The longest body, beside a whole MPB's contents.
  static constexpr std::size_t max_body_bytes = 16 << 10;

  static constexpr std::size_t bytes_for(std::size_t mpb_bytes) {
    return sizeof(BatchHeader) + capacity(mpb_bytes);
  }
  static constexpr std::size_t capacity(std::size_t mpb_bytes) {
    return flush_bytes + sizeof(Command) + max_body_bytes + mpb_bytes;
  }

  explicit CommandBuffer(std::byte* memory) : memory_(memory) {}

  [[nodiscard]] BatchHeader& header() const { return *reinterpret_cast<BatchHeader*>(memory_); }
  [[nodiscard]] std::byte* commands() const { return memory_ + sizeof(BatchHeader); }
  /// Where the body of the next request will be, so that a core can fold an answer in place.
  [[nodiscard]] std::byte* reply() const { return commands() + sizeof(Command); }

 private:
  std::byte* memory_;
};

/// The outermost call that a core is in, kept where others can read it whenever they like.
struct CoreStatus {
  bool in_call = false;
  int line = 0;
  mpb::Address awaited = {};  ///< The first flag that it waits for.
  std::array<char, 40> name{};
  std::array<char, 80> file{};  ///< Its end, if it is long.

  /// Such as "barrier (app.cc:12)"; empty outside a call.
  [[nodiscard]] std::string call() const {
    if (!in_call) return {};
    std::string text(name.data(), strnlen(name.data(), name.size()));
    if (file[0] == '\0') return text;
    return text + " (" + std::string(file.data(), strnlen(file.data(), file.size())) + ':' +
           std::to_string(line) + ')';
  }
};

}  // namespace tilecast::emulator
