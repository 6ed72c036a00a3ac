// What a program finds when the boot code calls its `main`, as it does on every hart.
#pragma once

#include "mpb/riscv/port.hpp"

namespace tilecast::mpb::riscv {

/// The calling hart's port.
Port open_port();

}  // namespace tilecast::mpb::riscv
