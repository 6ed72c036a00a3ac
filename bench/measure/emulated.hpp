// Measures a point on an emulated chip, with all its cores as fibers of this process.
#pragma once

#include <string>
#include <vector>

#include "bench/measure/platform.hpp"
#include "bench/results/results.hpp"

namespace tilecast::collectives {
class Registry;
}

namespace tilecast::bench {

/// Throws std::invalid_argument if the point's chip is wrong, or cannot run it.
Platform emulated_platform(const Point& point);

/// Call it in a `Worker`. The time is the mean of the repetitions.
Row measure_emulated(const Point& point);
/// The same in a job with this registry, and these parts of `lib::Settings::algorithms`.
Row measure_with(const Point& point, const collectives::Registry& registry,
                 const std::vector<std::string>& algorithms = {});

}  // namespace tilecast::bench
