/* The same for RCCE. */
#include <RCCE.h>
#include <stdio.h>

int RCCE_APP(int argc, char** argv) {
  RCCE_init(&argc, &argv);
  RCCE_barrier(&RCCE_COMM_WORLD);
  if (RCCE_ue() == 0) printf("%d cores\n", RCCE_num_ues());
  return RCCE_finalize();
}
