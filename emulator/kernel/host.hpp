// The kernel's interface to what runs the cores' code: fibers, or processes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/mapping/sparse_memory.hpp"
#include "emulator/port/command_buffer.hpp"

namespace tilecast::emulator {

/// From the start of one MPB to that of the next. The gap keeps their flags out of each other's
/// sets in the host's cache and TLB.
constexpr std::size_t mpb_stride(std::size_t mpb_bytes) {
  return mpb_bytes + (mpb_bytes >= 4096 ? 320 : 0) + (mpb_bytes >= 65'536 ? 4096 : 0);
}

class Host {
 public:
  enum class CoreState : std::uint8_t {
    running,  ///< The core owns its command buffer.
    yielded,  ///< The kernel owns it.
    ended,    ///< The kernel owns it, and the core has ended.
  };

  /// The MPBs of all cores, `mpb_stride` apart. They hold zeros at first.
  [[nodiscard]] virtual std::byte* mpbs() = 0;
  /// It has a part for each core.
  [[nodiscard]] virtual base::SparseMemory& remote_memory() = 0;
  [[nodiscard]] virtual const CoreStatus& status(int core) const = 0;

  /// The kernel owns each buffer at first. Cores may share one if `resume` never returns `running`.
  [[nodiscard]] virtual CommandBuffer command_buffer(int core) = 0;
  /// Passes the buffer to the core, which starts or continues.
  virtual CoreState resume(int core) = 0;
  /// Waits until a running core passes its buffer back.
  virtual CoreState collect(int core) = 0;

 protected:
  ~Host() = default;
};

}  // namespace tilecast::emulator
