// The devices of QEMU's `virt` board: a console, a timer and a power switch.
#pragma once

#include <cstdint>
#include <string_view>

namespace tilecast::mpb::riscv {

template <class T>
volatile T& device(std::uintptr_t address) {
  return *reinterpret_cast<volatile T*>(address);
}

/// Asks the firmware configuration device, whose selector is big-endian. One hart at a time.
inline int count_harts() {
  device<std::uint16_t>(0x10100008) = 0x0500;
  return device<std::uint16_t>(0x10100000);
}

inline void print(std::string_view text) {
  constexpr std::uint8_t ready_to_send = 0x20;
  for (const char character : text) {
    while ((device<std::uint8_t>(0x10000005) & ready_to_send) == 0) continue;
    device<char>(0x10000000) = character;
  }
}

inline constexpr std::int64_t picoseconds_per_tick = 100'000;
inline std::int64_t ticks() { return device<std::int64_t>(0x0200BFF8); }

/// The timer's interrupt is enabled but never taken, so it only ends the `wfi`.
inline void sleep_for(int hart, std::int64_t length) {
  device<std::int64_t>(0x02004000 + 8 * static_cast<std::uintptr_t>(hart)) = ticks() + length;
  asm volatile("wfi");
}

[[noreturn]] inline void power_off(int status) {
  const auto code = static_cast<std::uint32_t>(status);
  for (;;) device<std::uint32_t>(0x00100000) = code == 0 ? 0x5555 : code << 16 | 0x3333;
}

}  // namespace tilecast::mpb::riscv
