// The start and the end of a rank, and what it can ask about its surroundings.
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <string>

#include "base/version/version.hpp"
#include "emulator/check/report.hpp"
#include "lib/entry/system_clocks.hpp"
#include "lib/mpi/datatypes/reduction.hpp"
#include "lib/mpi/messages/request.hpp"
#include "lib/mpi/objects/define.hpp"
#include "lib/mpi/objects/info.hpp"
#include "lib/start/launch/launch_info.hpp"
#include "lib/start/launch/start.hpp"

namespace tilecast::mpi {
namespace {

using Stage = Process::Stage;

constinit int thread_level = MPI_THREAD_SINGLE;
constinit pthread_t main_thread = {};

/// Programs that were compiled for other headers may ask for a level between the standard's.
int level_for(int required) {
  for (const int level : {MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED}) {
    if (required <= level) return level;
  }
  return MPI_THREAD_MULTIPLE;
}

// It waits for no other rank.
void init(int level) {
  if (process.stage != Stage::before_init) fail(MPI_ERR_OTHER, "MPI_Init has been called before");
  process.backend = &hosted::attach();
  entry::run_system_clocks(*process.backend);
  thread_level = level;
  main_thread = pthread_self();
  process.checked = process.backend->settings().checked;
  process.plain = !process.checked && level != MPI_THREAD_MULTIPLE;
  prepare_predefined_datatypes(level == MPI_THREAD_MULTIPLE);
  make_predefined_operations();
  make_predefined_communicators();
  info_of(MPI_INFO_ENV).hints = {{"maxprocs", std::to_string(process.world->size)}};
  process.stage = Stage::running;
  entry::threads.multiple = level == MPI_THREAD_MULTIPLE;
  process.backend->clock().charge_program();
}

// After the barrier every receive is complete, so no rank needs what another has left under way.
void finalize(Site site) {
  delete_attributes(*process.self);
  delete_attributes(*process.world);
  if (process.checked) {
    const Call call(site);
    call.mark_as(CallPart::extra);
    require_no_requests(call);
  }
  Call(site, process.world->team, mpb::CallKind::collective).barrier(process.world->team);
  process.stage = Stage::finalized;
}

[[noreturn]] void abort_job(Site site, int code) {
  lib::Backend& backend = hosted::attach();
  static_cast<void>(backend.clock().now());  // On the emulator, what is earlier happens first.
  const emulator::check::CallSite place{backend.world().rank, site.name,
                                        hosted::caller_at(site.return_address)};
  // A status has 8 bits, and only the code 0 may look like success.
  const int status = code % 256 == 0 && code != 0 ? 1 : code & 0xff;
  hosted::end_job(place.who() + " in " + place.call() + ": the program aborts with the code " +
                      std::to_string(code),
                  status);
}

}  // namespace

DEFINE_ANY_TIME(Init, (int* argc, char*** argv), {
  static_cast<void>(argc), static_cast<void>(argv);
  init(MPI_THREAD_SINGLE);
})

DEFINE_ANY_TIME(Init_thread, (int* argc, char*** argv, int required, int* provided), {
  static_cast<void>(argc), static_cast<void>(argv);
  init(level_for(required));
  if (provided != nullptr) *provided = thread_level;
})

DEFINE(Finalize, (), finalize(site))

DEFINE_ANY_TIME(Abort, (MPI_Comm comm, int code), abort_job(site, code))

DEFINE_ANY_TIME(Initialized, (int* flag), AT(flag) = process.stage != Stage::before_init ? 1 : 0)

DEFINE_ANY_TIME(Finalized, (int* flag), AT(flag) = process.stage == Stage::finalized ? 1 : 0)

DEFINE(Query_thread, (int* level), AT(level) = thread_level)

DEFINE(Is_thread_main, (int* flag),
       AT(flag) = pthread_equal(main_thread, pthread_self()) != 0 ? 1 : 0)

DEFINE_ANY_TIME(Get_version, (int* major, int* minor), {
  AT(major) = MPI_VERSION;
  AT(minor) = MPI_SUBVERSION;
})

DEFINE_ANY_TIME(Abi_get_version, (int* major, int* minor), {
  AT(major) = MPI_ABI_VERSION;
  AT(minor) = MPI_ABI_SUBVERSION;
})

DEFINE_ANY_TIME(
    Get_library_version, (char* text, int* length),
    AT(length) = copy_text(base::Text("tilecast ", base::version, ", a subset of MPI").view(), text,
                           MPI_MAX_LIBRARY_VERSION_STRING))

DEFINE_ANY_TIME(Get_processor_name, (char* name, int* length), {
  std::array<char, MPI_MAX_PROCESSOR_NAME> host{};
  if (gethostname(host.data(), host.size() - 1) != 0) fail(MPI_ERR_OTHER, "the host has no name");
  AT(length) = copy_text(host.data(), name, host.size());
})

// Programs wait in loops on it, so it advances what is under way.
extern "C" double PMPI_Wtime() {
  const entry::Exclusive exclusive;
  lib::Backend& backend = process.backend != nullptr ? *process.backend : hosted::attach();
  if (process.stage == Stage::running &&
      (backend.world().dependants > 0 || process.collectives_under_way > 0)) {
    const Call call(Site{"MPI_Wtime", __builtin_return_address(0)});
    backend.progress().poll();
  }
  return static_cast<double>(backend.clock().now()) * 1e-12;
}
DEFINE_ALIAS(double, Wtime, ())

extern "C" double PMPI_Wtick() { return 1e-9; }
DEFINE_ALIAS(double, Wtick, ())

// It is for profilers.
extern "C" int PMPI_Pcontrol(const int /*level*/, ...) { return MPI_SUCCESS; }
DEFINE_ALIAS(int, Pcontrol, (const int level, ...))

}  // namespace tilecast::mpi
