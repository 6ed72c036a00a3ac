#include "lib/rcce/locks.hpp"

#include <bitset>
#include <cstddef>

#include "lib/rcce/core_ids.hpp"
#include "lib/rcce/session.hpp"

namespace tilecast::rcce {
namespace {

std::bitset<max_cores> program_locks;

auto held_by_program(int ue) { return program_locks[static_cast<std::size_t>(ue)]; }

}  // namespace

ScopedLock::ScopedLock(int ue) : ue_(ue) {
  if (!held_by_program(ue_)) backend().access().lock(ue_);
}

ScopedLock::~ScopedLock() {
  if (!held_by_program(ue_)) backend().access().unlock(ue_);
}

}  // namespace tilecast::rcce

using namespace tilecast;
using namespace tilecast::rcce;

int RCCE_acquire_lock(int ue) {
  if (!is_core(ue)) return return_error(Topic::synch, RCCE_ERROR_ID);
  const auto observed = observe(mpb::CallKind::access, "RCCE_acquire_lock", ue);
  backend().access().lock(ue);
  held_by_program(ue) = true;
  return RCCE_SUCCESS;
}

int RCCE_release_lock(int ue) {
  if (!is_core(ue)) return return_error(Topic::synch, RCCE_ERROR_ID);
  const auto observed = observe(mpb::CallKind::access, "RCCE_release_lock", ue);
  backend().access().unlock(ue);
  held_by_program(ue) = false;
  return RCCE_SUCCESS;
}
