// An allreduce that keeps every link of a mesh busy in both directions: partial results travel
// inwards while finished ones travel outwards. About 3 (columns + rows) + (S + 1) n / (2 S chunk)
// steps.
//
// A chunk is reduced up a tree and broadcast down it. A tree has a spine, which is one row or
// column, and branches at right angles to it. Half of the trees have their branches along the rows,
// and half along the columns. A spine shares its links with the other half's branches, so chunks
// rotate among S spines near the middle, and a link carries (S + 1) / S times half the vector.
//
// In every step a wave starts at both ends of each row and column. It accumulates a partial result
// as far as one core, its hub, and beyond the hub it carries a finished result. So no two chunks
// ever need the same link. Of every S + 1 waves, S serve branches and have their hubs on the
// spines; the last serves a spine and has its hub in the middle.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "collectives/patterns/blocks.hpp"
#include "collectives/patterns/rank_geometry.hpp"
#include "collectives/schedule/algorithm.hpp"

namespace tilecast::collectives::rotating_trees {

/// One direction along a core's row (dimension 0) or column (1). Places on it count from the
/// middle, in the direction of travel.
struct DirectedAxis {
  int dimension = 0;
  int sign = 1;  ///< 1 for east or south, and -1 for west or north.
  int first = 0;
  int last = 0;
  int here = 0;
  int aside = 0;  ///< How far this row or column lies from the middle.
};

/// What a wave carries over one link.
struct LinkPayload {
  ByteRange chunk;
  int hub = 0;
  bool partial = false;
  bool past_branches = false;  ///< On a spine whose cores have already reduced their branches.
};

class WaveTiming {
 public:
  WaveTiming(const Problem& problem, const Parameters& parameters)
      : rectangle_(*problem.group),
        spines_(std::min({parameters.radix(), rectangle_.width, rectangle_.height})),
        slices_(cut(problem, whole(problem), 2 * spines_)),
        chunk_(chunks_of(slices_[0], parameters).length) {}

  [[nodiscard]] std::size_t chunk() const { return chunk_; }

  [[nodiscard]] std::size_t steps() const {
    const auto until_done = [&](int dimension) {
      return result_lag(dimension) * period() + spines_ + hops(2 * radius(dimension) - 1);
    };
    const std::size_t rounds = ceil_div(slices_.length, chunk_);
    return (rounds - 1) * to_size(period()) + to_size(std::max(until_done(0), until_done(1)));
  }

  [[nodiscard]] DirectedAxis axis(int rank, int dimension, int sign) const {
    const std::array offsets = {rectangle_.x(rank) - radius(0), rectangle_.y(rank) - radius(1)};
    const int before = radius(dimension);
    const int after = length(dimension) - 1 - before;
    return {.dimension = dimension,
            .sign = sign,
            .first = sign > 0 ? -before : -after,
            .last = sign > 0 ? after : before,
            .here = sign * offsets[to_size(dimension)],
            .aside = offsets[to_size(1 - dimension)]};
  }

  /// What leaves `place` in step `index`. Its chunk may be empty.
  [[nodiscard]] LinkPayload payload(const DirectedAxis& axis, int place, std::size_t index) const {
    const std::size_t elapsed = to_size(hops(radius(axis.dimension) + place));
    if (place < axis.first || place >= axis.last || index < elapsed) return {};
    const std::size_t round = (index - elapsed) / to_size(period());
    const int wave = static_cast<int>((index - elapsed) % to_size(period()));

    const bool on_spine = wave == spines_;
    const int branches = on_spine ? 1 - axis.dimension : axis.dimension;
    const int spine = on_spine ? axis.aside + spines_ / 2 : wave;
    const int hub = on_spine ? 0 : axis.sign * (spine - spines_ / 2);
    const bool partial = place < hub;
    const auto lag = to_size(on_spine ? spine_lag(branches) : (partial ? 0 : result_lag(branches)));
    if (spine < 0 || spine >= spines_ || round < lag) return {};
    const Pieces chunks{slices_[to_size(branches * spines_ + spine)], chunk_};
    return {chunks[round - lag], hub, partial, on_spine && length(branches) > 1};
  }

