// The plans that `tilecast export-plans` makes on the workstation, as an image holds them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "collectives/schedule/schedule.hpp"
#include "rma/channel/layout.hpp"

namespace tilecast::lib {

/// Serves the calls of one collective up to a size, from any root.
struct CompiledPlan {
  collectives::Op op = collectives::Op::barrier;
  collectives::Order order = collectives::Order::any;  ///< It keeps this, and any less strict.
  std::uint32_t element_bytes = 1;                     ///< A reduction's elements must divide this.
  std::size_t most_bytes = 0;
  collectives::Schedule schedule;
};

struct CompiledPlans {
  /// The schedules see the chip as its file has it, whatever the port says of its tiles.
  rma::Group world;
  rma::ChannelLayout channel;
  rma::Extent program_lines;
  std::span<const CompiledPlan> plans;  ///< Each collective's by rising size.
};

/// The exported file defines it.
extern const CompiledPlans compiled_plans;

}  // namespace tilecast::lib
