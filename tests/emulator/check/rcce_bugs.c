/* Gory RCCE programs for 2 cores, each with one fault that its twin lacks: NAME buggy|fixed. */
#include <string.h>

#include "RCCE.h"

static unsigned char data[RCCE_LINE_SIZE];

/* The second SET may come before the first is cleared, and is then lost. */
static void flag_set_twice(int buggy) {
  RCCE_FLAG sent;
  RCCE_FLAG ready;
  int round;
  RCCE_flag_alloc(&sent);
  RCCE_flag_alloc(&ready);
  for (round = 0; round < 2; ++round) {
    if (RCCE_ue() == 0) {
      RCCE_flag_write(&sent, RCCE_FLAG_SET, 1);
      if (buggy) continue;
      RCCE_wait_until(ready, RCCE_FLAG_SET);
      RCCE_flag_write(&ready, RCCE_FLAG_UNSET, 0);
    } else {
      RCCE_wait_until(sent, RCCE_FLAG_SET);
      RCCE_flag_write(&sent, RCCE_FLAG_UNSET, 1);
      RCCE_flag_write(&ready, RCCE_FLAG_SET, 0);
    }
  }
}

/* The data is stored through a pointer, and announced by a single byte. */
static void byte_not_polled(int buggy) {
  t_vcharp outbox = RCCE_malloc(RCCE_LINE_SIZE);
  t_vcharp bytes = RCCE_malloc(RCCE_LINE_SIZE);
  unsigned char full = RCCE_ue() == 0;
  if (RCCE_ue() == 0) {
    outbox[0] = 42;
    RCCE_put_char(bytes, &full, 1);
  } else {
    while (!buggy && !full) RCCE_get_char(&full, bytes, 1);
    RCCE_get(data, outbox, RCCE_LINE_SIZE, 0);
  }
}

static void lock_not_acquired(int buggy) {
  if (RCCE_ue() != 1) return;
  if (!buggy) RCCE_acquire_lock(0);
  RCCE_release_lock(0);
}

/* No fault. */
static void store_that_changes_nothing(void) {
  t_vcharp outbox = RCCE_malloc(RCCE_LINE_SIZE);
  outbox[0] = outbox[0];
  RCCE_get(data, outbox, RCCE_LINE_SIZE, RCCE_ue());
}

int RCCE_APP(int argc, char** argv) {
  RCCE_init(&argc, &argv);
  if (argc != 3) return 2;
  if (strcmp(argv[1], "flag_set_twice") == 0) flag_set_twice(strcmp(argv[2], "buggy") == 0);
  if (strcmp(argv[1], "byte_not_polled") == 0) byte_not_polled(strcmp(argv[2], "buggy") == 0);
  if (strcmp(argv[1], "lock_not_acquired") == 0) lock_not_acquired(strcmp(argv[2], "buggy") == 0);
  if (strcmp(argv[1], "store_that_changes_nothing") == 0) store_that_changes_nothing();
  return RCCE_finalize();
}
