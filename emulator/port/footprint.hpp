// How much memory a core's buffers take, as far as the library knows them: its arrays in remote
// memory, and the buffers of its current call and of its pending requests.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace tilecast::emulator {

class Footprint {
 public:
  /// Shorter buffers are not worth the host's time.
  static constexpr std::size_t least_bytes = 1024;

  void add(std::span<const std::byte> buffer) {
    if (uses_[range_of(buffer)]++ == 0) sum_ += buffer.size();
  }
  void remove(std::span<const std::byte> buffer) {
    const auto found = uses_.find(range_of(buffer));
    if (found == uses_.end() || --found->second != 0) return;
    uses_.erase(found);
    sum_ -= buffer.size();
  }
  void add_to_call(std::span<const std::byte> buffer) {
    add(buffer);
    of_call_.push_back(buffer);
  }
  void end_call() {
    for (; !of_call_.empty(); of_call_.pop_back()) remove(of_call_.back());
  }

  [[nodiscard]] bool exceeds(std::uint64_t capacity) const {
    return sum_ > capacity && bytes() > capacity;
  }
  /// Bytes that buffers share count once.
  [[nodiscard]] std::uint64_t bytes() const {
    std::uint64_t total = 0;
    std::uintptr_t covered = 0;
    for (const auto& [range, uses] : uses_) {
      total += std::max(range.second, covered) - std::max(range.first, covered);
      covered = std::max(covered, range.second);
    }
    return total;
  }

 private:
  using Range = std::pair<std::uintptr_t, std::uintptr_t>;

  static Range range_of(std::span<const std::byte> buffer) {
    const auto first = reinterpret_cast<std::uintptr_t>(buffer.data());
    return {first, first + buffer.size()};
  }

  std::map<Range, std::size_t> uses_;
  std::uint64_t sum_ = 0;
  std::vector<std::span<const std::byte>> of_call_;
};

}  // namespace tilecast::emulator
