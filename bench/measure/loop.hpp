// Chooses the loop that a point runs.
#pragma once

#include "bench/loops/rounds.hpp"
#include "bench/measure/bursts.hpp"
#include "bench/measure/forecast.hpp"
#include "bench/measure/published_pingpong.hpp"
#include "bench/measure/team_library.hpp"

namespace tilecast::bench {

/// Collective. Calls `visit(loop)`. The root goes round the first `roots` ranks.
template <class Visitor>
void with_loop(Team& world, const Point& point, int roots, Visitor visit) {
  const Cell cell = cell_of(point);
  const bool automatic = point.algorithm == "auto";
  if (is_one_sided(cell.op)) {
    Bursts bursts(world, cell, point.burst);
    visit(bursts);
  } else if (cell.op == PairOp::pingpong && !automatic) {
    PublishedPingpong library(world, point.algorithm == "pipelined");
    Rounds rounds(library, cell, roots);
    visit(rounds);
  } else {
    // `auto` is timed as programs get it, with no option to read in each call.
    TeamLibrary library(world, automatic ? std::string_view() : point.algorithm);
    Rounds rounds(library, cell, roots);
    visit(rounds);
  }
}

}  // namespace tilecast::bench
