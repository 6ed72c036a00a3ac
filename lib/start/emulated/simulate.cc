// Runs a job in this process: it starts the runtime and the program on each core's fiber.
#include "lib/start/emulated/simulate.hpp"

#include "base/mapping/reservation.hpp"
#include "base/memory/memo.hpp"
#include "collectives/planner/planner.hpp"
#include "collectives/plugins/user_algorithms.hpp"
#include "lib/start/emulated/core.hpp"
#include "lib/start/launch/launch_info.hpp"
#include "tilecast/simulate.hpp"

namespace tilecast {
namespace {

int call_with_world(lib::Backend& backend, detail::Program program) {
  Team world(backend.world());
  backend.clock().charge_program();
  const int status = program.call(program.function, world);
  backend.clock().charge_program();
  return status;
}

/// Takes a runtime's calls once its core's function has returned.
class Ended final : public lib::Lifecycle {
 public:
  void enter(const mpb::Call& /*call*/) override { end_job({}); }
  void leave() override {}
  void note(const mpb::Event& /*event*/) override { end_job({}); }
  void finish() override {}
  void end_job(std::string_view /*message*/) override {
    hosted::end_job(
        "a buffer, flag, grid, request, stream or team is used or destroyed after its core's "
        "function has returned, which a core on a fiber cannot do");
  }
};

struct Runtimes {
  explicit Runtimes(std::size_t cores)
      : arena_bytes(hosted::arena_bytes(cores)),
        // Staggered, or all would use the same few sets of the host's TLB.
        stride(arena_bytes + std::size_t{5} * 4096),
        arenas(cores * stride, "the cores' arenas"),
        attachments(cores) {}

  [[nodiscard]] std::span<std::byte> arena(std::size_t core) const {
    // So that they use different sets of its cache too. On a large chip a page counts for more.
    const std::size_t skew = attachments.size() <= 4096 ? core % 16 * 256 : 0;
    return arenas.bytes().subspan(core * stride + skew, arena_bytes);
  }

  std::size_t arena_bytes;
  std::size_t stride;
  base::Reservation arenas;
  std::vector<std::unique_ptr<hosted::Attachment>> attachments;
};

/// A program may leak a handle. If it destroys one instead, that must find its runtime.
void keep_for_handles(std::unique_ptr<Runtimes> runtimes) {
  static Ended ended;
  for (const auto& attachment : runtimes->attachments) attachment->backend().replace(ended);
  [[maybe_unused]] static Runtimes* volatile kept = nullptr;
  kept = runtimes.release();
}

}  // namespace

emulator::Statistics emulated::simulate(const emulator::Job& job, const CoreProgram& program,
                                        const lib::Settings& settings, emulator::StatusView view) {
  const std::size_t cores = job.floorplan.tiles().size();
  // Kept off the cores' stacks, which a failure abandons.
  auto runtimes = std::make_unique<Runtimes>(cores);
  auto& attachments = runtimes->attachments;
  bool handles_remain = false;
  const auto planner = std::make_unique<collectives::Planner>();
  lib::Settings its_settings = settings;
  its_settings.world_planner = planner.get();
  const base::Reservation tables(4 * base::Memo::usual_bytes, "the tables of schedules");
  base::Memo memo(tables.bytes(), cores * base::Memo::usual_tables);
  its_settings.memo = &memo;
  const auto step = std::make_unique<collectives::Step>();
  its_settings.shared_step = step.get();
  rma::Group world;
  its_settings.world_group = &world;
  its_settings.synchronous_sends |= job.conditions.check;
  its_settings.checked = job.conditions.check;

  const auto run_core = [&](emulator::Port& port) {
    const auto core = static_cast<std::size_t>(port.core());
    if (world.chip == nullptr) world = rma::make_group(port.chip(), port.chip().cores);
    attachments[core] = attach(port, runtimes->arena(core), its_settings);
    lib::Backend& backend = attachments[core]->backend();
    if (const int status = program(backend, port); status != 0) port.exit(status);
    if (view.core_switch == nullptr) backend.finish();  // A process just exits.
    handles_remain |= backend.teams().in_use(backend.world());
  };
  emulator::Statistics statistics =
      emulator::run_on_fibers(job, run_core, emulator::make_observers(job), view);
  if (handles_remain) keep_for_handles(std::move(runtimes));
  return statistics;
}

emulated::CoreProgram emulated::core_program(detail::Program program) {
  std::fenv_t environment{};
  std::fegetenv(&environment);
  return [program, environment](lib::Backend& backend, emulator::Port& /*port*/) {
    std::fesetenv(&environment);
    return call_with_world(backend, program);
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
  const auto users = std::make_unique<collectives::plugins::UserAlgorithms>();
  users->add_linked();
  try {
    const emulator::Statistics statistics = emulated::simulate(
        job, on_each_core, {.algorithms = algorithms, .registry = &users->registry()});
    return {Duration(statistics.time), statistics.cycles};
  } catch (const emulator::Failure& failure) {
    throw SimulationError(failure.what(), failure.status());
  }
}

}  // namespace tilecast
