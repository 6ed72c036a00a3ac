// What runs the cores' code, as the engine sees it: fibers, or processes.
#pragma once

#include <cstddef>

#include "emulator/port/command_buffer.hpp"

namespace tilecast::emulator {

class Host {
 public:
  enum class CoreState : std::uint8_t {
    running,  ///< The core has the mailbox.
    yielded,  ///< The engine has it.
    ended,    ///< The engine has it, and the core has ended.
  };

  /// The MPBs of all cores, one after the other. They hold zeros at first.
  [[nodiscard]] virtual std::byte* mpbs() = 0;
  [[nodiscard]] virtual const CoreStatus& status(int core) const = 0;

  /// The engine has each mailbox at first. Cores may share one if `resume` always returns it.
  [[nodiscard]] virtual CommandBuffer command_buffer(int core) = 0;
  /// Hands the mailbox to the core, which starts or goes on.
  virtual CoreState resume(int core) = 0;
  /// Waits until a core that is running hands it back.
  virtual CoreState collect(int core) = 0;

 protected:
  ~Host() = default;
};

}  // namespace tilecast::emulator
