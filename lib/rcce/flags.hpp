// RCCE's flags. As in the original they share lines of 32 bytes: a flag is a byte, or with
// -DSINGLEBITFLAGS a bit. Only a tagged flag has a line to itself.
#pragma once

#include <cstdint>

#include "RCCE.h"

namespace tilecast::rcce {

enum class FlagKind : std::uint8_t { bit, byte, tagged };

/// Where a flag lies in every core's MPB.
struct FlagLocation {
  std::uint32_t offset = 0;
  std::uint8_t mask = 1;
  bool shares_byte = false;
};

/// Finds the flag that the program names, and returns RCCE's result.
int locate(const volatile void* flag, FlagLocation& location);
bool is_tagged(const FlagLocation& flag);
/// True if the line at this offset has been allocated for flags.
bool holds_flags(std::uint32_t offset);

// These are for use inside an observed call.
void write_flag(const FlagLocation& flag, RCCE_FLAG_STATUS status, int ue);
RCCE_FLAG_STATUS read_flag(const FlagLocation& flag, int ue);
void await_flag(const FlagLocation& flag, RCCE_FLAG_STATUS status);

}  // namespace tilecast::rcce
