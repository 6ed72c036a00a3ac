// A schedule is two pure functions, which give its shape and any one of its steps, with their
// parameters and context. The executor, the planner, the verifier and `tilecast plan` all read it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "collectives/schedule/parameters.hpp"
#include "collectives/schedule/problem.hpp"
#include "collectives/schedule/step.hpp"

namespace tilecast::collectives {

/// The same on every core.
struct Shape {
  std::size_t steps = 0;
  /// No block of any step is longer. Zero means that the schedule has only signals; any other
  /// schedule has none.
  std::size_t longest = 0;
  int out_lanes = 1;  ///< Above every `Lanes::out`. Neither count may depend on the chunk.
  int in_lanes = 1;
  std::size_t scratch_bytes = 0;
  Order order = Order::any;
  /// No send depends on a receive of the `slack` steps before its own, so it may run further ahead.
  std::size_t slack = 0;
  /// The root's only peer is `everyone`, and the others' is the root. They send it no data, and
  /// one signal at most, which it awaits before it sends anything.
  bool multicasts = false;
  /// The ticks by which a put may run ahead of its sender's receives. It needs no slot, but the
  /// further it leads, the less it tells its receiver of the sender's credit.
  std::uint8_t put_lead = 8;
  /// A transient block is combined from another core's, and is read by one send, two steps later.
  /// That send is no put, and until then nothing writes the operand.
  bool buffers_transients = false;
};

/// The most chunks that share one multicast's reservation of its path.
inline constexpr std::size_t most_linked_chunks = 16;

/// How a schedule's transfers travel in a blocking call. Other calls always use `slots`.
enum class Protocol : std::uint8_t {
  slots,       ///< The executor's own: pipelined, pushed or pulled as the chip prefers.
  rendezvous,  ///< RCCE's blocking send and receive, with one transfer each way in a step.
  oc_bcast,    ///< OC-Bcast's notification trees and done flags, for a pipelined tree.
};

using ShapeFunction = Shape (*)(const Problem& problem, const Parameters& parameters);
using StepFunction = void (*)(const Problem& problem, const Parameters& parameters, int rank,
                              std::size_t index, Step& step);

/// An algorithm with all its parameters chosen.
struct Schedule {
  ShapeFunction shape_function = nullptr;
  StepFunction step_function = nullptr;
  Parameters parameters = {};  ///< With the context.
  Protocol protocol = Protocol::slots;

  [[nodiscard]] Shape shape(const Problem& problem) const {
    return shape_function(problem, parameters);
  }

  /// Replaces what `step` holds with step `index` of `rank`.
  void step(const Problem& problem, int rank, std::size_t index, Step& step) const {
    step.begin(index);
    step_function(problem, parameters, rank, index, step);
  }

  /// The lines of `BufferBudget::whole_bytes` that a published protocol needs for flags. The rest
  /// holds one chunk for `rendezvous`, and two for `oc_bcast`, whose first parameter is its k.
  [[nodiscard]] std::uint32_t flag_lines() const {
    return protocol == Protocol::oc_bcast ? static_cast<std::uint32_t>(parameters.radix()) + 1 : 2;
  }
};

/// The MPB and scratch space that a team's collectives have. It is the same on all its cores.
struct BufferBudget {
  bool pushes = false;  ///< Data passes through the receiver's MPB, not the sender's.
  /// Lines that hold a flag and up to `inline_bytes`. A schedule needs one for each lane.
  std::uint32_t cells = 1;
  std::uint32_t inline_bytes = 0;
  /// For longer chunks. A schedule needs one slot for each lane, and two to overlap its copies.
  std::uint32_t slot_bytes = 0;
  /// What the published protocols have instead of cells and slots, their flags included.
  std::uint32_t whole_bytes = 0;
  std::size_t scratch_bytes = 0;
  bool zero_copy = false;  ///< The members can tell each other where their buffers lie.
  /// A signal is a flag in its receiver's cell, if there is one for each lane. Otherwise the
  /// receiver reads the sender's credit line.
  bool posts_signals = false;
  bool multicasts = false;  ///< There are lines for the counters that multicasts need.

  [[nodiscard]] int lanes(const Shape& shape) const {
    if (shape.longest == 0 && !posts(shape)) return 1;
    return pushes ? shape.in_lanes : shape.out_lanes;
  }
  /// For a schedule of signals.
  [[nodiscard]] bool posts(const Shape& shape) const {
    return posts_signals && static_cast<std::uint32_t>(shape.in_lanes) <= cells;
  }
  friend bool operator==(const BufferBudget&, const BufferBudget&) = default;
};

/// What the executor runs.
struct Plan {
  Schedule schedule;
  /// A vector whose schedule needs too much scratch space is done in segments of this length, one
  /// after another. Zero if it is done whole.
  std::size_t segment_bytes = 0;
};

}  // namespace tilecast::collectives
