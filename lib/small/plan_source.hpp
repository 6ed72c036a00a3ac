// What the file that `tilecast export-plans` writes needs.
#pragma once

#include <string_view>

#include "base/version/version.hpp"
#include "collectives/registry/builtin_algorithms.hpp"
#include "lib/small/plans.hpp"

namespace tilecast::lib {

/// It is looked up at compile time, so the image holds neither the registry nor any other schedule.
consteval collectives::Schedule schedule_of(collectives::Op op, std::string_view name,
                                            const collectives::Parameters& parameters) {
  const collectives::Algorithm& algorithm = *collectives::builtin_algorithms().find(op, name);
  return {algorithm.shape, algorithm.step, algorithm.with_context(parameters)};
}

}  // namespace tilecast::lib
