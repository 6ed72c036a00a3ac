// Runs a function as the cores of a native job, each a thread of this process: quick to start, and
// open to ThreadSanitizer.
#pragma once

#include <cstdint>
#include <functional>

#include "mpb/shm/port.hpp"

namespace tilecast::tests {

/// Returns when every core has. If a core fails or throws, or if the cores deadlock, it throws
/// `std::runtime_error` with the message; the cores that were stuck stay so, and are never unwound.
/// Catch2's assertions are not for threads: throw, or record and check afterwards.
void run_on_threads(int cores, const std::function<void(mpb::shm::Port&)>& body,
                    std::uint32_t mpb_bytes = 8192);

}  // namespace tilecast::tests
