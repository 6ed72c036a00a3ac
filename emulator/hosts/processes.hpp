// The host that runs each core as a process. This is the kernel's side; the cores' side is
// lib/start/emulated/join.cc.
#pragma once

#include "emulator/hosts/job_segment.hpp"
#include "emulator/job/observer.hpp"

namespace tilecast::emulator {

/// Returns when every core has ended, or its `Handoff` has been closed. Throws a `Failure` if a
/// core fails, or at a deadlock or a finding; the cores then stay where they are.
Statistics run_on_processes(const Job& job, const JobSegment& segment, base::SparseMemory& remote,
                            const Observers& observers);

}  // namespace tilecast::emulator
