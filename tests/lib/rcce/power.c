/* RCCE's power interface. With an argument, it also checks that a divider changes virtual time. */
#include "tests/lib/rcce/check.h"

/* Reading the clock costs some cycles, whatever the frequency. */
static double time_of_fixed_work(void) {
  const double start = RCCE_wtime();
  int i;
  for (i = 0; i < 99; ++i) RCCE_wtime();
  return RCCE_wtime() - start;
}

/* The SCC's six domains, each of 2 x 2 tiles in a mesh of 6 x 4. */
static int domain_of(int rank) { return RC_COREID[rank] / 24 * 3 + RC_COREID[rank] % 12 / 4; }

static void domains(void) {
  int rank, size = 0;
  for (rank = 0; rank < CORES; ++rank) {
    if (domain_of(rank) == domain_of(ME)) CHECK(RCCE_P_COMM.member[size++] == rank);
  }
  CHECK(RCCE_power_domain() == domain_of(ME) && RCCE_power_domain_size() == size);
  CHECK(RCCE_power_domain_master() == RCCE_P_COMM.member[0] && RCCE_P_COMM.size == size);
  OK(RCCE_barrier(&RCCE_P_COMM));
}

static void a_master(void) {
  RCCE_REQUEST first, second;
  int divider, level;
  CHECK(RCCE_wait_power(&first) == RCCE_ERROR_NO_ACTIVE_RPC_REQUEST);
  OK(RCCE_set_frequency_divider(2, &divider)); /* 800 MHz: the default level allows 875. */
  OK(RCCE_iset_power(4, &first, &divider, &level));
  CHECK(divider == 4 && level == 0);
  CHECK(RCCE_iset_power(3, &second, &divider, &level) == RCCE_ERROR_MULTIPLE_RPC_REQUESTS);
  OK(RCCE_wait_power(&first));
  CHECK(RCCE_set_frequency_divider(3, &divider) == RCCE_ERROR_FDIVIDER && divider == 4);
  OK(RCCE_iset_power(2, &second, &divider, &level));
  CHECK(level == 4 && RCCE_wait_power(&first) == RCCE_ERROR_STALE_RPC_REQUEST);
  OK(RCCE_wait_power(&second));
  OK(RCCE_iset_power(RCCE_POWER_DEFAULT, &first, &divider, &level));
  CHECK(divider == 3 && level == 1);
  OK(RCCE_wait_power(&first));
  CHECK(RCCE_iset_power(1, &first, &divider, &level) == RCCE_ERROR_FDIVIDER);
  CHECK(RCCE_set_frequency_divider(17, &divider) == RCCE_ERROR_FDIVIDER);
  CHECK(RCCE_iset_power(3, NULL, &divider, &level) == RCCE_ERROR_RPC_NOT_ALLOCATED);
}

/* Only the master of domain 0 has an effect, and that is on all of its domain. */
static void a_slower_clock(int is_virtual) {
  RCCE_REQUEST request;
  double ratio = time_of_fixed_work();
  int divider, level;
  meet();
  if (ME == 0) OK(RCCE_set_frequency_divider(12, &divider));
  if (ME != RCCE_power_domain_master()) {
    OK(RCCE_iset_power(16, &request, &divider, &level));
    OK(RCCE_wait_power(&request));
  }
  meet();
  ratio = time_of_fixed_work() / ratio / (domain_of(ME) == domain_of(0) ? 4 : 1);
  CHECK(!is_virtual || (ratio > 0.99 && ratio < 1.01));
}

int RCCE_APP(int argc, char** argv) {
  OK(RCCE_init(&argc, &argv));
  domains();
  if (ME == RCCE_power_domain_master()) a_master();
  meet();
  a_slower_clock(argc > 1);
  pass();
  return RCCE_finalize();
}
