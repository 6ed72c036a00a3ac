// Start-up for a program that does not call `tilecast::run`, such as one written for RCCE.
#pragma once

namespace tilecast::base {
class SparseMemory;
}
namespace tilecast::lib {
class Backend;
}

namespace tilecast::hosted {

/// Joins the job that started this process, or else makes one of a single core. While the process
/// is attached, it returns the same backend. If it cannot join, it ends the job with a message.
lib::Backend& attach();

/// The job's remote memory, with a part for each core. It attaches too.
base::SparseMemory& attach_remote_memory();

/// Finishes this core's part, if it is attached. A program may also just exit. A core of a launched
/// job cannot attach again.
void detach();

}  // namespace tilecast::hosted