 private:
  static int hops(int count) { return count * static_cast<int>(steps_per_buffered_hop); }

  [[nodiscard]] int period() const { return spines_ + 1; }
  [[nodiscard]] int length(int dimension) const {
    return dimension == 0 ? rectangle_.width : rectangle_.height;
  }
  [[nodiscard]] int radius(int dimension) const { return length(dimension) / 2; }

  /// The rounds from a chunk's start on the branches until all of them have reached the spine.
  [[nodiscard]] int spine_lag(int branches) const {
    return ceil_div(std::max(hops(radius(branches) + spines_ / 2) - 1, 0), period());
  }
  /// The rounds from a chunk's start until the start of the waves that pick up its result.
  [[nodiscard]] int result_lag(int branches) const {
    const int known = spines_ + hops(2 * radius(1 - branches));
    const int needed = hops(radius(branches) - spines_ / 2);
    return spine_lag(branches) + ceil_div(std::max(known - needed, 0), period());
  }

  Rectangle rectangle_;
  int spines_;
  Pieces slices_;  ///< One for each tree.
  std::size_t chunk_;
};

inline Shape shape(const Problem& problem, const Parameters& parameters) {
  const WaveTiming timing(problem, parameters);
  return {.steps = timing.steps(), .longest = timing.chunk(), .out_lanes = 4, .in_lanes = 4};
}

/// True if this core has not yet combined its input into the arriving chunk. A hub receives from
/// both sides: first from the nearer end, and in the very middle first from the west or the north.
inline bool is_untouched(const DirectedAxis& axis, const LinkPayload& arriving) {
  if (arriving.past_branches) return false;
  if (axis.here != arriving.hub || axis.here == axis.last) return true;
  return axis.here < 0 || (axis.here == 0 && axis.sign > 0);
}

/// A result that leaves the very middle goes in both directions at once, so both sends share a
/// lane.
inline Lanes lanes_of(const DirectedAxis& axis, int place, const LinkPayload& payload) {
  const int forward = 2 * axis.dimension;
  const int own = forward + (axis.sign > 0 ? 0 : 1);
  return {.out = place == 0 && payload.hub == 0 ? forward : own, .in = own};
}

inline void step(const Problem& problem, const Parameters& parameters, int rank, std::size_t index,
                 Step& step) {
  const WaveTiming timing(problem, parameters);
  for (int lane = 0; lane < 4; ++lane) {
    const DirectedAxis axis = timing.axis(rank, lane / 2, lane % 2 == 0 ? 1 : -1);
    const int ahead = axis.sign * (axis.dimension == 0 ? 1 : Rectangle(*problem.group).width);

    const LinkPayload leaving = timing.payload(axis, axis.here, index);
    const bool own = axis.here == axis.first && leaving.partial && !leaving.past_branches;
    step.send({rank + ahead, lanes_of(axis, axis.here, leaving)},
              own ? leaving.chunk.input() : leaving.chunk.output());

    const LinkPayload arriving = timing.payload(axis, axis.here - 1, index);
    const Endpoint from{rank - ahead, lanes_of(axis, axis.here - 1, arriving)};
    const ByteRange chunk = arriving.chunk;
    if (arriving.partial) {
      step.append(from, is_untouched(axis, arriving) ? chunk.input() : chunk.output(),
                  chunk.output());
    } else {
      step.receive(from, chunk.output());
    }
  }
}

/// More spines spread the load, but lengthen the longest path.
inline void add_candidates(const Problem& problem, const BufferBudget& /*budget*/,
                           Candidates& candidates) {
  const Rectangle rectangle(*problem.group);
  candidates.add_radices({3, 5, 7, 11}, std::min(rectangle.width, rectangle.height));
}

inline constexpr auto declared = std::to_array({Parameter{"spines", 1, 64}});

inline constexpr Algorithm algorithm{.name = "rotating-trees",
                                     .serves = ops(Op::allreduce),
                                     .shape = shape,
                                     .step = step,
                                     .add_candidates = add_candidates,
                                     .parameters = declared,
                                     .pipelined = true,
                                     .streams_by_dma = true};

}  // namespace tilecast::collectives::rotating_trees
