#include "tests/lib/rcce/check.h"

void check(int holds, const char* condition, int line) {
  if (holds) return;
  fprintf(stderr, "core %d, line %d: not %s\n", ME, line, condition);
  exit(1);
}

void meet(void) { OK(RCCE_barrier(&RCCE_COMM_WORLD)); }

static char byte_of(size_t position, int seed) {
  return (char)((position + (size_t)seed * 7) % 127);
}

void fill(char* data, size_t size, int seed) {
  while (size-- > 0) data[size] = byte_of(size, seed);
}

int is_filled(const char* data, size_t size, int seed) {
  while (size-- > 0) {
    if (data[size] != byte_of(size, seed)) return 0;
  }
  return 1;
}

int pass(void) {
  meet();
  if (ME == 0) puts("passed");
  return 0;
}
