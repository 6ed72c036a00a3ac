// iRCCE's atomic counters. The SCC's cores have no atomic instruction that spans them, so a counter
// is a word of shared memory, guarded by the last core's lock.
#include <cstddef>
#include <functional>
#include <type_traits>

#include "lib/rcce/locks.hpp"
#include "lib/rcce/session.hpp"
#include "lib/rcce/shared_memory.hpp"

namespace tilecast::rcce {
namespace {

std::size_t allocated = 0;

bool is_counter(const iRCCE_AIR* counter) {
  const iRCCE_AIR* const first = shared_header().counters.data();
  return !std::less()(counter, first) && std::less()(counter, first + allocated);
}

/// Replaces the counter's value by `change` of it.
template <class Change>
[[gnu::always_inline]] inline int update(const char* name, iRCCE_AIR* counter, int* before,
                                         Change change) {
  if (!is_counter(counter)) return return_error(Topic::synch, RCCE_ERROR_TARGET);
  const auto observed = observe(mpb::CallKind::access, name, cores() - 1);
  {
    const ScopedLock lock(cores() - 1);
    const int value = counter->value;
    counter->value = change(value);
    set_result(before, value);
  }
  if (std::is_same_v<Change, std::identity>)
    backend().progress().relax();  // Programs poll counters.
  return iRCCE_SUCCESS;
}

}  // namespace
}  // namespace tilecast::rcce

using namespace tilecast::rcce;

int iRCCE_atomic_alloc(iRCCE_AIR** counter) {
  if (counter == nullptr) return return_error(Topic::synch, RCCE_ERROR_VAL_UNDEFINED);
  auto& counters = shared_header().counters;
  *counter = allocated < counters.size() ? &counters[allocated++] : nullptr;
  return *counter != nullptr ? iRCCE_SUCCESS : iRCCE_ERROR;
}

int iRCCE_atomic_inc(iRCCE_AIR* counter, int* before) {
  return update("iRCCE_atomic_inc", counter, before,
                [](int value) { return static_cast<int>(static_cast<unsigned>(value) + 1); });
}

int iRCCE_atomic_read(iRCCE_AIR* counter, int* value) {
  return update("iRCCE_atomic_read", counter, value, std::identity());
}

int iRCCE_atomic_write(iRCCE_AIR* counter, int value) {
  return update("iRCCE_atomic_write", counter, nullptr, [value](int /*old*/) { return value; });
}
