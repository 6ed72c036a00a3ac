// Joining and leaving the job, the clock, and fences.
#include "lib/rcce/session.hpp"

#include <atomic>
#include <cstdint>

#include "iRCCE.h"
#include "lib/start/launch/start.hpp"

int RCCE_NP = 0;
int RCCE_IAM = 0;

namespace tilecast::rcce {
namespace {

lib::Backend* joined = nullptr;

[[gnu::cold]] void join() {
  joined = &hosted::attach();
  RCCE_NP = cores();
  RCCE_IAM = self();
  init_core_ids();
  init_world();
  init_power_domain();
  joined->clock().charge_program();
}

/// Programs call these while they poll memory, so other cores must get their turn.
[[gnu::always_inline]] inline void fence(const char* name) {
  const auto observed = observe(mpb::CallKind::access, name);
  std::atomic_thread_fence(std::memory_order_seq_cst);
  backend().progress().relax();
  backend().access().move({});
}

}  // namespace

lib::Backend& backend() {
  if (joined == nullptr) join();
  return *joined;
}

}  // namespace tilecast::rcce

using namespace tilecast;
using namespace tilecast::rcce;

int RCCE_init(int* /*argc*/, char*** /*argv*/) {
  backend();
  return RCCE_SUCCESS;
}

int RCCE_gory_init(int* /*argc*/, char*** /*argv*/) {
  init_mpb_pool();
  return RCCE_SUCCESS;
}

// The core stays in the job until it exits: programs ask for their rank and the time afterwards.
int RCCE_finalize() {
  flush_sends();
  backend().clock().charge_program();
  return RCCE_SUCCESS;
}

int iRCCE_init() { return RCCE_init(nullptr, nullptr); }

int RCCE_ue() { return self(); }
int RCCE_num_ues() { return cores(); }

double RCCE_wtime() {
  // An assumed cost. With none, a loop that waits for virtual time to pass would never end.
  constexpr std::uint64_t cycles_to_read_clock = 20;
  backend().clock().compute(cycles_to_read_clock);
  return static_cast<double>(backend().clock().now()) * 1e-12;
}

void RCCE_fence() { fence("RCCE_fence"); }
void RCCE_shflush() { fence("RCCE_shflush"); }
void RC_cache_invalidate() { fence("RC_cache_invalidate"); }

int RCCE_DCMflush() {
  fence("RCCE_DCMflush");
  return RCCE_SUCCESS;
}
