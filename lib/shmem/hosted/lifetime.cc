#include "lib/shmem/calls/lifetime.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "lib/entry/system_clocks.hpp"
#include "lib/shmem/calls/collectives.hpp"
#include "lib/shmem/calls/heap.hpp"
#include "lib/shmem/calls/teams.hpp"
#include "lib/shmem/hosted/environment.hpp"
#include "lib/start/launch/launch_info.hpp"
#include "lib/start/launch/start.hpp"
#include "lib/start/statics/statics.hpp"

namespace tilecast::shmem {
namespace {

/// A forked child is no PE.
constinit pid_t pe_process = 0;

/// The launcher ends the PEs with this signal, after `global_exit` too, which must flush their
/// streams.
void flush_and_end(int signal) {
  if (getpid() == pe_process) static_cast<void>(std::fflush(nullptr));
  static_cast<void>(std::raise(signal));
}

void flush_when_ended() {
  struct sigaction action = {};
  if (sigaction(SIGTERM, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_handler = flush_and_end;
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  sigaction(SIGTERM, &action, nullptr);
}

/// A PE that fails must not wait for the others.
void finalize_at_exit(int status, void* /*argument*/) {
  if ((status & 0xff) != 0 || getpid() != pe_process || process.starts == 0) return;
  process.starts = 1;
  finalize({"shmem_finalize", nullptr});
}

/// So early that it runs after all of the program's own handlers and destructors.
[[gnu::constructor]] void register_finalize() { on_exit(finalize_at_exit, nullptr); }

void share_statics(Site site) {
  lib::Backend& backend = *process.backend;
  const int pe = backend.world().rank;
  const Entry entry(site, backend.world(), mpb::CallKind::access);
  entry.mark_as(CallPart::extra);
  static_cast<void>(backend.access().own(mpb::Space::remote));
  try {
    const hosted::Statics statics =
        hosted::share_statics(hosted::attach_remote_memory(), static_cast<std::size_t>(pe));
    process.statics = {statics.variables.data(), statics.variables.size(), statics.offset};
    process.constants = statics.constants;
  } catch (const std::runtime_error& error) {
    backend.fail("the program's global and static variables do not fit in remote memory: ",
                 error.what());
  }
  note({.kind = mpb::Event::Kind::allocated,
        .lines = {pe, process.statics.offset, mpb::Space::remote},
        .bytes = process.statics.bytes});
}

std::size_t heap_bytes() {
  const std::size_t room = process.statics.offset - process.backend->chip().reserved_remote_bytes();
  const char* const text = variable("SYMMETRIC_SIZE");
  if (text == nullptr) return std::min(default_heap_bytes, room);
  const std::optional<std::size_t> bytes = parse_heap_size(text);
  if (!bytes) {
    process.backend->fail("SHMEM_SYMMETRIC_SIZE must be a size such as 512m or 2.5g, not '", text,
                          "'");
  }
  if (*bytes > room) {
    process.backend->fail("SHMEM_SYMMETRIC_SIZE is ", text, ", but each PE has room for only ",
                          room >> 20U, " MiB on this host");
  }
  return *bytes;
}

/// Nothing is released until the library starts again, since programs read their results later.
void release_earlier_state(Site site) {
  destroy_all_teams(site);
  release_all_blocks(site);
}

}  // namespace

void init(Site site, int thread_level) {
  if (process.starts++ > 0) return;
  if (process.backend != nullptr) {
    release_earlier_state(site);
  } else {
    process.backend = &hosted::attach();
    process.checked = process.backend->settings().checked;
    process.debug = variable("DEBUG") != nullptr;
    pe_process = getpid();
    entry::run_system_clocks(*process.backend);
    flush_when_ended();
    share_statics(site);
    process.backend->clock().charge_program();
  }
  process.thread_level = thread_level;
  entry::threads.multiple = thread_level == SHMEM_THREAD_MULTIPLE;

  lib::TeamState& all = world(site);
  // The PEs may start by different names, so the observer does not compare this call.
  const Entry entry(site, all, mpb::CallKind::wait);
  const std::size_t heap = heap_bytes();
  if (all.rank == 0) print_requested_information(heap);
  explain(site,
          base::Text(process.statics.bytes, " bytes of symmetric variables, and a heap of ", heap)
              .view());
  // After this, every PE's variables can be reached.
  lib::require_agreement(all, "sizes of their programs' variables", process.statics.bytes);
  set_heap_limit(lib::extremes(all, heap).most);
  process.any_pe_has_threads = lib::extremes(all, entry::threads.multiple ? 1 : 0).most != 0;
  make_world_team();
  process.direct = process.backend->chip().capabilities.coherent && !entry::threads.multiple &&
                   !process.backend->settings().profiled;
}

void finalize(Site site) {
  if (process.starts == 0 || getpid() != pe_process) return;
  if (process.starts == 1) quiet_all_contexts(site);
  barrier(site, world(site));
  if (--process.starts == 0) process.direct = false;
}

void global_exit(int status) {
  static_cast<void>(hosted::attach());
  process.starts = 0;
  process.direct = false;
  hosted::announce_failure("", status);
  std::exit(status);  // NOLINT(concurrency-mt-unsafe)
}

}  // namespace tilecast::shmem
