// A team's ranks as a Cartesian grid, laid onto the mesh.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include "tilecast/team.hpp"

namespace tilecast {
namespace lib {
class CartesianGrid;
}
namespace detail {
class GridHandle;
}

template <std::size_t dimensions>
struct GridOptions {
  /// They multiply to the team's size. Zeros are chosen as equal as can be, the longest first.
  std::array<int, dimensions> extents = {};
  std::array<bool, dimensions> periodic = {};
};

/// The two ends of a shift, as `sendrecv` takes them. Either may be `null_rank`.
struct Shift {
  int from = null_rank;
  int to = null_rank;
};

/// What a core sends to one neighbour, and where that neighbour's data goes.
class Halo {
 public:
  Halo() = default;
  template <class Sent, class D>
  Halo(const Sent& to_send, D&& to_receive)
      : sent_(detail::input_of<detail::Element<D>>(to_send)),
        received_(detail::output_of(std::forward<D>(to_receive))),
        type_(detail::type_of<detail::Element<D>>()) {}

 private:
  friend detail::GridHandle;

  detail::Input sent_;
  detail::Output received_;
  detail::Type type_;
};

namespace detail {

/// A `Grid` without its number of dimensions.
class GridHandle {
 public:
  /// Fills in the zeros of `extents`.
  GridHandle(TeamState& team, std::span<int> extents, std::span<const bool> periodic, Site site);
  GridHandle(GridHandle&& other) noexcept
      : team_(other.team_), grid_(std::exchange(other.grid_, nullptr)) {}
  GridHandle& operator=(GridHandle&& other) noexcept {
    GridHandle taken(std::move(other));
    std::swap(team_, taken.team_);
    std::swap(grid_, taken.grid_);
    return *this;
  }
  ~GridHandle();

  [[nodiscard]] int own_rank(Site site) const;
  [[nodiscard]] int rank_at(std::span<const int> coordinates, Site site) const;
  void find_coordinates(int rank, std::span<int> coordinates, Site site) const;
  [[nodiscard]] Shift shift(int dimension, std::size_t dimensions, int distance, Site site) const;
  void exchange(std::span<const Halo> halos, Site site);
  /// `halos` is working space.
  void exchange(const Halo& blocks, std::span<Halo> halos, Site site);

 private:
  TeamState& team_for(const char* call, Site site) const;

  TeamRef team_;
  lib::CartesianGrid* grid_;
};

}  // namespace detail

/// Making one needs no message, and ranks stay those of the team, which must outlive it.
template <std::size_t dimensions>
class Grid {
  static_assert(dimensions > 0, "A grid needs at least one dimension.");
  using Site = detail::Site;

 public:
  using Coordinates = std::array<int, dimensions>;

  explicit Grid(const Team& team, const GridOptions<dimensions>& options = {}, Site site = {})
      : extents_(options.extents), handle_(state_of(team), extents_, options.periodic, site) {}

  [[nodiscard]] const Coordinates& extents() const { return extents_; }
  [[nodiscard]] Coordinates coordinates(Site site = {}) const {
    return coordinates(handle_.own_rank(site), site);
  }
  [[nodiscard]] Coordinates coordinates(int rank, Site site = {}) const {
    Coordinates result;
    handle_.find_coordinates(rank, result, site);
    return result;
  }
  /// Coordinates wrap round in a periodic dimension. Beyond another's edge lies `null_rank`.
  [[nodiscard]] int rank_at(const Coordinates& coordinates, Site site = {}) const {
    return handle_.rank_at(coordinates, site);
  }
  [[nodiscard]] Shift shift(int dimension, int distance = 1, Site site = {}) const {
    return handle_.shift(dimension, dimensions, distance, site);
  }

  /// Swaps data with all neighbours at once: below and above in dimension 0, then in dimension 1,
  /// and so on. Where there is no neighbour, nothing is sent or received.
  template <std::size_t count>
  void exchange(const Halo (&halos)[count], Site site = {}) {
    static_assert(count == 2 * dimensions, "An exchange needs two halos for each dimension.");
    handle_.exchange(halos, site);
  }
  /// The same, where each side holds a block of one length for each neighbour.
  template <detail::Range In, detail::Range Out>
  void exchange(const In& in, Out&& out, Site site = {}) {
    std::array<Halo, 2 * dimensions> halos;
    handle_.exchange(Halo(in, std::forward<Out>(out)), halos, site);
  }

 private:
  Coordinates extents_;
  detail::GridHandle handle_;
};

}  // namespace tilecast
