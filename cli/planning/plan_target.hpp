// What a command plans for: the chip, the world team and the buffer budget that a job would have.
// No job is started.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/memory/memo.hpp"
#include "collectives/schedule/schedule.hpp"
#include "emulator/chip/floorplan.hpp"
#include "mpb/shm/shared_state.hpp"

namespace tilecast::cli {

class PlanTarget {
 public:
  /// An empty `chip` is this machine, and 0 `cores` are all. Throws `std::invalid_argument`.
  PlanTarget(const std::string& chip, const std::vector<std::string>& settings, int cores,
             bool offload);
  PlanTarget(const emulator::Floorplan& floorplan, bool offload);
  PlanTarget(const PlanTarget&) = delete;
  PlanTarget& operator=(const PlanTarget&) = delete;
  ~PlanTarget() = default;

  [[nodiscard]] bool emulated() const { return floorplan_.has_value(); }
  [[nodiscard]] const collectives::Group& world() const { return world_; }
  [[nodiscard]] const collectives::BufferBudget& budget() const { return budget_; }
  /// A call from rank 0. Reductions sum doubles.
  [[nodiscard]] collectives::Problem problem(collectives::Op op, std::uint64_t bytes) const;

 private:
  void emulate(const emulator::Floorplan& floorplan, bool offload);
  void make_world();

  // One of these owns what `chip_` points to.
  std::optional<emulator::Floorplan> floorplan_;
  std::optional<mpb::shm::SharedState> shared_state_;
  mpb::Chip chip_;
  std::unique_ptr<base::OwningMemo> tables_ = std::make_unique<base::OwningMemo>();
  collectives::Group world_;
  collectives::BufferBudget budget_;
};

}  // namespace tilecast::cli
