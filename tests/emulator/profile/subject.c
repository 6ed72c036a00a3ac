/* Five barriers in a region, and three more from calls that share a line. Then one end too many. */
#include <stddef.h>

#include "tilecast_region.h"

#if defined WITH_MPI_ABI
#include <mpi.h>
#define BARRIER() MPI_Barrier(MPI_COMM_WORLD)
#elif defined WITH_SHMEM
#include <shmem.h>
#define BARRIER() shmem_barrier_all()
long target;
#else
#include <RCCE.h>
#define BARRIER() RCCE_barrier(&RCCE_COMM_WORLD)
#endif

int main(int argc, char** argv) {
#if defined WITH_MPI_ABI
  /* With this level, a call that waits leaves the library again and again. */
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  MPI_Request requests[2];
  MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);
  MPI_Isend(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
#elif defined WITH_SHMEM
  (void)argv;
  shmem_init();
  shmem_free(shmem_realloc(shmem_malloc(8), 64));
  shmem_long_p(&target, 1, (shmem_my_pe() + 1) % shmem_n_pes());
#else
  RCCE_init(&argc, &argv);
#endif
  for (int round = 0; round < 5; ++round) {
    tilecast_region_begin(argc > 1 ? NULL : "round");
    BARRIER(); /* in a region */
    tilecast_region_end();
  }
  BARRIER(), BARRIER(), BARRIER(); /* on one line */
  tilecast_region_end();
#if defined WITH_MPI_ABI
  MPI_Finalize();
#elif defined WITH_SHMEM
  shmem_finalize();
#else
  RCCE_finalize();
#endif
  return 0;
}
