// What runs the cores' code, as the engine sees it: fibers, or processes.
#pragma once

#include <cstddef>

#include "emulator/port/command_buffer.hpp"

namespace tilecast::emulator {

class Host {
 public:
  enum class Turn : std::uint8_t {
    running,   ///< The core has the mailbox.
    returned,  ///< The engine has it.
    last,      ///< The engine has it, and the core has ended.
  };

  /// The MPBs of all cores, one after the other. They hold zeros at first.
  [[nodiscard]] virtual std::byte* mpbs() = 0;
  [[nodiscard]] virtual const Whereabouts& whereabouts(int core) const = 0;

  /// The engine has each mailbox at first. Cores may share one if `resume` always returns it.
  [[nodiscard]] virtual CommandBuffer mailbox(int core) = 0;
  /// Hands the mailbox to the core, which starts or goes on.
  virtual Turn resume(int core) = 0;
  /// Waits until a core that is running hands it back.
  virtual Turn collect(int core) = 0;

 protected:
  ~Host() = default;
};

}  // namespace tilecast::emulator
