// How a process that the launcher started takes part in an emulated job.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "lib/runtime/backend.hpp"
#include "lib/start/attachment/attachment.hpp"
#include "lib/start/emulated/simulate.hpp"
#include "lib/start/launch/launch_info.hpp"

namespace tilecast::emulated {

/// Joins the job as one core.
std::unique_ptr<hosted::Attachment> join(const hosted::LaunchInfo& info,
                                         const lib::Settings& settings);

using MakeSwitch = std::function<emulator::CoreSwitch&(std::size_t cores)>;

/// Runs all cores on fibers. If the job fails, it ends the process.
void run_all(const hosted::LaunchInfo& info, const lib::Settings& settings,
             const CoreProgram& on_each_core, const MakeSwitch& make_switch = {});

}  // namespace tilecast::emulated
