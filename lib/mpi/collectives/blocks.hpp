// The arguments that give a block for each rank, or for each neighbour.
#pragma once

#include <vector>

#include "lib/mpi/datatypes/data.hpp"

namespace tilecast::mpi {

using Blocks = std::vector<Data>;

inline Data displaced(Data block, MPI_Aint bytes) {
  block.origin += bytes;
  return block;
}

/// The displacements are multiples of the type's extent.
inline Blocks blocks_of(const void* buffer, const int counts[], const int displacements[],
                        MPI_Datatype type, int size) {
  Blocks blocks;
  const int* next = ARRAY(displacements, size).data();
  for (const int count : ARRAY(counts, size)) {
    const Data block = data_of(buffer, count, type);
    blocks.push_back(displaced(block, *next++ * block.type->extent));
  }
  return blocks;
}

/// The displacements are in bytes.
template <class Displacement>
Blocks blocks_of(const void* buffer, const int counts[], const Displacement displacements[],
                 const MPI_Datatype types[], int size) {
  Blocks blocks;
  const MPI_Datatype* type = ARRAY(types, size).data();
  const Displacement* next = ARRAY(displacements, size).data();
  for (const int count : ARRAY(counts, size)) {
    // The buffer may be MPI_BOTTOM, and the displacements addresses.
    const MPI_Aint shift = buffer == MPI_IN_PLACE ? 0 : *next++;
    blocks.push_back(checked_data(reinterpret_cast<MPI_Aint>(buffer) + shift, count, *type++,
                                  /*is_address=*/true));
  }
  return blocks;
}

}  // namespace tilecast::mpi
