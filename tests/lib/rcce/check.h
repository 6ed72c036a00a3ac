/* What the RCCE test programs share. Each runs on any number of cores from two on. */
#ifndef TESTS_RCCE_CHECK_H
#define TESTS_RCCE_CHECK_H

#include "RCCE_lib.h"

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == RCCE_SUCCESS)

#define ME RCCE_ue()
#define CORES RCCE_num_ues()
#define NEXT ((ME + 1) % CORES)
#define PREVIOUS ((ME + CORES - 1) % CORES)

void check(int holds, const char* condition, int line);
void meet(void);

/* Bytes that depend on `seed` and on their position. */
void fill(char* data, size_t size, int seed);
int is_filled(const char* data, size_t size, int seed);

/* Core 0 says "passed" once all cores have come this far. */
int pass(void);

#endif
