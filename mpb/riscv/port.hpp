// The port for RISC-V harts with no operating system. Two regions of RAM serve as each hart's MPB
// and its remote memory.
#pragma once

#include <array>
#include <atomic>

#include "mpb/port/direct_move.hpp"
#include "mpb/port/fixed_remote_memory.hpp"
#include "mpb/port/polling_port.hpp"
#include "mpb/riscv/board.hpp"

namespace tilecast::mpb::riscv {

inline constexpr int max_harts = 48;

/// 128 KiB for the program, after what the library reserves.
inline constexpr std::size_t remote_bytes = max_harts * max_remote_bytes_per_sender + (128 << 10);

/// What the harts share. It starts as zeros.
struct Memory {
  alignas(64) std::array<std::array<std::byte, 8192>, max_harts> mpbs;
  alignas(64) std::array<std::array<std::byte, remote_bytes>, max_harts> remote;
  std::array<std::atomic<int>, max_harts> locks;
  std::atomic<int> failures;
};

class Port : public PollingPort<Port> {
 public:
  static constexpr Capabilities capabilities{.remote_memory = true, .atomics = true};

  Port(Memory& memory, int hart, int harts) : memory_(memory), hart_(hart) {
    chip_.cores = chip_.processors = harts;
    chip_.line_bytes = 64;
    chip_.capabilities = capabilities;
    chip_.tiles = std::span(tiles_).first(static_cast<std::size_t>(harts));
    // Round figures in picoseconds: the planner needs only their proportions.
    chip_.costs = {
        .issue = 20'000, .mpb = {8000, 8000}, .cache = {1000, 1000}, .memory = {8000, 8000}};
  }

  [[nodiscard]] int core() const { return hart_; }
  [[nodiscard]] const Chip& chip() const { return chip_; }
  std::byte* own_mpb() { return at({hart_, 0}); }

  std::byte* own_remote_memory() { return at({hart_, 0, Space::remote}); }
  base::Text commit(std::size_t offset, std::size_t bytes) {
    return commit_within(memory_.remote[static_cast<std::size_t>(hart_)], offset, bytes);
  }
  void decommit(std::size_t /*offset*/, std::size_t /*bytes*/) {}
  std::uint64_t atomic(const Atomic& atomic) { return apply_at(at(atomic.word), atomic); }

  void move(const Move& move) {
    const std::byte* from = move.from_address ? at(move.from_address) : move.from_private;
    std::byte* to = move.to_address ? at(move.to_address) : nullptr;
    if (move.to_address.in_remote_memory()) std::atomic_thread_fence(std::memory_order_release);
    if (!move_word(move, from, to)) move_bytes(move, from, to);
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
    print(report(message).view());
    print("\n");
    power_off(1);
  }

 private:
  std::byte* at(Address address) {
    const auto hart = static_cast<std::size_t>(address.core);
    return (address.in_remote_memory() ? memory_.remote[hart].data() : memory_.mpbs[hart].data()) +
           address.offset;
  }
  std::atomic_ref<FlagValue> flag(Address address) {
    return std::atomic_ref(*reinterpret_cast<FlagValue*>(at(address)));
  }
  std::atomic<int>& lock_of(int core) { return memory_.locks[static_cast<std::size_t>(core)]; }

  Memory& memory_;
  int hart_;
  std::array<Tile, max_harts> tiles_{};
  Chip chip_;
};

static_assert(mpb::Port<Port>);

}  // namespace tilecast::mpb::riscv
