// Checks the arguments of a grid's calls. lib/runtime/cartesian_grid.hpp carries them out.
#include "tilecast/grid.hpp"

#include <new>

#include "collectives/schedule/task.hpp"
#include "lib/cxx/calls/arguments.hpp"
#include "lib/runtime/cartesian_grid.hpp"

namespace tilecast::detail {
namespace {

using lib::CartesianGrid;

static_assert(CartesianGrid::no_rank == null_rank);

/// Queries do not enter the library unless they fail.
template <class... Parts>
[[noreturn]] void fail_in(const TeamState& team, const char* call, Site site,
                          const Parts&... parts) {
  const lib::Observed observed(*team.backend,
                               lib::call_of(team, mpb::CallKind::access, call, site));
  team.backend->fail(parts...);
}

}  // namespace

GridHandle::GridHandle(TeamState& team, std::span<int> extents, std::span<const bool> periodic,
                       Site site)
    : team_(team) {
  if (!CartesianGrid::choose_extents(team.group.size, extents)) {
    base::Text shape(extents.front());
    for (const int extent : extents.subspan(1)) shape = base::Text(shape.view(), " by ", extent);
    fail_in(team, "Grid", site, "a team of ", team.group.size, " cannot form a grid of ",
            shape.view());
  }
  grid_ = &CartesianGrid::make(team, extents, periodic);
}

GridHandle::~GridHandle() {
  if (grid_ != nullptr) CartesianGrid::destroy(*grid_, *team_.backend);
}

TeamState& GridHandle::team_for(const char* call, Site site) const {
  if (grid_ == nullptr) fail_moved(*team_.backend, "Grid", call, site);
  if (team_.state->id != team_.id) fail_outlived(*team_.backend, "Grid", call, site);
  return *team_.state;
}

int GridHandle::own_rank(Site site) const { return team_for("coordinates", site).rank; }

int GridHandle::rank_at(std::span<const int> coordinates, Site site) const {
  team_for("rank_at", site);
  return grid_->rank_at(coordinates);
}

void GridHandle::find_coordinates(int rank, std::span<int> coordinates, Site site) const {
  const TeamState& team = team_for("coordinates", site);
  if (lib::core_or_none(team, rank) < 0) {
    fail_in(team, "coordinates", site, "rank ", rank, " is outside the team's ranks, 0 to ",
            team.group.size - 1);
  }
  for (std::size_t index = 0; index < coordinates.size(); ++index) {
    coordinates[index] = grid_->coordinate_of(rank, index);
  }
}

Shift GridHandle::shift(int dimension, std::size_t dimensions, int distance, Site site) const {
  const TeamState& team = team_for("shift", site);
  const auto index = static_cast<std::size_t>(dimension);
  if (index >= dimensions) {
    fail_in(team, "shift", site, "dimension ", dimension, " is outside the grid's, 0 to ",
            dimensions - 1);
  }
  return {grid_->neighbour(index, -static_cast<long long>(distance)),
          grid_->neighbour(index, distance)};
}

void GridHandle::exchange(std::span<const Halo> halos, Site site) {
  const TeamState& team = team_for("exchange", site);
  lib::Backend& backend = *team.backend;
  const mpb::Call call = lib::call_of(team, mpb::CallKind::access, "exchange", site);
  const std::span checked(static_cast<CartesianGrid::Halo*>(lib::reserve_private(
                              backend, halos.size() * sizeof(CartesianGrid::Halo))),
                          halos.size());
  {
    const lib::Observed observed(backend, call);
    for (std::size_t index = 0; index < halos.size(); ++index) {
      const Halo& halo = halos[index];
      auto& bytes = *new (&checked[index]) CartesianGrid::Halo;
      if (grid_->has_neighbour(index)) {
        bytes = {lib::bytes_of(team, halo.sent_, halo.type_.bytes),
                 lib::bytes_of(team, halo.received_, halo.type_.bytes)};
      }
    }
    for (std::size_t index = 0; index < halos.size(); ++index) {
      const auto overlaps = [target = checked[index].received](std::span<const std::byte> other) {
        return collectives::overlap(target.data(), target.size(), other.data(), other.size());
      };
      for (std::size_t other = 0; other < halos.size(); ++other) {
        if (overlaps(checked[other].sent) ||
            (other != index && overlaps(checked[other].received))) {
          backend.fail("what halo ", index, " receives overlaps the data of halo ", other);
        }
      }
    }
  }
  grid_->exchange(checked, call);
  backend.arena().release(checked.data());
}

void GridHandle::exchange(const Halo& blocks, std::span<Halo> halos, Site site) {
  const std::size_t count = blocks.sent_.count / halos.size();
  if (count * halos.size() != blocks.sent_.count || blocks.received_.count != blocks.sent_.count) {
    fail_in(team_for("exchange", site), "exchange", site, "the input has ", blocks.sent_.count,
            " elements and the output ", blocks.received_.count, ", but both need ", halos.size(),
            " blocks of one length");
  }
  for (std::size_t index = 0; index < halos.size(); ++index) {
    const std::size_t offset = index * count * blocks.type_.bytes;
    halos[index].sent_ = {static_cast<const std::byte*>(blocks.sent_.first) + offset, count};
    halos[index].received_ = {static_cast<std::byte*>(blocks.received_.first) + offset, count};
    halos[index].type_ = blocks.type_;
  }
  exchange(halos, site);
}

}  // namespace tilecast::detail
