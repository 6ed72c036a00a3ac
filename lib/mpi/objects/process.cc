#include "lib/mpi/objects/process.hpp"

namespace tilecast::mpi {

constinit Process process;

void fail_not_running() {
  fail(MPI_ERR_OTHER, process.stage == Process::Stage::before_init
                          ? "MPI_Init has not been called"
                          : "MPI_Finalize has been called");
}

void Call::wait_until(bool (*done)(void*), void* context) {
  if (!entry::threads.multiple) return process.backend->progress().wait_until(done, context);
  while (!done(context)) pause();
}

void Call::barrier(lib::TeamState& team) {
  perform(team, {.problem = {.op = collectives::Op::barrier, .group = &team.group},
                 .algorithm = lib::planners_choice});
}

void Call::allgather(lib::TeamState& team, void* all, std::size_t each) {
  auto* const bytes = static_cast<std::byte*>(all);
  perform(team, {.problem = {.op = collectives::Op::allgather, .group = &team.group, .bytes = each},
                 .input = bytes + static_cast<std::size_t>(team.rank) * each,
                 .output = bytes,
                 .algorithm = lib::planners_choice});
}

}  // namespace tilecast::mpi
