/* The one table of OpenSHMEM's types. The declarations, the definitions and the generic macros are
 * all made from it.
 *
 * Each set calls X(NAME, TYPE, A) for each of its types, and passes A on unchanged. A set whose
 * name ends in _BASIC has no two names for one type, as _Generic demands. */
#ifndef TILECAST_SHMEM_TYPES_H
#define TILECAST_SHMEM_TYPES_H

/* clang-format off */
#define SHMEMI_SIGNED(X, A) \
  X(int, int, A) X(long, long, A) X(longlong, long long, A)

#define SHMEMI_UNSIGNED(X, A) \
  X(uint, unsigned int, A) X(ulong, unsigned long, A) X(ulonglong, unsigned long long, A)

#define SHMEMI_SHORT(X, A) \
  X(short, short, A) X(ushort, unsigned short, A)

#define SHMEMI_BYTE(X, A) \
  X(schar, signed char, A) X(uchar, unsigned char, A)

#define SHMEMI_FLOATING(X, A) \
  X(float, float, A) X(double, double, A)

#define SHMEMI_COMPLEX(X, A) \
  X(complexf, float _Complex, A) X(complexd, double _Complex, A)

#define SHMEMI_32_AND_64(X, A) \
  X(int32, int32_t, A) X(int64, int64_t, A) X(uint32, uint32_t, A) X(uint64, uint64_t, A)

#define SHMEMI_8_AND_16(X, A) \
  X(int8, int8_t, A) X(int16, int16_t, A) X(uint8, uint8_t, A) X(uint16, uint16_t, A)

/* Atomics: standard, extended and bitwise. */
#define SHMEMI_AMO_BASIC(X, A) \
  SHMEMI_SIGNED(X, A) SHMEMI_UNSIGNED(X, A)
#define SHMEMI_AMO(X, A) \
  SHMEMI_AMO_BASIC(X, A) SHMEMI_32_AND_64(X, A) X(size, size_t, A) X(ptrdiff, ptrdiff_t, A)
#define SHMEMI_EXTENDED_BASIC(X, A) \
  SHMEMI_AMO_BASIC(X, A) SHMEMI_FLOATING(X, A)
#define SHMEMI_EXTENDED(X, A) \
  SHMEMI_AMO(X, A) SHMEMI_FLOATING(X, A)
#define SHMEMI_BITWISE_BASIC(X, A) \
  SHMEMI_UNSIGNED(X, A) X(int32, int32_t, A) X(int64, int64_t, A)
#define SHMEMI_BITWISE(X, A) \
  SHMEMI_UNSIGNED(X, A) SHMEMI_32_AND_64(X, A)
#define SHMEMI_OLD_EXTENDED(X, A) \
  SHMEMI_SIGNED(X, A) SHMEMI_FLOATING(X, A)

/* Waits and tests. */
#define SHMEMI_SYNC_BASIC(X, A) \
  SHMEMI_AMO_BASIC(X, A) SHMEMI_SHORT(X, A)
#define SHMEMI_SYNC(X, A) \
  SHMEMI_AMO(X, A) SHMEMI_SHORT(X, A)
#define SHMEMI_OLD_SYNC(X, A) \
  SHMEMI_SIGNED(X, A) X(short, short, A)

/* and, or and xor. */
#define SHMEMI_INTEGER_BASIC(X, A) \
  SHMEMI_SYNC_BASIC(X, A) SHMEMI_BYTE(X, A) X(char, char, A)
#define SHMEMI_INTEGER(X, A) \
  SHMEMI_SYNC(X, A) SHMEMI_BYTE(X, A) X(char, char, A) SHMEMI_8_AND_16(X, A)

/* Puts, gets, the collectives that move data, max and min. */
#define SHMEMI_RMA_BASIC(X, A) \
  SHMEMI_INTEGER_BASIC(X, A) SHMEMI_FLOATING(X, A) X(longdouble, long double, A)
#define SHMEMI_RMA(X, A) \
  SHMEMI_INTEGER(X, A) SHMEMI_FLOATING(X, A) X(longdouble, long double, A)

/* Sums and products. */
#define SHMEMI_ARITHMETIC_BASIC(X, A) \
  SHMEMI_RMA_BASIC(X, A) SHMEMI_COMPLEX(X, A)
#define SHMEMI_ARITHMETIC(X, A) \
  SHMEMI_RMA(X, A) SHMEMI_COMPLEX(X, A)

/* The untyped forms, by bits: X(BITS). */
#define SHMEMI_SIZES(X) X(8) X(16) X(32) X(64) X(128)
/* clang-format on */

#endif
