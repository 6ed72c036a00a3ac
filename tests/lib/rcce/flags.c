/* Flags that share lines. It is built once for each flag option. With the argument `brief` it
   does less, and with `deadlock` it waits for a flag that nobody sets. */
#include "tests/lib/rcce/check.h"

#ifdef SINGLEBITFLAGS
#define FLAGS_PER_LINE 256
#define MANY 4096
#else
#define FLAGS_PER_LINE 32
#define MANY 1024
#endif

static RCCE_FLAG flags[MANY];

static void allocate(int count) {
  while (count-- > 0) OK(RCCE_flag_alloc(&flags[count]));
}

static void release(int count) {
  while (count-- > 0) OK(RCCE_flag_free(&flags[count]));
}

static RCCE_FLAG_STATUS status_of(RCCE_FLAG flag, int ue) {
  RCCE_FLAG_STATUS status = -1;
  OK(RCCE_flag_read(flag, &status, ue));
  return status;
}

/* Every line that the flags do not need is left for a buffer. */
static void flags_and_a_buffer_fit(int count, size_t size) {
  t_vcharp buffer;
  allocate(count);
  buffer = RCCE_malloc(size);
  CHECK(buffer != NULL);
  OK(RCCE_flag_write(&flags[0], RCCE_FLAG_SET, NEXT));
  OK(RCCE_wait_until(flags[0], RCCE_FLAG_SET));
  CHECK(status_of(flags[1], ME) == RCCE_FLAG_UNSET);
  RCCE_free(buffer);
  release(count);
}

/* All cores set and then unset neighbouring flags of core 0 at once, and no write may be lost. */
static void neighbours(int rounds) {
  const int count = 3 * CORES;
  int round, i;
  allocate(count + 1);
  for (round = 0; round < rounds; ++round) {
    const RCCE_FLAG_STATUS status = round % 2 == 0 ? RCCE_FLAG_SET : RCCE_FLAG_UNSET;
    for (i = ME; i < count; i += CORES) OK(RCCE_flag_write(&flags[i], status, 0));
    if (ME == 0) {
      for (i = 0; i < count; ++i) OK(RCCE_wait_until(flags[i], status));
      for (i = 0; i < count; ++i) CHECK(status_of(flags[i], 0) == status);
      CHECK(status_of(flags[count], 0) == RCCE_FLAG_UNSET);
    }
    meet();
  }
  release(count + 1);
}

/* The checker must see that each flag orders the data before it. */
static void flags_announce_data(void) {
  t_vcharp inbox = RCCE_malloc(32);
  char data[32];
  allocate(12);
  meet();
  fill(data, 32, ME);
  OK(RCCE_put(inbox, (t_vcharp)data, 32, NEXT));
  OK(RCCE_acquire_lock(NEXT)); /* A bit is written under this very lock. */
  OK(RCCE_flag_write(&flags[1], RCCE_FLAG_SET, NEXT));
  OK(RCCE_release_lock(NEXT));
  OK(RCCE_wait_until(flags[1], RCCE_FLAG_SET));
  OK(RCCE_get((t_vcharp)data, inbox, 32, ME));
  CHECK(is_filled(data, 32, PREVIOUS));
  meet();
  release(12);
  RCCE_free(inbox);
}

static void a_reused_flag_is_unset_and_leaves_its_neighbours(void) {
  RCCE_FLAG old;
  int i;
  allocate(FLAGS_PER_LINE);
  for (i = 4; i < 7; ++i) OK(RCCE_flag_write(&flags[i], RCCE_FLAG_SET, NEXT));
  old = flags[5];
  OK(RCCE_flag_free(&flags[5]));
  OK(RCCE_flag_alloc(&flags[5]));
  CHECK(flags[5] == old);
  for (i = 4; i < 7; ++i) CHECK(status_of(flags[i], ME) == (i != 5));
  release(FLAGS_PER_LINE);
}

int RCCE_APP(int argc, char** argv) {
  const char* const mode = argc > 1 ? argv[1] : "";
  OK(RCCE_init(&argc, &argv));
  if (strcmp(mode, "deadlock") == 0) {
    allocate(10);
    OK(RCCE_flag_write(&flags[1], RCCE_FLAG_SET, NEXT));
    OK(RCCE_wait_until(flags[0], RCCE_FLAG_SET));
  }
  flags_and_a_buffer_fit(96, 6144);
#ifdef GORY
  flags_and_a_buffer_fit(MANY, 7808 - MANY / FLAGS_PER_LINE * 32);
#endif
  neighbours(strcmp(mode, "brief") == 0 ? 4 : 20);
  flags_announce_data();
  a_reused_flag_is_unset_and_leaves_its_neighbours();
  return pass();
}
