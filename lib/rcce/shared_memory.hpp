// The library's part of shared memory. It lies before the 64 MiB that programs allocate.
#pragma once

#include <array>
#include <cstdint>

#include "iRCCE.h"
#include "lib/rcce/core_ids.hpp"

namespace tilecast::rcce {

/// All zeros when the job begins.
struct SharedHeader {
  std::array<iRCCE_AIR, 1024> counters;
  /// By the rank of a power domain's master; 0 stands for the default.
  std::array<volatile std::uint8_t, max_cores> dividers;
};

/// Ends the job if the host has no memory for it.
SharedHeader& shared_header();

}  // namespace tilecast::rcce
