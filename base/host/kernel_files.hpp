// Reads the files of /proc and /sys. Any of them may be absent.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tilecast::base {

/// Empty if it cannot be read.
std::string kernel_text(const std::string& path);

/// A word of the first line that begins with `label`, counted from 0 after the label. Empty unless
/// it is a count, so also for "max" and -1, which mean no limit.
std::optional<std::uint64_t> kernel_number(const std::string& path, std::string_view label = "",
                                           int word = 0);

}  // namespace tilecast::base
