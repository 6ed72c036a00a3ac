/* An RCCE program for the SCC port. Each core prints its argument and what it has learnt. */
#include <stdio.h>

#include "RCCE.h"

int RCCE_APP(int argc, char** argv) {
  RCCE_init(&argc, &argv);
  const int me = RCCE_ue();
  const int cores = RCCE_num_ues();
  /* Every core reaches all of the 64 MiB, and the counter is in its last bytes. */
  t_vcharp shared = RCCE_shmalloc(RCCE_SHM_SIZE_MAX);
  for (int at = 0; at < RCCE_SHM_SIZE_MAX; at += 1 << 20) shared[at + me] = 1;
  volatile int* counter = (volatile int*)(shared + RCCE_SHM_SIZE_MAX) - 1;
  if (me == 0) *counter = 0;
  RCCE_barrier(&RCCE_COMM_WORLD);
  RCCE_acquire_lock(0);
  *counter += 1;
  RCCE_release_lock(0);

  int token = 100;
  if (me > 0) RCCE_recv((char*)&token, sizeof token, me - 1);
  ++token;
  if (me + 1 < cores) RCCE_send((char*)&token, sizeof token, me + 1);
  int sum = 0;
  RCCE_allreduce((char*)&token, (char*)&sum, 1, RCCE_INT, RCCE_SUM, RCCE_COMM_WORLD);
  printf("core %d of %d: token %d, sum %d, counter %d, argument <%s>\n", me, cores, token, sum,
         *counter, argv[1]);
  return RCCE_finalize();
}
