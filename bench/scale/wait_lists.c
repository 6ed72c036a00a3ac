/* The CPU time of N and of 10 N messages on one of iRCCE's wait lists.

     rccerun -nue 2 [-emulator] wait_lists [N] */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "iRCCE.h"

#define MANY 100000

static iRCCE_SEND_REQUEST sends[MANY];
static iRCCE_RECV_REQUEST receives[MANY];
static int words[MANY];

/* The list holds the requests backwards, so the last entry always finishes first. */
static double milliseconds_for(int count, int one_by_one) {
  iRCCE_WAIT_LIST list;
  clock_t begin;
  int i;
  RCCE_barrier(&RCCE_COMM_WORLD);
  begin = clock();
  iRCCE_init_wait_list(&list);
  for (i = 0; i < count; ++i) {
    if (RCCE_ue() == 0) iRCCE_isend((char*)&words[i], sizeof words[i], 1, &sends[i]);
    if (RCCE_ue() == 1) iRCCE_irecv((char*)&words[i], sizeof words[i], 0, &receives[i]);
  }
  for (i = count; i-- > 0;) {
    if (RCCE_ue() == 0) iRCCE_add_to_wait_list(&list, &sends[i], NULL);
    if (RCCE_ue() == 1) iRCCE_add_to_wait_list(&list, NULL, &receives[i]);
  }
  while (one_by_one && iRCCE_wait_any(&list, NULL, NULL) == iRCCE_SUCCESS) continue;
  iRCCE_wait_all(&list);
  return 1e3 * (double)(clock() - begin) / CLOCKS_PER_SEC;
}

int RCCE_APP(int argc, char** argv) {
  const int count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : MANY / 10;
  int one_by_one;
  RCCE_init(&argc, &argv);
  if (RCCE_num_ues() != 2 || count < 1 || count > MANY / 10) {
    fputs("this benchmark needs 2 cores, and an N from 1 to 10000\n", stderr);
    return 1;
  }
  milliseconds_for(10 * count, 0); /* So that no run pays for touching memory first. */
  for (one_by_one = 0; one_by_one < 2; ++one_by_one) {
    const double few = milliseconds_for(count, one_by_one);
    const double many = milliseconds_for(10 * count, one_by_one);
    if (RCCE_ue() != 1) continue;
    printf("%s %9.2f ms for %d, %9.2f ms for %d: %5.1f times\n",
           one_by_one ? "iRCCE_wait_any" : "iRCCE_wait_all", few, count, many, 10 * count,
           many / few);
  }
  return RCCE_finalize();
}
