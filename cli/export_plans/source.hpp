// Writes plans as the C++ file that defines `lib::compiled_plans`.
#pragma once

#include <span>
#include <string>

#include "cli/export_plans/small_planner.hpp"

namespace tilecast::cli {

std::string print_source(const lib::CompiledPlans& target, std::span<const ExportedPlan> plans);

}  // namespace tilecast::cli
