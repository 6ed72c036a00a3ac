// Symmetric allocation of the memory that all cores share.
#include "lib/rcce/shared_memory.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/memory/first_fit.hpp"
#include "lib/rcce/memory.hpp"
#include "lib/rcce/session.hpp"

namespace tilecast::rcce {
namespace {

base::FirstFit shared_pool(sizeof(SharedHeader), sizeof(SharedHeader) + RCCE_SHM_SIZE_MAX);
std::byte* shared_base = nullptr;

// Programs count on the first allocation being aligned to a page.
static_assert(sizeof(SharedHeader) % 4096 == 0);
static_assert(sizeof(SharedHeader) <= 64 << 10, "the SCC port clears no more than this");

}  // namespace

SharedHeader& shared_header() {
  if (shared_base == nullptr) shared_base = backend().access().shared_memory(sizeof(SharedHeader));
  if (shared_base == nullptr)
    backend().fail("cannot get ", sizeof(SharedHeader), " bytes of shared memory");
  return *reinterpret_cast<SharedHeader*>(shared_base);
}

}  // namespace tilecast::rcce

using namespace tilecast;
using namespace tilecast::rcce;

t_vcharp RCCE_shmalloc(size_t size) {
  if (size == 0 || size > RCCE_SHM_SIZE_MAX) return nullptr;
  const std::optional<std::size_t> offset = insert_block(shared_pool.lowest_fit(PAD32byte(size)));
  if (!offset) return nullptr;
  std::byte* const base = backend().access().shared_memory(*offset + size);
  if (base == nullptr) {
    backend().arena().remove(shared_pool, *offset);
    return nullptr;
  }
  shared_base = base;
  return reinterpret_cast<t_vcharp>(base + *offset);
}

void RCCE_shfree(t_vcharp memory) {
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(memory) - reinterpret_cast<std::uintptr_t>(shared_base);
  if (memory != nullptr && backend().arena().remove(shared_pool, offset) == 0)
    return_error(Topic::comm, RCCE_ERROR_TARGET);
}
