// Grids and distributed graphs. A grid's ranks are in row-major order, as the standard has it. To
// follow the mesh, its communicator gets the cores in another order.
#include <algorithm>
#include <memory>
#include <utility>

#include "lib/mpi/objects/communicator.hpp"
#include "lib/mpi/objects/define.hpp"
#include "lib/mpi/objects/info.hpp"
#include "lib/runtime/cartesian_grid.hpp"

namespace tilecast::mpi {
namespace {

using Numbers = std::vector<int>;

int length_of(const Numbers& numbers) { return static_cast<int>(numbers.size()); }

Numbers list_of(std::span<const int> numbers) { return {numbers.begin(), numbers.end()}; }

/// Copies as many as fit.
void give(const Numbers& numbers, int room, int* to, const char* name) {
  if (room < 0) fail(MPI_ERR_ARG, "the length of '%s' is negative: %d", name, room);
  const std::span<int> target = array_of(to, std::min(room, length_of(numbers)), name);
  std::copy_n(numbers.begin(), target.size(), target.begin());
}

const Topology& topology_of(const Communicator& members, int kind) {
  if (members.topology.kind == kind) return members.topology;
  fail(MPI_ERR_TOPOLOGY, "the communicator is no %s", kind == MPI_CART ? "grid" : "graph");
}

const Topology& grid_of(MPI_Comm handle) { return topology_of(communicator_of(handle), MPI_CART); }

/// For a call that fills an array with an entry for each dimension.
const Topology& grid_of(MPI_Comm handle, int room) {
  const Topology& grid = grid_of(handle);
  if (room >= length_of(grid.extents)) return grid;
  fail(MPI_ERR_ARG, "the grid has %zu dimensions, not %d", grid.extents.size(), room);
}

Numbers coordinates_of(const Topology& grid, int rank) {
  Numbers coordinates(grid.extents.size());
  for (std::size_t axis = coordinates.size(); axis-- > 0; rank /= grid.extents[axis]) {
    coordinates[axis] = rank % grid.extents[axis];
  }
  return coordinates;
}

/// -1 beyond an edge that does not wrap.
int wrapped(const Topology& grid, std::size_t axis, long long coordinate) {
  const int extent = grid.extents[axis];
  if (grid.periods[axis] != 0) coordinate = (coordinate % extent + extent) % extent;
  return coordinate >= 0 && coordinate < extent ? static_cast<int>(coordinate) : -1;
}

int rank_at(const Topology& grid, std::span<const int> coordinates) {
  int rank = 0;
  for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
    const int coordinate = wrapped(grid, axis, coordinates[axis]);
    if (coordinate < 0) {
      fail(MPI_ERR_ARG,
           "the coordinate %d is outside dimension %zu, which has %d and does not wrap",
           coordinates[axis], axis, grid.extents[axis]);
    }
    rank = rank * grid.extents[axis] + coordinate;
  }
  return rank;
}

int shifted(const Topology& grid, int rank, std::size_t axis, long long distance) {
  Numbers coordinates = coordinates_of(grid, rank);
  coordinates[axis] = wrapped(grid, axis, coordinates[axis] + distance);
  return coordinates[axis] < 0 ? MPI_PROC_NULL : rank_at(grid, coordinates);
}

void publish_grid(const Ref<Communicator>& child, Topology grid, MPI_Comm& made) {
  publish(child, made);
  if (!child) return;
  for (std::size_t axis = 0; axis < grid.extents.size(); ++axis) {
    for (const int side : {-1, 1}) grid.sources.push_back(shifted(grid, child->rank, axis, side));
  }
  grid.destinations = grid.sources;
  child->topology = std::move(grid);
}

/// The same cores, in the order that puts the grid's neighbours close together on the chip.
Numbers follow_mesh(lib::TeamState& team, const Topology& grid) {
  const auto periodic = std::make_unique<bool[]>(grid.extents.size());
  lib::CartesianGrid& layout =
      lib::CartesianGrid::make(team, grid.extents, {periodic.get(), grid.extents.size()});
  Numbers cores;
  for (int rank = 0; rank < team.group.size; ++rank) {
    cores.push_back(team.group.core(layout.rank_at(coordinates_of(grid, rank))));
  }
  lib::CartesianGrid::destroy(layout, *process.backend);
  return cores;
}

void make_grid(Site site, Communicator& parent, Topology grid, bool reorder, MPI_Comm& made) {
  made = MPI_COMM_NULL;
  long long size = 1;
  for (const int extent : grid.extents) {
    if (extent < 1) fail(MPI_ERR_DIMS, "a dimension of %d is not positive", extent);
    size *= extent;
    if (size > parent.size) {
      fail(MPI_ERR_ARG, "the grid has more places than the communicator's %d ranks", parent.size);
    }
  }
  for (int& period : grid.periods) period = period != 0 ? 1 : 0;
  Numbers cores = parent.cores();
  cores.resize(static_cast<std::size_t>(size));
  Call call([&] {
    mpb::Call described = entry::call_at(site, parent.team, mpb::CallKind::collective);
    described.counts = lib::derive_id(lib::derive_id(reorder ? 1 : 0, grid.extents), grid.periods);
    return described;
  });
  Ref<Communicator> child = make_child(&call, parent, cores);
  // A workstation has no mesh to follow.
  if (reorder && size > 1 && !process.backend->chip().capabilities.coherent) {
    child = make_child(&call, parent, child ? follow_mesh(child->team, grid) : Numbers());
  }
  publish_grid(child, std::move(grid), made);
}

void make_subgrid(Site site, Communicator& parent, const int kept[], MPI_Comm& made) {
  const Topology& grid = topology_of(parent, MPI_CART);
  const std::span<const int> keeps = ARRAY(kept, length_of(grid.extents));
  Topology part{MPI_CART};
  for (std::size_t axis = 0; axis < keeps.size(); ++axis) {
    if (keeps[axis] == 0) continue;
    part.extents.push_back(grid.extents[axis]);
    part.periods.push_back(grid.periods[axis]);
  }
  const Numbers own = coordinates_of(grid, parent.rank);
  Numbers cores;
  for (int rank = 0; rank < parent.size; ++rank) {
    Numbers coordinates = coordinates_of(grid, rank);
    for (std::size_t axis = 0; axis < keeps.size(); ++axis) {
      if (keeps[axis] != 0) coordinates[axis] = own[axis];
    }
    if (coordinates == own) cores.push_back(parent.team.group.core(rank));
  }
  Call call(site, parent.team, mpb::CallKind::collective);
  publish_grid(make_child(&call, parent, cores), std::move(part), made);
}

Numbers neighbours_of(const Communicator& members, std::span<const int> ranks) {
  for (const int rank : ranks) {
    if (rank != MPI_PROC_NULL) static_cast<void>(members.core_of(rank, "neighbour"));
  }
  return list_of(ranks);
}

Numbers weights_of(const int weights[], int count) {
  if (weights == MPI_UNWEIGHTED || count == 0) return {};
  if (weights == MPI_WEIGHTS_EMPTY) fail(MPI_ERR_ARG, "%d neighbours have no weights", count);
  return list_of(ARRAY(weights, count));
}

int degree_of(int count) {
  if (count < 0) fail(MPI_ERR_ARG, "the number of neighbours is negative: %d", count);
  return count;
}

int dimensions_of(int count) {
  if (count < 0) fail(MPI_ERR_DIMS, "the number of dimensions is negative: %d", count);
  return count;
}

}  // namespace

