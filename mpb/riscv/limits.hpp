// What an image for this port sets aside. Each is an expression that the assembler can read too.
#pragma once

#include <cstddef>

#include "mpb/port/chip.hpp"

#ifndef TILECAST_RISCV_HARTS
#define TILECAST_RISCV_HARTS 48
#endif
#ifndef TILECAST_RISCV_STACK_BYTES
#define TILECAST_RISCV_STACK_BYTES (2 << 20)
#endif
/// Beyond what the library reserves. With 0 the port has no remote memory at all.
#ifndef TILECAST_RISCV_REMOTE_BYTES
#define TILECAST_RISCV_REMOTE_BYTES (128 << 10)
#endif
/// With 1, each hart has global and static variables of its own, in its remote memory.
#ifndef TILECAST_RISCV_OWN_VARIABLES
#define TILECAST_RISCV_OWN_VARIABLES 0
#endif

namespace tilecast::mpb::riscv {

inline constexpr int max_harts = TILECAST_RISCV_HARTS;
inline constexpr std::size_t stack_bytes = TILECAST_RISCV_STACK_BYTES;
static_assert(stack_bytes % 16 == 0, "TILECAST_RISCV_STACK_BYTES must be a multiple of 16");

inline constexpr std::size_t page_bytes = 4096;
inline constexpr std::size_t remote_bytes =
    TILECAST_RISCV_REMOTE_BYTES == 0
        ? 0
        : std::size_t{max_harts} * max_remote_bytes_per_sender + TILECAST_RISCV_REMOTE_BYTES;
static_assert(remote_bytes % page_bytes == 0,
              "TILECAST_RISCV_REMOTE_BYTES must be a multiple of 4096");

inline constexpr bool has_own_variables = TILECAST_RISCV_OWN_VARIABLES != 0;

}  // namespace tilecast::mpb::riscv
