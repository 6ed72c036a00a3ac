// Stacks for fibers, each as large as the process's own, above a guard that no access survives.
#pragma once

#include <cstddef>
#include <span>

namespace tilecast::base {

/// They cost address space, and memory only where they are touched.
class Stacks {
 public:
  /// A frame that is larger than a guard can reach past it, so guards are as wide as `guard_bytes`
  /// where the address space allows. Throws `std::runtime_error`.
  Stacks(std::size_t count, std::size_t guard_bytes);
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;
  ~Stacks();

  [[nodiscard]] std::span<std::byte> operator[](std::size_t index) const;

 private:
  [[nodiscard]] std::size_t stride() const;

  std::size_t count_;
  std::size_t stack_bytes_;
  std::size_t guard_bytes_;
  std::byte* memory_ = nullptr;
};

}  // namespace tilecast::base
