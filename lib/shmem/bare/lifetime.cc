// Starting and ending OpenSHMEM on bare metal.
#include "lib/shmem/calls/lifetime.hpp"

#include "lib/shmem/bare/start.hpp"
#include "lib/shmem/calls/collectives.hpp"
#include "lib/shmem/calls/heap.hpp"

namespace tilecast::shmem {
namespace {

constinit Start start;

}  // namespace

lib::Backend& attach() {
  if (start.backend == nullptr) start = start_port();
  return *start.backend;
}

void explain(Site /*site*/, std::string_view /*text*/) {}

void Temporary::allocate(std::size_t bytes) {
  process.backend->require_full("collectives that need a temporary copy");
  memory_ = lib::reserve_private(*process.backend, bytes);
}
void Temporary::release() {
  if (!configuration::small) process.backend->arena().release(memory_);
}

/// A core has one thread, whatever the program asks for.
void init(Site site, int /*thread_level*/) {
  if (process.starts++ > 0) return;
  process.backend = &attach();
  process.thread_level = SHMEM_THREAD_SERIALIZED;
  process.statics = {start.variables.data(), start.variables.size(), start.variables_offset};
  process.constants = start.constants;
  make_world_team();
  release_all_blocks(site);
  barrier(site, world(site));
}

void finalize(Site site) {
  if (process.starts == 0) return;
  barrier(site, world(site));
  --process.starts;
}

void global_exit(int status) {
  static_cast<void>(attach());
  start.end_job(status);
  __builtin_trap();
}

}  // namespace tilecast::shmem