DEFINE(Topo_test, (MPI_Comm comm, int* kind), AT(kind) = communicator_of(comm).topology.kind)

DEFINE(Dims_create, (int size, int dimensions, int extents[]), {
  if (size < 1) fail(MPI_ERR_ARG, "a grid cannot have %d places", size);
  if (!lib::CartesianGrid::choose_extents(size, ARRAY(extents, dimensions_of(dimensions)))) {
    fail(MPI_ERR_DIMS, "no grid of %d places has the given extents", size);
  }
})

DEFINE(Cart_create,
       (MPI_Comm comm, int dimensions, const int extents[], const int periods[], int reorder,
        MPI_Comm* made),
       make_grid(site, communicator_of(comm),
                 {MPI_CART, list_of(ARRAY(extents, dimensions_of(dimensions))),
                  list_of(ARRAY(periods, dimensions))},
                 reorder != 0, AT(made)))

DEFINE(Cart_sub, (MPI_Comm comm, const int kept[], MPI_Comm* made),
       make_subgrid(site, communicator_of(comm), kept, AT(made)))

DEFINE(Cartdim_get, (MPI_Comm comm, int* dimensions),
       AT(dimensions) = length_of(grid_of(comm).extents))

DEFINE(Cart_get, (MPI_Comm comm, int room, int extents[], int periods[], int coordinates[]), {
  const Topology& grid = grid_of(comm, room);
  give(grid.extents, room, extents, "extents");
  give(grid.periods, room, periods, "periods");
  give(coordinates_of(grid, communicator_of(comm).rank), room, coordinates, "coordinates");
})

