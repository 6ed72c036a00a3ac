/* Collectives on teams and on active sets, with no barrier between them. */
#include <complex.h>

#include "tests/lib/shmem/cases.h"

static long sync[SHMEM_SYNC_SIZE];

/* NOLINTBEGIN(bugprone-macro-parentheses) */
/* `CALL(VERB, ...)` makes the call for `size` members, among which this PE is `rank`. */
#define MOVES(T, CALL, ROOT_KEEPS)                                                             \
  {                                                                                            \
    static T source[70], dest[140];                                                            \
    for (int at = 0; at < 70; ++at) source[at] = (T)(rank + at), dest[at] = 99;                \
    CALL(broadcast, dest, source, 2, size - 1);                                                \
    EXPECT(dest[1] == (T)(ROOT_KEEPS && rank == size - 1 ? 99 : size) && dest[2] == 99);       \
    CALL(fcollect, dest, source, 2);                                                           \
    for (int at = 0; at < 2 * size; ++at) EXPECT(dest[at] == (T)(at / 2 + at % 2));            \
    CALL(collect, dest, source, (size_t)rank % 3);                                             \
    for (int from = 0, at = 0; from < size; ++from)                                            \
      for (int k = 0; k < from % 3; ++k) EXPECT(dest[at++] == (T)(from + k));                  \
    CALL(alltoall, dest, source, 2);                                                           \
    for (int at = 0; at < 2 * size; ++at) EXPECT(dest[at] == (T)(at / 2 + 2 * rank + at % 2)); \
    for (int at = 0; at < 140; ++at) dest[at] = 99;                                            \
    CALL(alltoalls, dest, source, 3, 2, 2);                                                    \
    for (int at = 0; at < 6 * size; ++at)                                                      \
      EXPECT(dest[at] == (T)(at % 3 != 0 ? 99 : at / 6 + 2 * (2 * rank + at / 3 % 2)));        \
    CALL(fcollect, NULL, NULL, 0);                                                             \
  }
#define ON_WORLD(NAME, ...) EXPECT(NAME(SHMEM_TEAM_WORLD, __VA_ARGS__) == 0)
#define GENERIC(VERB, DEST, ...) ON_WORLD(shmem_##VERB, (double*)DEST, __VA_ARGS__)
#define MEM(VERB, ...) ON_WORLD(shmem_##VERB##mem, __VA_ARGS__)
#define SET_32(VERB, ...) shmem_##VERB##32(__VA_ARGS__, me % 2, 1, size, sync)
#define SET_64(VERB, ...) shmem_##VERB##64(__VA_ARGS__, me % 2, 1, size, sync)
#define TYPED(VERB, ...) ON_WORLD(VERB, __VA_ARGS__)
#define TYPED_MOVES(N, T)                                                                  \
  {                                                                                        \
    typedef int Exchange(shmem_team_t, T*, const T*, size_t);                              \
    __typeof__(&shmem_##N##_broadcast) const broadcast = shmem_##N##_broadcast;            \
    __typeof__(&shmem_##N##_alltoalls) const alltoalls = shmem_##N##_alltoalls;            \
    Exchange *const fcollect = shmem_##N##_fcollect, *const collect = shmem_##N##_collect, \
                    *const alltoall = shmem_##N##_alltoall;                                \
    MOVES(T, TYPED, 0)                                                                     \
  }

/* Each PE gives VALUE, which may use `pe`. FOLD combines `all` and `value`. */
#define REDUCE(N, T, OP, VALUE, FOLD)                                      \
  {                                                                        \
    static T source, dest, work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];            \
    T all = 0;                                                             \
    for (int pe = 0; pe < pes; ++pe) {                                     \
      const T value = (T)(VALUE);                                          \
      all = (T)(pe == 0 ? value : (FOLD));                                 \
      if (pe == me) source = value;                                        \
    }                                                                      \
    ON_WORLD(shmem_##N##_##OP##_reduce, &dest, &source, 1);                \
    shmem_##N##_##OP##_to_all(&source, &source, 1, 0, 0, pes, work, sync); \
    EXPECT(dest == all && source == all);                                  \
  }
#define BITS(N, T)                         \
  REDUCE(N, T, and, 127 - pe, all & value) \
  REDUCE(N, T, or, pe + 16, all | value) REDUCE(N, T, xor, 3 * pe + 1, all ^ value)
#define EXTREMES(N, T)                                 \
  REDUCE(N, T, max, pe - 1, value > all ? value : all) \
  REDUCE(N, T, min, 1 - pe, value < all ? value : all)
#define ARITHMETIC(N, T)                                                                        \
  REDUCE(N, T, sum, pe + 2, all + value) REDUCE(N, T, prod, pe < 3 ? pe + 2 : 1, all * value) { \
    static T one, sum;                                                                          \
    one = 1, sum = 9;                                                                           \
    ON_WORLD(shmem_##N##_sum_exscan, &sum, &one, 1);                                            \
    ON_WORLD(shmem_##N##_sum_inscan, &one, &one, 1);                                            \
    EXPECT(sum == (T)me && one == (T)(me + 1));                                                 \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* NOLINTBEGIN(bugprone-integer-division): the expected values are whole numbers. */
/* NOLINTNEXTLINE(readability-function-size): its macros repeat for each type. */
static void test_moves(void) {
  int rank = me, size = pes;
  RMA_TYPES(TYPED_MOVES)
  MOVES(double, GENERIC, 0)
  MOVES(char, MEM, 0)
  /* The even and the odd PEs are two sets at once. */
  rank = me / 2;
  size = (pes + 1 - me % 2) / 2;
  MOVES(int32_t, SET_32, 1)
  shmem_barrier(me % 2, 1, size, sync);
  shmem_sync(me % 2, 1, size, sync);
  MOVES(int64_t, SET_64, 1)
  for (int at = 0; at < SHMEM_SYNC_SIZE; ++at) EXPECT(sync[at] == SHMEM_SYNC_VALUE);
}
/* NOLINTEND(bugprone-integer-division) */

/* NOLINTNEXTLINE(readability-function-size): its macros repeat for each type. */
static void test_reductions(void) {
  INTEGER_TYPES(BITS);
  RMA_TYPES(EXTREMES);
  RMA_TYPES(ARITHMETIC);
  ARITHMETIC(complexf, float _Complex);
  REDUCE(complexd, double _Complex, prod, 1 + I, all * value);
}

/* Between the heap and variables, and long enough to be copied only once. */
static void test_long_calls(void) {
  enum { count = 20000 };
  static long variables[count];
  long* const block = shmem_malloc(sizeof variables);
  for (int at = 0; at < count; ++at) variables[at] = at + me;
  ON_WORLD(shmem_max_reduce, block, variables, count);
  ON_WORLD(shmem_sum_reduce, block, block, count);
  ON_WORLD(shmem_broadcast, variables, block, count, 0);
  ON_WORLD(shmem_broadcast, variables, variables, count, pes - 1);
  ON_WORLD(shmem_sum_inscan, block, variables, count);
  ON_WORLD(shmem_or_reduce, variables, variables, count);
  for (long at = 0; at < count; ++at)
    EXPECT(variables[at] == (at + pes - 1) * pes && block[at] == variables[at] * (me + 1));
  shmem_free(block);
}

void test_collectives(void) {
  test_moves();
  test_reductions();
  test_long_calls();
}
