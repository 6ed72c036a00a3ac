// A team's ranks as a grid of any number of dimensions, laid onto the mesh so that neighbours in
// the grid are few hops apart. Every member computes the same grid, without a message.
#pragma once

#include <cstddef>
#include <span>

#include "lib/runtime/backend.hpp"

namespace tilecast::lib {

class CartesianGrid {
 public:
  /// Stands for what lies beyond an edge that does not wrap.
  static constexpr int no_rank = from_nobody.core;

  /// What a core sends to a neighbour, and where that neighbour's data goes.
  struct Halo {
    std::span<const std::byte> sent;
    std::span<std::byte> received;
  };

  /// Replaces the zeros, so that the extents multiply to `size` and those that it chooses are as
  /// equal as can be, the longest first. False if no choice does.
  [[nodiscard]] static bool choose_extents(int size, std::span<int> extents);

  /// The extents multiply to the team's size. `destroy` needs no team any more.
  static CartesianGrid& make(TeamState& team, std::span<const int> extents,
                             std::span<const bool> periodic);
  static void destroy(CartesianGrid& grid, Backend& backend);

  /// Coordinates wrap round in a periodic dimension. Beyond another's edge the result is `no_rank`.
  [[nodiscard]] int rank_at(std::span<const int> coordinates) const;
  [[nodiscard]] int coordinate_of(int rank, std::size_t dimension) const;
  /// The rank that lies `distance` steps from this core along a dimension, or `no_rank`.
  [[nodiscard]] int neighbour(std::size_t dimension, long long distance) const;

  /// Each dimension has two sides: below, and then above.
  [[nodiscard]] bool has_neighbour(std::size_t side) const { return sides_[side].rank != no_rank; }
  /// There is a halo for each side. `call` gives the name and the place, and this enters it.
  void exchange(std::span<const Halo> halos, mpb::Call call);

 private:
  /// The cores of each tile, the columns of tiles, and their rows.
  struct Box {
    int cores = 1;
    int columns = 1;
    int rows = 1;
  };

  /// A dimension fills a box, which it winds through along the rows or along the columns. The boxes
  /// of the later dimensions nest inside those of the earlier ones.
  struct Axis {
    int extent = 1;
    bool periodic = false;
    Box box = {};
    Box stride = {};  ///< The later dimensions' boxes together.
    bool along_columns = false;
  };

  struct Side {
    int rank = no_rank;
    Pending* receive = nullptr;
    Pending* send = nullptr;
  };

  CartesianGrid(TeamState& team, std::span<Axis> axes, std::span<Side> sides)
      : team_(team), hold_(*team.backend), axes_(axes), sides_(sides) {}

  long long lay_out(std::size_t dimensions, const Box& stride, bool record);
  /// What a coordinate adds to a rank, or `no_rank`.
  [[nodiscard]] int rank_part(const Axis& axis, long long coordinate) const;

  TeamState& team_;
  RuntimeHold hold_;
  std::span<Axis> axes_;
  std::span<Side> sides_;
};

}  // namespace tilecast::lib
