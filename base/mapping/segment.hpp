// Shared memory without a name. Only a process that inherits its descriptor can map it, and the
// kernel frees it with the last of them, so there is nothing to leak and nothing to collide with.
#pragma once

#include <cstddef>
#include <memory>

namespace tilecast::base {

constexpr std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

/// Failures are `std::runtime_error`s that name the size.
class Segment {
 public:
  /// Zeros. Every page is reserved now, so that no access can end in SIGBUS.
  static Segment create(std::size_t bytes);
  /// Maps an inherited segment, and owns the descriptor from now on.
  static Segment adopt(int descriptor);

  Segment(Segment&& other) noexcept;
  Segment& operator=(Segment&& other) noexcept;
  ~Segment();

  /// Close-on-exec.
  [[nodiscard]] int descriptor() const;
  [[nodiscard]] std::byte* data() const;
  /// At least what was asked for.
  [[nodiscard]] std::size_t size() const;

  /// The extension is more shared memory, which costs nothing until it is requested. This reserves
  /// its first `bytes`, and returns its start, or null if there is not so much. It is thread-safe.
  [[nodiscard]] std::byte* extension(std::size_t bytes) const;
  static constexpr std::size_t extension_capacity = std::size_t{66} << 20;

 private:
  struct Impl;
  explicit Segment(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace tilecast::base
