// What a program finds when the boot code calls its `main`, as it does on every hart.
#pragma once

#include <cstddef>
#include <span>

#include "mpb/riscv/port.hpp"

namespace tilecast::mpb::riscv {

/// The calling hart's port.
Port open_port();

/// The global and static variables, and where their first byte lies in each hart's remote memory.
/// Empty if the harts share them.
std::span<std::byte> own_variables();
std::size_t own_variables_offset();
std::span<const std::byte> constants();

/// The most that this hart has had on its stack, judging by the zeros that are left.
std::size_t stack_used();

}  // namespace tilecast::mpb::riscv
