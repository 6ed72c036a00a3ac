// The collectives among the neighbours in a topology. Each is a message to and from every one.
#include "lib/mpi/collectives/blocks.hpp"
#include "lib/mpi/collectives/collective.hpp"
#include "lib/mpi/messages/request.hpp"
#include "lib/mpi/objects/define.hpp"

namespace tilecast::mpi {
namespace {

class Neighbours {
 public:
  explicit Neighbours(MPI_Comm handle)
      : members_(communicator_of(handle)), topology_(members_.topology) {
    if (topology_.kind == MPI_UNDEFINED) fail(MPI_ERR_TOPOLOGY, "the communicator has no topology");
  }

  [[nodiscard]] int sources() const { return static_cast<int>(topology_.sources.size()); }
  [[nodiscard]] int destinations() const { return static_cast<int>(topology_.destinations.size()); }

  // In a grid the tag is the direction of travel, because one rank may be the neighbour on both
  // sides. Otherwise messages match in the order of the lists, and of the calls.
  void exchange(Site site, const Blocks& sent, const Blocks& received, MPI_Request* request) const {
    const bool grid = topology_.kind == MPI_CART;
    const auto envelope = [&](int rank, std::size_t direction) {
      return lib::Envelope{.context = context_of(Traffic::neighbours, members_.team.id),
                           .core = members_.team.group.core(rank),
                           .tag = grid ? static_cast<int>(direction) : 0};
    };
    Call call(site, members_.team, mpb::CallKind::collective);
    const Ref<TransferSet> set = new TransferSet(&members_, members_.team);
    for (std::size_t index = 0; index < received.size(); ++index) {
      const int rank = topology_.sources[index];
      if (rank == MPI_PROC_NULL) continue;
      set->add().receive(call, Transfer::Owner::program, envelope(rank, index ^ 1U),
                         received[index]);
    }
    for (std::size_t index = 0; index < sent.size(); ++index) {
      const int rank = topology_.destinations[index];
      if (rank == MPI_PROC_NULL) continue;
      set->add().send(call, Transfer::Owner::program, envelope(rank, index), sent[index]);
    }
    set->begin(call);
    request != nullptr ? set->hand_out(*request) : set->conclude(call, MPI_STATUS_IGNORE);
  }

 private:
  Communicator& members_;
  const Topology& topology_;
};

/// With `advances`, the blocks follow each other. Otherwise they are all the same.
Blocks equal_blocks(const void* buffer, int count, MPI_Datatype type, int size, bool advances) {
  Blocks blocks;
  for (int index = 0; index < size; ++index) {
    const Data first = data_of(buffer, count, type);
    blocks.push_back(displaced(first, advances ? index * first.count * first.type->extent : 0));
  }
  return blocks;
}

}  // namespace

DEFINE_WITH_REQUEST(Neighbor_allgather, Ineighbor_allgather,
                    (const void* input, int in_count, MPI_Datatype in_type, void* output,
                     int out_count, MPI_Datatype out_type, MPI_Comm comm),
                    {
                      const Neighbours all(comm);
                      all.exchange(
                          site, equal_blocks(input, in_count, in_type, all.destinations(), false),
                          equal_blocks(output, out_count, out_type, all.sources(), true), request);
                    })

DEFINE_WITH_REQUEST(Neighbor_allgatherv, Ineighbor_allgatherv,
                    (const void* input, int in_count, MPI_Datatype in_type, void* output,
                     const int out_counts[], const int out_displacements[], MPI_Datatype out_type,
                     MPI_Comm comm),
                    {
                      const Neighbours all(comm);
                      all.exchange(
                          site, equal_blocks(input, in_count, in_type, all.destinations(), false),
                          blocks_of(output, out_counts, out_displacements, out_type, all.sources()),
                          request);
                    })

DEFINE_WITH_REQUEST(Neighbor_alltoall, Ineighbor_alltoall,
                    (const void* input, int in_count, MPI_Datatype in_type, void* output,
                     int out_count, MPI_Datatype out_type, MPI_Comm comm),
                    {
                      const Neighbours all(comm);
                      all.exchange(
                          site, equal_blocks(input, in_count, in_type, all.destinations(), true),
                          equal_blocks(output, out_count, out_type, all.sources(), true), request);
                    })

DEFINE_WITH_REQUEST(
    Neighbor_alltoallv, Ineighbor_alltoallv,
    (const void* input, const int in_counts[], const int in_displacements[], MPI_Datatype in_type,
     void* output, const int out_counts[], const int out_displacements[], MPI_Datatype out_type,
     MPI_Comm comm),
    {
      const Neighbours all(comm);
      all.exchange(site, blocks_of(input, in_counts, in_displacements, in_type, all.destinations()),
                   blocks_of(output, out_counts, out_displacements, out_type, all.sources()),
                   request);
    })

DEFINE_WITH_REQUEST(
    Neighbor_alltoallw, Ineighbor_alltoallw,
    (const void* input, const int in_counts[], const MPI_Aint in_displacements[],
     const MPI_Datatype in_types[], void* output, const int out_counts[],
     const MPI_Aint out_displacements[], const MPI_Datatype out_types[], MPI_Comm comm),
    {
      const Neighbours all(comm);
      all.exchange(
          site, blocks_of(input, in_counts, in_displacements, in_types, all.destinations()),
          blocks_of(output, out_counts, out_displacements, out_types, all.sources()), request);
    })

}  // namespace tilecast::mpi
