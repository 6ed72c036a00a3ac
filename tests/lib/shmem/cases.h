/* What the test programs share. The lists of types are written apart from the library's own. */
#ifndef TESTS_LIB_SHMEM_CASES_H
#define TESTS_LIB_SHMEM_CASES_H

#include <shmemx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern int me, pes, left, right;

void expect_at(int condition, const char* text, const char* file, int line);
#define EXPECT(...) expect_at(!!(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

/* clang-format off */
#define BITWISE_TYPES(X) X(uint, unsigned) X(ulong, unsigned long) X(ulonglong, unsigned long long) \
  X(int32, int32_t) X(int64, int64_t) X(uint32, uint32_t) X(uint64, uint64_t)
#define OLD_TYPES(X) X(int, int) X(long, long) X(longlong, long long)
#define AMO_TYPES(X) BITWISE_TYPES(X) OLD_TYPES(X) X(size, size_t) X(ptrdiff, ptrdiff_t)
#define REAL_TYPES(X) X(float, float) X(double, double)
#define SYNC_TYPES(X) AMO_TYPES(X) X(short, short) X(ushort, unsigned short)
#define INTEGER_TYPES(X) SYNC_TYPES(X) X(char, char) X(schar, signed char) X(uchar, unsigned char) \
  X(int8, int8_t) X(int16, int16_t) X(uint8, uint8_t) X(uint16, uint16_t)
#define RMA_TYPES(X) INTEGER_TYPES(X) REAL_TYPES(X) X(longdouble, long double)
/* clang-format on */

void test_transfers(void);
void test_atomics(void);
void test_waits(void);
void test_memory(void);
void test_teams(void);
void test_collectives(void);

#endif
