#include "cli/plan/plan_target.hpp"

#include <unistd.h>

#include "base/memory/arena.hpp"
#include "cli/command/command.hpp"
#include "collectives/executor/budget.hpp"
#include "launcher/native/native_machine.hpp"
#include "lib/runtime/message_transport.hpp"
#include "rma/channel/layout.hpp"
#include "rma/messages/layout.hpp"

#include <cstdint>

namespace tilecast::cli {

PlanTarget::PlanTarget(const std::string& chip, const std::vector<std::string>& settings,
                       int cores) {
  if (chip.empty()) {
    const auto machine = launcher::make_native_machine({.cores = cores, .settings = settings});
    chip_ =
        shared_state_
            .emplace(mpb::shm::SharedState::adopt(
                dup(machine->segment()), base::SparseMemory::adopt(dup(machine->remote_memory()))))
            .chip();
  } else {
    chip_ = floorplan_.emplace(emulator::load_chip(chip, settings), cores).chip();
  }
  world_ = rma::make_group(chip_, chip_.cores);
  world_.memo = &tables_->memo;

  const std::uint32_t for_messages = rma::messages::MessageLayout(chip_).bytes();
  const std::uint32_t least = for_messages + rma::least_lines * chip_.line_bytes;
  if (chip_.mpb_bytes < least) {
    throw UsageError("an MPB of " + std::to_string(chip_.mpb_bytes) +
                     " bytes is too small: the library needs " + std::to_string(least));
  }
  const rma::Extent region{for_messages, chip_.mpb_bytes - for_messages};
  const std::size_t scratch_bytes = base::Arena::usual_bytes / lib::world_scratch_share;
  budget_ = collectives::budget_of(rma::lay_out(region, chip_), chip_, scratch_bytes);
}

}  // namespace tilecast::cli
