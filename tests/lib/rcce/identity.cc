// An RCCE program in C++, built with the original's build options. It says who it is.
#include "RCCE_lib.h"
#include "iRCCE.h"

int RCCE_APP(int argc, char** argv) {
  RCCE_init(&argc, &argv);
  RCCE_finalize();
  printf("rank %d of %d is core %d in domain %d", RCCE_ue(), RCCE_num_ues(), RC_MY_COREID,
         RCCE_power_domain());
  for (int i = 1; i < argc; ++i) printf(" [%s]", argv[i]);
  puts("");
}
