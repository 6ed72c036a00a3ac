// Chooses plans that stay within the limits of a small configuration.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "collectives/planner/search.hpp"
#include "lib/small/plans.hpp"

namespace tilecast::cli {

/// What a core must have room for.
struct Needs {
  std::size_t step_width = 1;
  std::size_t scratch_bytes = 0;
};

struct ExportedPlan {
  lib::CompiledPlan compiled;
  std::string algorithm;
  std::string spec;
  Needs needs;
};

class SmallPlanner {
 public:
  /// The last `program_bytes` of the MPB are the program's. Throws `UsageError`.
  SmallPlanner(const mpb::Chip& chip, std::uint64_t program_bytes, Needs limits);
  SmallPlanner(const SmallPlanner&) = delete;
  SmallPlanner& operator=(const SmallPlanner&) = delete;
  ~SmallPlanner() = default;

  /// All but the plans themselves.
  [[nodiscard]] const lib::CompiledPlans& target() const { return target_; }

  /// The fastest plan for `longest` that serves every root, and every size from `least_bytes` on.
  /// If there is none, it throws a `UsageError` that says which limit to raise.
  [[nodiscard]] ExportedPlan plan(collectives::Problem longest, std::size_t least_bytes,
                                  const collectives::Choice& choice) const;

 private:
  mpb::Chip chip_;
  Needs limits_;
  lib::CompiledPlans target_;
  collectives::BufferBudget budget_;
};

}  // namespace tilecast::cli