DEFINE(Cart_coords, (MPI_Comm comm, int rank, int room, int coordinates[]), {
  const Topology& grid = grid_of(comm, room);
  static_cast<void>(communicator_of(comm).core_of(rank, "rank"));
  give(coordinates_of(grid, rank), room, coordinates, "coordinates");
})

DEFINE(Cart_rank, (MPI_Comm comm, const int coordinates[], int* rank), {
  const Topology& grid = grid_of(comm);
  AT(rank) = rank_at(grid, ARRAY(coordinates, length_of(grid.extents)));
})

DEFINE(Cart_shift, (MPI_Comm comm, int dimension, int distance, int* source, int* destination), {
  const Topology& grid = grid_of(comm);
  if (dimension < 0 || dimension >= length_of(grid.extents)) {
    fail(MPI_ERR_ARG, "a grid of %zu dimensions has none with the number %d", grid.extents.size(),
         dimension);
  }
  const auto axis = static_cast<std::size_t>(dimension);
  AT(source) = shifted(grid, communicator_of(comm).rank, axis, -static_cast<long long>(distance));
  AT(destination) = shifted(grid, communicator_of(comm).rank, axis, distance);
})

DEFINE(Dist_graph_create_adjacent,
       (MPI_Comm comm, int in_degree, const int sources[], const int in_weights[], int out_degree,
        const int destinations[], const int out_weights[], MPI_Info info, int reorder,
        MPI_Comm* made),
       {
         static_cast<void>(reorder);
         Communicator& parent = communicator_of(comm);
         require_info(info);
         Topology graph{MPI_DIST_GRAPH};
         graph.sources = neighbours_of(parent, ARRAY(sources, degree_of(in_degree)));
         graph.destinations = neighbours_of(parent, ARRAY(destinations, degree_of(out_degree)));
         graph.weighted = in_weights != MPI_UNWEIGHTED && out_weights != MPI_UNWEIGHTED;
         graph.source_weights = weights_of(in_weights, in_degree);
         graph.destination_weights = weights_of(out_weights, out_degree);
         MPI_Comm& result = AT(made);
         Call call(site, parent.team, mpb::CallKind::collective);
         const Ref<Communicator> child = make_child(&call, parent, parent.cores());
         child->topology = std::move(graph);
         publish(child, result);
       })

DEFINE(Dist_graph_neighbors_count, (MPI_Comm comm, int* in_degree, int* out_degree, int* weighted),
       {
         const Topology& graph = topology_of(communicator_of(comm), MPI_DIST_GRAPH);
         AT(in_degree) = length_of(graph.sources);
         AT(out_degree) = length_of(graph.destinations);
         AT(weighted) = graph.weighted ? 1 : 0;
       })

DEFINE(Dist_graph_neighbors,
       (MPI_Comm comm, int in_room, int sources[], int in_weights[], int out_room,
        int destinations[], int out_weights[]),
       {
         const Topology& graph = topology_of(communicator_of(comm), MPI_DIST_GRAPH);
         give(graph.sources, in_room, sources, "sources");
         give(graph.destinations, out_room, destinations, "destinations");
         if (in_weights != MPI_UNWEIGHTED && in_weights != MPI_WEIGHTS_EMPTY) {
           give(graph.source_weights, in_room, in_weights, "in_weights");
         }
         if (out_weights != MPI_UNWEIGHTED && out_weights != MPI_WEIGHTS_EMPTY) {
           give(graph.destination_weights, out_room, out_weights, "out_weights");
         }
       })

}  // namespace tilecast::mpi
