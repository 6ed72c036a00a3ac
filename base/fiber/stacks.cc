#include "base/fiber/stacks.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>

#include "base/host/memory.hpp"
#include "base/host/process_wide.hpp"

namespace tilecast::base {
namespace {

constexpr std::size_t mib = std::size_t{1} << 20;

/// Linux allows a process 65,530 mappings, and a guarded stack takes two. So the stacks that are
/// made while this many exist get no guard, and merge into one mapping.
constexpr std::size_t max_guarded = 24'576;

TILECAST_PROCESS_WIDE std::atomic<std::size_t> existing = 0;

/// The soft limit in whole MiB, within the bounds.
std::size_t limit_of(int resource, std::size_t least, std::size_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return static_cast<std::size_t>(std::clamp<rlim_t>(limit.rlim_cur, least, most)) / mib * mib;
}

std::byte* map(std::size_t bytes, int protection) {
  void* const start =
      mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  // A huge page for each stack would fill the host's memory.
  madvise(start, bytes, MADV_NOHUGEPAGE);
  return static_cast<std::byte*>(start);
}

[[noreturn]] void refuse(std::size_t count, std::size_t stack_bytes, const std::string& cause) {
  throw std::runtime_error("cannot map " + std::to_string(count) + " stacks of " +
                           std::to_string(stack_bytes / mib) +
                           " MiB, a size that follows ulimit -s: " + cause);
}

}  // namespace

Stacks::Stacks(std::size_t count, std::size_t guard_bytes)
    : count_(count), stack_bytes_(limit_of(RLIMIT_STACK, 8 * mib, 1024 * mib)) {
  const bool guarded = existing < max_guarded;
  // Guards leave most of `ulimit -v` to the program.
  const std::size_t share = limit_of(RLIMIT_AS, 0, SIZE_MAX) / 64 / count;
  guard_bytes_ = guarded ? std::max(std::min(guard_bytes, share) / mib * mib, mib) : 0;
  const int protection = guarded ? PROT_NONE : PROT_READ | PROT_WRITE;
  // Valgrind, and processors with short addresses, have less address space than any limit says.
  while ((memory_ = map(count * stride(), protection)) == nullptr) {
    if (guard_bytes_ <= mib) {
      const std::string cause = std::strerror(errno);
      refuse(count, stack_bytes_,
             cause + mapping_advice(count * stride(),
                                    guarded ? Protection::none : Protection::writable));
    }
    guard_bytes_ = std::max(guard_bytes_ / 16 / mib * mib, mib);
  }
  for (std::size_t index = 0; guarded && index < count; ++index) {
    if (mprotect((*this)[index].data(), stack_bytes_, PROT_READ | PROT_WRITE) == 0) continue;
    const std::string cause = std::strerror(errno);
    munmap(memory_, count * stride());
    const std::string advice = mapping_advice(count * stack_bytes_, Protection::writable);
    refuse(count, stack_bytes_, cause + (advice.empty() ? " (see vm.max_map_count)" : advice));
  }
  existing += count;
}

Stacks::~Stacks() {
  existing -= count_;
  munmap(memory_, count_ * stride());
}

// The extra page spreads the stacks over the sets of the host's TLB.
std::size_t Stacks::stride() const {
  return guard_bytes_ + stack_bytes_ + static_cast<std::size_t>(getpagesize());
}

std::span<std::byte> Stacks::operator[](std::size_t index) const {
  // Stagger the tops, or they would all map to the same few sets of the host's cache.
  return {memory_ + index * stride() + guard_bytes_, stack_bytes_ - index % 16 * 256};
}

}  // namespace tilecast::base
