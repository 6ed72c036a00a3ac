#include "lib/runtime/cartesian_grid.hpp"

#include <algorithm>
#include <limits>
#include <new>
#include <optional>
#include <utility>

#include "base/hash/scramble.hpp"
#include "lib/runtime/request_calls.hpp"

namespace tilecast::lib {
namespace {

/// `factor` times `base` to the power of `exponent`, or any number above `limit` if that is.
long long times_power(long long factor, int base, std::ptrdiff_t exponent, int limit) {
  for (; exponent > 0 && base > 1 && factor <= limit; --exponent) factor *= base;
  return factor;
}

/// Finds factors of `product` that fall from `most` to no less than `least`, each as small as can
/// be, and returns the first and the last. With `fills`, they replace the zeros.
std::optional<std::pair<int, int>> factorise(std::span<int> extents, int product, int least,
                                             int most, bool fills) {
  const auto zero = std::find(extents.begin(), extents.end(), 0);
  const auto later = std::count(zero + 1, extents.end(), 0);
  const bool is_last = later == 0;
  if (times_power(most, most, later, product) < product) return std::nullopt;
  for (int factor = is_last ? std::max(product, least) : least;
       factor <= most && times_power(factor, least, later, product) <= product; ++factor) {
    if (product % factor != 0) continue;
    const auto rest =
        is_last ? std::pair(factor, factor)
                : factorise({zero + 1, extents.end()}, product / factor, least, factor, fills);
    if (!rest) continue;
    if (fills) *zero = factor;
    return std::pair(factor, rest->second);
  }
  return std::nullopt;
}

template <class T>
std::span<T> make_array(Backend& backend, std::size_t count) {
  auto* const first = static_cast<T*>(reserve_private(backend, count * sizeof(T)));
  for (std::size_t index = 0; index < count; ++index) new (first + index) T;
  return {first, count};
}

/// Every other pass through a box runs backwards.
int winding(int position, int length, int pass) {
  return pass % 2 == 0 ? position : length - 1 - position;
}

}  // namespace

bool CartesianGrid::choose_extents(int size, std::span<int> extents) {
  for (const int extent : extents) {
    if (extent < 0 || (extent > 0 && size % extent != 0)) return false;
    if (extent > 0) size /= extent;
  }
  if (std::find(extents.begin(), extents.end(), 0) == extents.end()) return size == 1;
  // A longer first extent may allow a last one that is longer by more.
  int best = 1;
  int least_spread = size;
  for (int least = 1; least < size;) {
    const auto found = factorise(extents, size, least, size, /*fills=*/false);
    if (!found) break;
    if (found->first - found->second <= least_spread) {
      least_spread = found->first - found->second;
      best = least;
    }
    least = std::min(found->second, size - 1) + 1;
  }
  return factorise(extents, size, best, size, /*fills=*/true).has_value();
}

CartesianGrid& CartesianGrid::make(TeamState& team, std::span<const int> extents,
                                   std::span<const bool> periodic) {
  Backend& backend = *team.backend;
  const std::span axes = make_array<Axis>(backend, extents.size());
  const std::span sides = make_array<Side>(backend, 2 * extents.size());
  for (std::size_t index = 0; index < axes.size(); ++index) {
    axes[index] = {extents[index], periodic[index]};
  }
  auto& grid =
      *new (reserve_private(backend, sizeof(CartesianGrid))) CartesianGrid(team, axes, sides);
  grid.lay_out(axes.size(), {}, /*record=*/true);
  for (std::size_t side = 0; side < sides.size(); ++side) {
    sides[side].rank = grid.neighbour(side / 2, side % 2 == 0 ? -1 : 1);
  }
  return grid;
}

void CartesianGrid::destroy(CartesianGrid& grid, Backend& backend) {
  backend.arena().release(grid.axes_.data());
  backend.arena().release(grid.sides_.data());
  grid.~CartesianGrid();
  backend.arena().release(&grid);
}

/// Tries every box for each of the first `dimensions`, and returns the least sum of the hops
/// between their neighbours. The edges that wrap round are not counted.
long long CartesianGrid::lay_out(std::size_t dimensions, const Box& stride, bool record) {
  if (dimensions == 0) return 0;
  const rma::RankGrid& mesh = team_.group.grid;
  const Box left = {mesh.per_tile / stride.cores, mesh.columns / stride.columns,
                    mesh.rows / stride.rows};
  const auto around = [&](const Box& box) {
    return Box{stride.cores * box.cores, stride.columns * box.columns, stride.rows * box.rows};
  };
  Axis best = axes_[dimensions - 1];
  const long long lines = team_.group.size / best.extent;
  long long least = std::numeric_limits<long long>::max();
  for (int cores = left.cores; cores > 0; --cores) {
    if (left.cores % cores != 0 || best.extent % cores != 0) continue;
    const int tiles = best.extent / cores;
    for (int columns = std::min(left.columns, tiles); columns > 0; --columns) {
      const int rows = tiles / columns;
      if (tiles % columns != 0 || left.columns % columns != 0 || left.rows % rows != 0) continue;
      const int across = (columns - 1) * stride.columns;
      const int down = (rows - 1) * stride.rows;
      const int along_rows = across * rows + down;
      const int along_columns = down * columns + across;
      const Box box = {cores, columns, rows};
      const long long hops =
          lines * std::min(along_rows, along_columns) + lay_out(dimensions - 1, around(box), false);
      if (hops >= least) continue;
      least = hops;
      best = {best.extent, best.periodic, box, stride, along_columns < along_rows};
    }
  }
  if (record) {
    axes_[dimensions - 1] = best;
    lay_out(dimensions - 1, around(best.box), true);
  }
  return least;
}

int CartesianGrid::rank_part(const Axis& axis, long long coordinate) const {
  if (axis.periodic) coordinate = (coordinate % axis.extent + axis.extent) % axis.extent;
  if (coordinate < 0 || coordinate >= axis.extent) return no_rank;
  const int core = static_cast<int>(coordinate) % axis.box.cores;
  const int tile = static_cast<int>(coordinate) / axis.box.cores;
  const int length = axis.along_columns ? axis.box.rows : axis.box.columns;
  int y = tile / length;
  int x = winding(tile % length, length, y);
  if (axis.along_columns) std::swap(x, y);
  const rma::RankGrid& mesh = team_.group.grid;
  return (y * axis.stride.rows * mesh.columns + x * axis.stride.columns) * mesh.per_tile +
         core * axis.stride.cores;
}

int CartesianGrid::rank_at(std::span<const int> coordinates) const {
  int rank = 0;
  for (std::size_t index = 0; index < axes_.size(); ++index) {
    const int part = rank_part(axes_[index], coordinates[index]);
    if (part == no_rank) return no_rank;
    rank += part;
  }
  return rank;
}

int CartesianGrid::coordinate_of(int rank, std::size_t dimension) const {
  const Axis& axis = axes_[dimension];
  const rma::RankGrid& mesh = team_.group.grid;
  const int core = rank % mesh.per_tile / axis.stride.cores % axis.box.cores;
  int x = rank / mesh.per_tile % mesh.columns / axis.stride.columns % axis.box.columns;
  int y = rank / mesh.per_tile / mesh.columns / axis.stride.rows % axis.box.rows;
  if (axis.along_columns) std::swap(x, y);
  const int length = axis.along_columns ? axis.box.rows : axis.box.columns;
  return (y * length + winding(x, length, y)) * axis.box.cores + core;
}

int CartesianGrid::neighbour(std::size_t dimension, long long distance) const {
  const int own = coordinate_of(team_.rank, dimension);
  const int part = rank_part(axes_[dimension], own + distance);
  return part == no_rank ? no_rank : team_.rank - rank_part(axes_[dimension], own) + part;
}

void CartesianGrid::exchange(std::span<const Halo> halos, mpb::Call call) {
  Backend& backend = *team_.backend;
  // A context of its own keeps the program's receives away. The tag is the direction of travel,
  // because one core may be the neighbour on both sides.
  call.team = base::scramble(~team_.id);
  for (const mpb::CallKind kind : {mpb::CallKind::receive, mpb::CallKind::send}) {
    for (std::size_t index = 0; index < sides_.size(); ++index) {
      Side& side = sides_[index];
      if (side.rank == no_rank) continue;
      const auto [sent, received] = halos[index];
      const bool sends = kind == mpb::CallKind::send;
      call.kind = kind;
      call.peer = team_.group.core(side.rank);
      call.tag = static_cast<int>(sends ? index : index ^ 1U);
      call.bytes = sends ? sent.size() : received.size();
      const Observed observed(backend, call);
      backend.resume_call();
      const Envelope envelope{call.team, call.peer, call.tag};
      if (sends) {
        side.send =
            make_request(backend.messages().begin_send(team_, envelope, sent), call, sent, {});
      } else {
        side.receive = make_request(backend.messages().begin_receive(team_, envelope, received),
                                    call, {}, received);
      }
    }
  }
  for (const Side& side : sides_) {
    if (side.rank == no_rank) continue;
    for (Pending* const pending : {side.receive, side.send}) {
      const mpb::Call begun = pending->call;
      const Observed observed(backend, waiting_for(begun, call.name, call.where));
      backend.resume_call();
      finish_request(*pending);
    }
  }
}

}  // namespace tilecast::lib
