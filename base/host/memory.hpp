// The limits on this process's memory. In each function, `root` is where /proc and /sys are.
#pragma once

#include <cstdint>
#include <string>

namespace tilecast::base {

/// The host's memory, or the tightest limit of an enclosing control group.
std::uint64_t total_memory(const std::string& root = "");

struct SpareMemory {
  std::uint64_t bytes = UINT64_MAX;
  const char* where = "";  ///< Names the limit, after "only 5 MiB is free".
};

/// How much more this process may use before the kernel refuses, or its out-of-memory killer acts.
/// It errs on the high side.
SpareMemory spare_memory(const std::string& root = "");

/// True under vm.overcommit_memory=2, where the first touch of a shared page may end in SIGBUS.
bool refuses_to_overcommit(const std::string& root = "");

/// True if untouched private pages count against a limit: `ulimit -v`, `ulimit -d`, or that one.
bool limits_address_space(const std::string& root = "");

enum class Protection : std::uint8_t { none, writable };

/// Why a private mapping of `bytes` has just failed for lack of memory: the setting to change, in
/// parentheses after a space. Empty if no setting explains it.
std::string mapping_advice(std::uint64_t bytes, Protection protection,
                           const std::string& root = "");

}  // namespace tilecast::base
