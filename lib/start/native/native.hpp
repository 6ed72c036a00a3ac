// Starts the runtime on the shared-memory port, in a launched job or alone.
#pragma once

#include <memory>

#include "base/mapping/sparse_memory.hpp"
#include "lib/runtime/settings.hpp"
#include "lib/start/attachment/attachment.hpp"
#include "lib/start/launch/launch_info.hpp"

namespace tilecast::hosted {

std::unique_ptr<Attachment> join_native_job(const LaunchInfo& info,
                                            std::shared_ptr<base::SparseMemory> remote,
                                            const lib::Settings& settings);
std::unique_ptr<Attachment> make_job_of_one_core(const lib::Settings& settings);

}  // namespace tilecast::hosted
