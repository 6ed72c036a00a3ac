/* tilecast's subset of MPI, for C and C++, with the standard ABI of MPI 5.0. */
#ifndef TILECAST_MPI_H
#define TILECAST_MPI_H

#include "mpi/constants.h"
#include "mpi/types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each function has a second name, for profilers. */
#define TILECAST_MPI_RETURNING(RESULT, NAME, PARAMETERS) \
  RESULT MPI_##NAME PARAMETERS;                          \
  RESULT PMPI_##NAME PARAMETERS;
#define TILECAST_MPI(NAME, PARAMETERS) \
  int MPI_##NAME PARAMETERS;           \
  int PMPI_##NAME PARAMETERS;
#define TILECAST_MPI_LEFT_OUT TILECAST_MPI

#include "mpi/functions.h"
#include "mpi/left_out.h"

#undef TILECAST_MPI_LEFT_OUT
#undef TILECAST_MPI
#undef TILECAST_MPI_RETURNING

#ifdef __cplusplus
}
#endif

#endif
