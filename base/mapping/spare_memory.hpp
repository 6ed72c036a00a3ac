// How much more memory this process may use before the kernel's out-of-memory killer acts.
#pragma once

#include <cstddef>
#include <string>

namespace tilecast::base {

/// The least of what the machine has available and of what each enclosing control group allows.
/// It errs on the high side. `root` is where /proc and /sys are.
std::size_t spare_memory(const std::string& root = "");

}  // namespace tilecast::base
