#include "lib/start/attachment/attachment.hpp"

#include <algorithm>
#include <bit>

#include "base/host/memory.hpp"
#include "base/memory/arena.hpp"

namespace tilecast::hosted {

std::size_t arena_bytes(std::size_t cores) {
  constexpr std::size_t least = base::Arena::usual_bytes;
  // Beyond this, an error that names the cause is better than the kernel's out-of-memory killer.
  constexpr std::size_t most = std::size_t{4} << 30U;
  // Valgrind leaves a process not much more.
  constexpr std::size_t for_all = std::size_t{32} << 30U;
  // Beyond 16,384 cores the usual size would take most of a process's address space.
  constexpr std::size_t for_very_many = std::size_t{4} << 40U;
  if (for_very_many / cores < least) return std::bit_floor(for_very_many / cores);
  if (base::limits_address_space()) return least;
  return std::clamp(std::bit_floor(for_all / cores), least, most);
}

}  // namespace tilecast::hosted
