// The other end of one of the program's messages.
#pragma once

#include <cstddef>

#include "lib/mpi/datatypes/data.hpp"
#include "lib/mpi/messages/status.hpp"
#include "lib/mpi/objects/communicator.hpp"

namespace tilecast::mpi {

struct Endpoint {
  Communicator& communicator;
  lib::Envelope envelope;

  [[nodiscard]] bool is_null() const { return envelope.core == lib::from_nobody.core; }

  [[nodiscard]] mpb::Call call(Site site, mpb::CallKind kind, const Data& data) const {
    const int peer = is_null() ? -1 : envelope.core;
    mpb::Call result = entry::call_at(site, communicator.team, kind, peer);
    if (kind == mpb::CallKind::send) result.sends_to = peer;
    result.tag = envelope.tag;
    result.bytes = data.bytes();
    result.type = data.type->label;
    return result;
  }

  /// `bytes` are those that the program gets.
  [[nodiscard]] MPI_Status status(const lib::Arrival& arrival, std::size_t bytes) const {
    if (is_null()) return make_status(MPI_PROC_NULL);
    return make_status(communicator.team.group.rank_of(arrival.core), arrival.tag, bytes);
  }
};

inline void require_tag(int tag) {
  if (tag < 0 || tag > largest_tag) {
    fail(MPI_ERR_TAG, "the tag %d is outside 0 to %d", tag, largest_tag);
  }
}

inline Endpoint destination_of(MPI_Comm handle, int rank, int tag) {
  Communicator& members = communicator_of(handle);
  require_tag(tag);
  const int core =
      rank == MPI_PROC_NULL ? lib::from_nobody.core : members.core_of(rank, "destination");
  return {members, {.context = members.team.id, .core = core, .tag = tag}};
}

inline Endpoint source_of(MPI_Comm handle, int rank, int tag) {
  Communicator& members = communicator_of(handle);
  if (tag != MPI_ANY_TAG) require_tag(tag);
  int core = rank == MPI_PROC_NULL ? lib::from_nobody.core : rma::any_core;
  if (rank != MPI_PROC_NULL && rank != MPI_ANY_SOURCE) core = members.core_of(rank, "source");
  return {members,
          {.context = members.team.id,
           .core = core,
           .tag = tag == MPI_ANY_TAG ? rma::any_tag : tag,
           .exact = false,
           .truncate = true}};
}

}  // namespace tilecast::mpi
