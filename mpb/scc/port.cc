#include "mpb/scc/port.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "mpb/port/direct_move.hpp"

namespace tilecast::mpb::scc {
namespace {

/// Copies to an MPB in rising order, so that each line leaves whole. `memcpy` will not do: a tuned
/// one reads its target first, and a write that hits the cache never leaves it.
void store(std::byte* to, const std::byte* from, std::size_t bytes) {
  using Word [[gnu::may_alias]] = std::uint32_t;
  using UnalignedWord [[gnu::aligned(1)]] = Word;
  volatile std::byte* target = to;
  for (; bytes > 0 && reinterpret_cast<std::uintptr_t>(target) % 4 != 0; --bytes) {
    *target++ = *from++;
  }
  for (; bytes >= 4; bytes -= 4, target += 4, from += 4) {
    *reinterpret_cast<volatile Word*>(target) = *reinterpret_cast<const UnalignedWord*>(from);
  }
  for (; bytes > 0; --bytes) *target++ = *from++;
}

/// The Pentium moves these 8 bytes at once, through its floating-point unit.
std::atomic_ref<FlagValue> flag_at(std::byte* line) {
  return std::atomic_ref(*reinterpret_cast<FlagValue*>(line));
}

using Payload = std::array<std::byte, line_bytes - flag_bytes>;

/// A whole line needs no drain. The flag goes last, in case an interrupt flushes half of the line.
void store_line(std::byte* line, FlagValue value, const Payload& payload) {
  invalidate_mpb_lines();
  store(line + flag_bytes, payload.data(), payload.size());
  flag_at(line).store(value, std::memory_order_release);
}

}  // namespace

/// For a move whose only MPB access, if any, is its source or its signal.
void Port::move_uncached(const Move& move) {
  const std::byte* from = move.from_address ? at(move.from_address) : move.from_private;
  std::byte* to = move.to_address ? at(move.to_address) : nullptr;
  if (!move_word(move, from, to)) move_bytes(move, from, to);
  if (move.then.flag) write_flag(move.then);
}

void Port::move(const Move& move) {
  if (!move.to_address.in_mpb()) return move_uncached(move);
  const std::byte* from = move.from_address ? at(move.from_address) : move.from_private;

  // The data passes through private memory if it is wanted there, or combined, or if reading it may
  // bring the target's lines into the cache.
  std::array<std::byte, mpb_bytes> staging;
  if (move.to_private != nullptr || move.fold.combiner != nullptr ||
      move.from_address.core == move.to_address.core) {
    Move first_half = move;
    if (move.to_private == nullptr) first_half.to_private = staging.data();
    move_bytes(first_half, from, nullptr);
    from = first_half.to_private;
    if (move.from_address) invalidate();
  }

  const Address flag = move.then.flag;
  Payload payload{};
  std::size_t carried = 0;  // The bytes that travel in the flag's line.
  const std::size_t offset = move.to_address.offset - flag.offset - flag_bytes;
  if (flag && move.to_address.core == flag.core && offset < payload.size()) {
    carried = std::min(move.bytes, payload.size() - offset);
    std::copy_n(from, carried, &payload[offset]);
  }
  store(at(move.to_address + carried), from + carried, move.bytes - carried);
  // Writing the flag's line flushes the data's last line from the write-combine buffer.
  if (flag) store_line(at(flag), move.then.value, payload);
}

void Port::drain() {
  *static_cast<volatile std::byte*>(at({rank_, own_line + flag_bytes})) = std::byte{1};
}

void Port::write_flag(Signal signal) {
  if (signal.flag.in_mpb()) return store_line(at(signal.flag), signal.value, {});
  flag_at(at(signal.flag)).store(signal.value, std::memory_order_release);
}

FlagValue Port::read_flag(Address flag) {
  invalidate();
  return flag_at(at(word_of(flag))).load(std::memory_order_acquire);
}

// No signal crosses a remote shell, but when rccerun ends the job, the core's output closes.
void Port::relax() {
  if (++polls_ % 1024 != 0) return;
  pollfd output{.fd = STDERR_FILENO, .events = 0, .revents = 0};
  if (poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP)) != 0) std::_Exit(1);
}

Picoseconds Port::now() {
  const std::uint64_t elapsed = cycles() - first_cycle_;
  const std::uint64_t rate = job_.megahertz;
  return static_cast<Picoseconds>(elapsed / rate * 1'000'000 + elapsed % rate * 1'000'000 / rate);
}

void Port::fail(std::string_view message) {
  base::Text text = place();
  text.append(message);
  std::fflush(nullptr);
  std::fprintf(stderr, "%.*s\n", static_cast<int>(text.view().size()), text.view().data());
  std::_Exit(1);
}

}  // namespace tilecast::mpb::scc
