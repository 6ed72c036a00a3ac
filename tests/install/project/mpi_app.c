/* It compiles as C89 and as C++. */
#include <mpi.h>
#include <stdio.h>

static int barriers;

/* A profiler's own version. */
int MPI_Barrier(MPI_Comm comm) {
  ++barriers;
  return PMPI_Barrier(comm);
}

int main(int argc, char** argv) {
  int rank, total;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Reduce(&rank, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("total %d after %d barrier\n", total, barriers);
  return MPI_Finalize();
}
