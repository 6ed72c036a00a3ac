// The one part of `--check` that runs in a core's process. It finds stores into a buffer that a
// request is writing, by hashing the buffer before and after the program's own code runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string_view>

#include "base/memory/memcheck.hpp"
#include "mpb/port/call.hpp"

namespace tilecast::emulator::check {

inline std::uint64_t digest_of(std::span<const std::byte> bytes) {
  std::uint64_t digest =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  // A buffer may be uninitialised until its message comes.
  base::mark_initialised(&digest, sizeof digest);
  return digest;
}

/// Hashing at every call of a polling loop would cost more than the run, so hashing has a budget.
/// Each request adds enough for a few checks of its buffer, and each return to the program adds a
/// little. While the budget is too small, stores go unchecked.
class HeldBuffers {
 public:
  void note(const mpb::Event& event) {
    watching_ = false;
    if (event.kind == mpb::Event::Kind::request_writes) {
      if (!held_.emplace(event.buffer.data(), Held{event.buffer}).second) return;
      cost_ += cost_of(event.buffer);
      budget_ += checks_per_request * cost_of(event.buffer);
    } else if (event.kind == mpb::Event::Kind::finished) {
      const auto found = held_.find(event.buffer.data());
      if (found == held_.end()) return;
      cost_ -= cost_of(found->second.bytes);
      held_.erase(found);
      if (held_.empty()) budget_ = 0;
    }
  }

  [[nodiscard]] bool empty() const { return held_.empty(); }

  void program_runs() {
    budget_ += bytes_per_return;
    watching_ = budget_ >= cost_;
    if (!watching_) return;
    budget_ -= cost_;
    for (auto& [first, held] : held_) held.digest = digest_of(held.bytes);
  }

  /// A buffer that has changed since `program_runs`; empty if none has.
  [[nodiscard]] std::span<const std::byte> changed() const {
    if (!watching_) return {};
    for (const auto& [first, held] : held_) {
      if (held.digest != digest_of(held.bytes)) return held.bytes;
    }
    return {};
  }

 private:
  static constexpr std::size_t checks_per_request = 4;
  static constexpr std::size_t bytes_per_return = 512;

  struct Held {
    std::span<const std::byte> bytes;
    std::uint64_t digest = 0;
  };

  /// In bytes hashed, with a fixed overhead for each buffer.
  static std::size_t cost_of(std::span<const std::byte> buffer) { return buffer.size() + 64; }

  std::map<const std::byte*, Held> held_;
  std::size_t cost_ = 0;  ///< Of hashing all buffers once.
  std::size_t budget_ = 0;
  bool watching_ = false;
};

}  // namespace tilecast::emulator::check
