// Runs a job in this process: it starts the runtime and the program on each core's fiber.
#include "lib/start/emulated/simulate.hpp"

#include "base/mapping/reservation.hpp"
#include "collectives/planner/planner.hpp"
#include "lib/start/emulated/core.hpp"
#include "lib/start/launch/launch_info.hpp"
#include "tilecast/simulate.hpp"

namespace tilecast {
namespace {

int call_with_world(lib::Backend& backend, detail::Program program) {
  Team world(backend.world());
  return program.call(program.function, world);
}

/// A handle's destructor needs its core, and a fiber ends with its function.
void require_no_handles(lib::Backend& backend) {
  if (!backend.teams().in_use(backend.world())) return;
  backend.finish();  // An exception may have postponed releases.
  if (!backend.teams().in_use(backend.world())) return;
  backend.fail(
      "its function returns while a buffer, flag, request, stream or team still exists, "
      "which a core on a fiber cannot destroy later");
}

}  // namespace

emulator::Statistics emulated::simulate(const emulator::Job& job, const CoreProgram& program,
                                        const lib::Settings& settings, emulator::StatusView view) {
  const std::size_t cores = job.floorplan.tiles().size();
  const base::Reservation arenas(cores * hosted::arena_bytes, "the cores' arenas");
  // Kept off the cores' stacks, which a failure abandons.
  std::vector<std::unique_ptr<hosted::Attachment>> attachments(cores);
  const auto planner = std::make_unique<collectives::Planner>();
  lib::Settings its_settings = settings;
  its_settings.world_planner = planner.get();
  its_settings.synchronous_sends |= job.conditions.check;
  its_settings.checked = job.conditions.check;

  const auto run_core = [&](emulator::Port& port) {
    const auto core = static_cast<std::size_t>(port.core());
    attachments[core] =
        attach(port, arenas.bytes().subspan(core * hosted::arena_bytes, hosted::arena_bytes),
               its_settings);
    lib::Backend& backend = attachments[core]->backend();
    if (const int status = program(backend, port); status != 0) port.exit(status);
    backend.finish();
  };
  return emulator::run_on_fibers(job, run_core, emulator::make_observers(job), view);
}

emulated::CoreProgram emulated::core_program(detail::Program program) {
  std::fenv_t environment{};
  std::fegetenv(&environment);
  return [program, environment](lib::Backend& backend, emulator::Port& /*port*/) {
    std::fesetenv(&environment);
    const int status = call_with_world(backend, program);
    if (status == 0) require_no_handles(backend);
    return status;
  };
}

Timing detail::simulate(const std::string& chip, int cores, Program program,
                        const SimulateOptions& options) {
  const emulated::CoreProgram on_each_core = emulated::core_program(program);
  const emulated::DefaultFloatingPoint for_the_kernel;
  const emulator::Job job = {emulator::Floorplan(emulator::load_chip(chip, options.set), cores),
                             {.seed = options.seed.value_or(0),
                              .perturb = options.seed.has_value(),
                              .offload = options.offload,
                              .check = options.check}};
  const std::string algorithms = hosted::join_algorithms(options.algorithms);
  try {
    const emulator::Statistics statistics = emulated::simulate(job, on_each_core, {algorithms});
    return {Duration(statistics.time), statistics.cycles};
  } catch (const emulator::Failure& failure) {
    throw SimulationError(failure.what(), failure.status());
  }
}

}  // namespace tilecast
