// Finds loads and stores of some bytes by the program's own code, for `--check`. Their pages are
// protected, and an instruction that touches other bytes of those pages is run in a single step.
#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace tilecast::emulator::check {

/// A process can arm one at a time. It stays unarmed if the process has threads, runs under
/// valgrind or is no x86-64 program. After some thousand single steps it stops watching.
class Watchpoints {
 public:
  using Ranges = std::array<std::span<std::byte>, 16>;
  /// It runs in a signal's handler, with no page protected.
  using Touched = void (*)(void* context, const std::byte* byte);

  Watchpoints() = default;
  Watchpoints(const Watchpoints&) = delete;
  Watchpoints& operator=(const Watchpoints&) = delete;
  ~Watchpoints() { disarm(); }

  void arm(const Ranges& ranges, void* context, Touched touched);
  void disarm();
  [[nodiscard]] bool armed() const { return armed_; }

 private:
  bool armed_ = false;
};

}  // namespace tilecast::emulator::check
