// The host whose cores are processes: the engine's side. lib/start/emulated has theirs.
#pragma once

#include "emulator/hosts/job_segment.hpp"
#include "emulator/job/observer.hpp"

namespace tilecast::emulator {

/// Returns when every core has left, or somebody has closed its door. Throws a `Failure` if a core
/// fails, or at a deadlock or a finding; the cores then stay where they are.
Statistics run_on_processes(const Job& job, const JobSegment& segment, const Observers& observers);

}  // namespace tilecast::emulator
