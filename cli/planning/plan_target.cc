#include "cli/planning/plan_target.hpp"

#include <unistd.h>

#include "base/memory/arena.hpp"
#include "cli/command/command.hpp"
#include "collectives/executor/budget.hpp"
#include "emulator/job/job.hpp"
#include "launcher/native/native_machine.hpp"
#include "lib/runtime/message_transport.hpp"
#include "rma/channel/layout.hpp"
#include "rma/messages/layout.hpp"

#include <cstdint>

namespace tilecast::cli {

PlanTarget::PlanTarget(const std::string& chip, const std::vector<std::string>& settings, int cores,
                       bool offload) {
  if (chip.empty()) {
    if (offload) throw UsageError("--progress engine needs --chip: a host has no engine");
    const auto machine = launcher::make_native_machine({.cores = cores, .settings = settings});
    chip_ =
        shared_state_
            .emplace(mpb::shm::SharedState::adopt(
                dup(machine->segment()), base::SparseMemory::adopt(dup(machine->remote_memory()))))
            .chip();
  } else {
    emulate(emulator::Floorplan(emulator::load_chip(chip, settings), cores), offload);
  }
  make_world();
}

PlanTarget::PlanTarget(const emulator::Floorplan& floorplan, bool offload) {
  emulate(floorplan, offload);
  make_world();
}

void PlanTarget::emulate(const emulator::Floorplan& floorplan, bool offload) {
  chip_ = floorplan_.emplace(floorplan).chip();
  emulator::check_job({*floorplan_, {.offload = offload}});
  chip_.capabilities.offload = offload;
}

void PlanTarget::make_world() {
  world_ = rma::make_group(chip_, chip_.cores);
  world_.memo = &tables_->memo;

  // An offload engine counts its finished tasks in a line of its own.
  const std::uint32_t reserved = rma::messages::MessageLayout(chip_).bytes() +
                                 (chip_.capabilities.offload ? chip_.line_bytes : 0);
  const std::uint32_t least = reserved + rma::least_lines * chip_.line_bytes;
  if (chip_.mpb_bytes < least) {
    throw UsageError("an MPB of " + std::to_string(chip_.mpb_bytes) +
                     " bytes is too small: the library needs " + std::to_string(least));
  }
  const rma::Extent region{reserved, chip_.mpb_bytes - reserved};
  const std::size_t scratch_bytes = base::Arena::usual_bytes / lib::world_scratch_share;
  budget_ = collectives::budget_of(rma::lay_out(region, chip_), chip_, scratch_bytes);
}

collectives::Problem PlanTarget::problem(collectives::Op op, std::uint64_t bytes) const {
  collectives::Problem problem{.op = op, .group = &world_};
  if (op != collectives::Op::barrier) problem.bytes = bytes;
  if (collectives::combines(op)) {
    problem.element_bytes = sizeof(double);
    problem.arithmetic = mpb::Arithmetic::floating;
  }
  return problem;
}

}  // namespace tilecast::cli
