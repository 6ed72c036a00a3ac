// The port for RISC-V harts with no operating system. Two regions of RAM serve as each hart's MPB
// and its remote memory.
#pragma once

#include <array>
#include <atomic>

#include "mpb/port/direct_move.hpp"
#include "mpb/port/fixed_remote_memory.hpp"
#include "mpb/port/polling_port.hpp"
#include "mpb/riscv/board.hpp"
#include "mpb/riscv/limits.hpp"

namespace tilecast::mpb::riscv {

/// What the harts share. It starts as zeros.
struct Memory {
  std::array<std::array<std::byte, remote_bytes>, remote_bytes == 0 ? 0 : max_harts> remote;
  alignas(64) std::array<std::array<std::byte, 8192>, max_harts> mpbs;
  std::array<std::atomic<int>, max_harts> locks;
  std::atomic<int> failures;
};

class Port : public PollingPort<Port> {
 public:
  static constexpr Capabilities capabilities{.remote_memory = remote_bytes > 0,
                                             .atomics = remote_bytes > 0};

  /// `commit` leaves the last `variable_bytes` of remote memory alone.
  Port(Memory& memory, const Chip& chip, int hart, std::size_t variable_bytes)
      : memory_(memory), chip_(chip), hart_(hart), variable_bytes_(variable_bytes) {}

  [[nodiscard]] int core() const { return hart_; }
  [[nodiscard]] const Chip& chip() const { return chip_; }
  std::byte* own_mpb() { return at({hart_, 0}); }

  std::byte* own_remote_memory() { return at({hart_, 0, Space::remote}); }
  base::Text commit(std::size_t offset, std::size_t bytes) {
    return commit_within({own_remote_memory(), remote_bytes - variable_bytes_}, offset, bytes);
  }
  void decommit(std::size_t /*offset*/, std::size_t /*bytes*/) {}
  std::uint64_t atomic(const Atomic& atomic) { return apply_at(at(atomic.word), atomic); }

  void move(const Move& move) {
    const std::byte* from = move.from_address ? at(move.from_address) : move.from_private;
    std::byte* to = move.to_address ? at(move.to_address) : nullptr;
    const bool remote = capabilities.remote_memory && move.to_address.in_remote_memory();
    if (remote) std::atomic_thread_fence(std::memory_order_release);
    if (!remote || !move_word(move, from, to)) move_bytes(move, from, to);
    if (move.then.flag) write_flag(move.then);
  }
  // RAM is coherent, so nothing is ever stale or held back.
  void invalidate() {}
  void drain() {}

  void write_flag(Signal signal) {
    flag(signal.flag).store(signal.value, std::memory_order_release);
  }
  FlagValue read_flag(Address address) {
    return flag(word_of(address)).load(std::memory_order_acquire);
  }
  void relax() { sleep_for(hart_, 500); }

  bool try_lock(int core) { return lock_of(core).exchange(1, std::memory_order_acquire) == 0; }
  void unlock(int core) { lock_of(core).store(0, std::memory_order_release); }

  Picoseconds now() { return ticks() * picoseconds_per_tick; }

  [[noreturn]] void fail(std::string_view message) {
    while (memory_.failures.exchange(1) != 0) relax();  // Only the first hart to fail prints.
    print(place().view());
    print(message);
    print("\n");
    power_off(1);
  }

 private:
  std::byte* at(Address address) {
    const auto hart = static_cast<std::size_t>(address.core);
    const bool remote = capabilities.remote_memory && address.in_remote_memory();
    return (remote ? memory_.remote[hart].data() : memory_.mpbs[hart].data()) + address.offset;
  }
  std::atomic_ref<FlagValue> flag(Address address) {
    return std::atomic_ref(*reinterpret_cast<FlagValue*>(at(address)));
  }
  std::atomic<int>& lock_of(int core) { return memory_.locks[static_cast<std::size_t>(core)]; }

  Memory& memory_;
  const Chip& chip_;
  int hart_;
  std::size_t variable_bytes_;
};

static_assert(mpb::Port<Port>);

}  // namespace tilecast::mpb::riscv
