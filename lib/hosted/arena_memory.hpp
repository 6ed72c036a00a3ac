// A core's private arena on a host: address space that costs memory only where it is used.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <span>
#include <stdexcept>

namespace tilecast::hosted {

class ArenaMemory {
 public:
  ArenaMemory()
      : start_(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    if (start_ == MAP_FAILED) {
      throw std::runtime_error("cannot map 256 MiB of address space for a core (see ulimit -v)");
    }
  }
  ArenaMemory(const ArenaMemory&) = delete;
  ArenaMemory& operator=(const ArenaMemory&) = delete;
  ~ArenaMemory() { munmap(start_, size); }

  [[nodiscard]] std::span<std::byte> bytes() const {
    return {static_cast<std::byte*>(start_), size};
  }

 private:
  static constexpr std::size_t size = std::size_t{256} << 20;

  void* start_;
};

}  // namespace tilecast::hosted
