// Starting and ending the library.
#pragma once

#include "lib/shmem/calls/process.hpp"

namespace tilecast::shmem {

/// Calls nest: each needs its `finalize`, or else the exit does that.
void init(Site site, int thread_level);
void finalize(Site site);
[[noreturn]] void global_exit(int status);

}  // namespace tilecast::shmem
