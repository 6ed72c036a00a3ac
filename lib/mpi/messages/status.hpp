// What an MPI_Status holds beside its public members: a count of bytes, and whether the operation
// was cancelled.
#pragma once

#include <cstddef>
#include <cstring>

#include "mpi.h"

namespace tilecast::mpi {

inline constexpr int cancelled_word = 2;

inline MPI_Count bytes_in(const MPI_Status& status) {
  MPI_Count bytes = 0;
  std::memcpy(&bytes, static_cast<const int*>(status.MPI_internal), sizeof bytes);
  return bytes;
}

inline void set_bytes(MPI_Status& status, MPI_Count bytes) {
  std::memcpy(static_cast<int*>(status.MPI_internal), &bytes, sizeof bytes);
}

inline MPI_Status make_status(int source = MPI_ANY_SOURCE, int tag = MPI_ANY_TAG,
                              std::size_t bytes = 0) {
  MPI_Status status{source, tag, MPI_SUCCESS, {}};
  set_bytes(status, static_cast<MPI_Count>(bytes));
  return status;
}

/// `to` may be MPI_STATUS_IGNORE. Only the calls that complete several requests set MPI_ERROR.
inline void give_status(MPI_Status status, MPI_Status* to) {
  if (to == MPI_STATUS_IGNORE) return;
  status.MPI_ERROR = to->MPI_ERROR;
  *to = status;
}

}  // namespace tilecast::mpi
