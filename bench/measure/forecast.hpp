// What is known of a benchmark point before it runs: its algorithms, which one runs, and its bound.
#pragma once

#include <string>
#include <vector>

#include "bench/loops/cell.hpp"
#include "bench/results/results.hpp"

namespace tilecast {
class Team;
}

namespace tilecast::collectives {
class Registry;
}

namespace tilecast::bench {

Cell cell_of(const Point& point);

/// All that `--algo all` stands for, `auto` first.
std::vector<std::string> algorithm_names(TimedOp op, const collectives::Registry& registry);

/// Why the operation has no such spec; empty if it has.
std::string spec_error(TimedOp op, const std::string& spec, const collectives::Registry& registry);

struct Forecast {
  std::string refusal = {};  ///< Why the point cannot run in this team; empty if it can.
  std::string chosen = {};   ///< The spec that will run, with all its parameters.
  double bound_us = 0;       ///< It means something only on an emulated chip.
};

/// The same on every core of the team. It needs no communication.
Forecast forecast(const Team& team, const Point& point);

}  // namespace tilecast::bench
