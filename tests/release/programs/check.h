/* What the RCCE programs share: a check, and buffers of known bytes. */
#ifndef TESTS_RELEASE_PROGRAMS_CHECK_H
#define TESTS_RELEASE_PROGRAMS_CHECK_H

#include "RCCE.h"
#include "RCCE_lib.h"

#define ME RCCE_ue()
#define CORES RCCE_num_ues()
#define NEXT ((ME + 1) % CORES)
#define PREVIOUS ((ME + CORES - 1) % CORES)
#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == RCCE_SUCCESS)

static void check(int holds, const char* condition, int line) {
  if (holds) return;
  fprintf(stderr, "core %d, line %d: not %s\n", ME, line, condition);
  exit(99);
}

static void barrier(void) { OK(RCCE_barrier(&RCCE_COMM_WORLD)); }

static char byte_of(size_t position, int seed) {
  return (char)((position + (size_t)seed * 7) % 127);
}

static void fill(char* data, size_t size, int seed) {
  while (size-- > 0) data[size] = byte_of(size, seed);
}

static int is_filled(const char* data, size_t size, int seed) {
  while (size-- > 0) {
    if (data[size] != byte_of(size, seed)) return 0;
  }
  return 1;
}

#endif
