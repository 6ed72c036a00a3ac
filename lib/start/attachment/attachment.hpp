// One core's port and runtime, while it is part of a job. Destroying it leaves the job; a program
// may also exit without that.
#pragma once

#include <cstddef>

namespace tilecast::base {
class SparseMemory;
}
namespace tilecast::lib {
class Backend;
}

namespace tilecast::hosted {

/// The size of each arena, in a process that runs so many cores.
std::size_t arena_bytes(std::size_t cores = 1);

class Attachment {
 public:
  Attachment() = default;
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;
  virtual ~Attachment() = default;

  virtual lib::Backend& backend() = 0;
  /// It has a part for each core.
  virtual base::SparseMemory& remote_memory() = 0;
};

}  // namespace tilecast::hosted
