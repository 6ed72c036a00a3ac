/* Atomics and locks. */
#include "tests/lib/shmem/cases.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
/* Only this PE touches `x` on its right. `F` and the last arguments are as in transfers.c. */
#define EXTENDED(T, F, ...)                                               \
  {                                                                       \
    static T x = 3;                                                       \
    T old[2] = {0};                                                       \
    EXPECT(shmem_##F##atomic_fetch(__VA_ARGS__ & x, right) == 3);         \
    shmem_##F##atomic_set(__VA_ARGS__ & x, (T) - 5, right);               \
    shmem_fence();                                                        \
    EXPECT(shmem_##F##atomic_swap(__VA_ARGS__ & x, 7, right) == (T) - 5); \
    shmem_##F##atomic_swap_nbi(__VA_ARGS__ old, &x, 8, right);            \
    shmem_quiet();                                                        \
    shmem_##F##atomic_fetch_nbi(__VA_ARGS__ old + 1, &x, right);          \
    shmem_barrier_all();                                                  \
    EXPECT(old[0] == 7 && old[1] == 8 && x == 8);                         \
  }
#define STANDARD(T, F, ...)                                                                   \
  {                                                                                           \
    static T x[6], total;                                                                     \
    T old[3] = {9, 9, 9};                                                                     \
    EXPECT(shmem_##F##atomic_compare_swap(__VA_ARGS__ x, 1, 5, right) == 0);                  \
    EXPECT(shmem_##F##atomic_compare_swap(__VA_ARGS__ x, 0, (T) - 1, right) == 0);            \
    EXPECT(shmem_##F##atomic_fetch_inc(__VA_ARGS__ x, right) == (T) - 1);                     \
    EXPECT(shmem_##F##atomic_fetch_add(__VA_ARGS__ x + 2, (T) - 4, right) == 0);              \
    shmem_##F##atomic_compare_swap_nbi(__VA_ARGS__ old, x + 3, 0, 6, right);                  \
    shmem_##F##atomic_fetch_inc_nbi(__VA_ARGS__ old + 1, x + 4, right);                       \
    shmem_##F##atomic_fetch_add_nbi(__VA_ARGS__ old + 2, x + 5, 2, right);                    \
    shmem_##F##atomic_inc(__VA_ARGS__ & total, 0);                                            \
    shmem_##F##atomic_add(__VA_ARGS__ & total, 2, 0);                                         \
    shmem_barrier_all();                                                                      \
    EXPECT(x[0] == 0 && x[1] == 0 && x[2] == (T) - 4 && x[3] == 6 && x[4] == 1 && x[5] == 2); \
    EXPECT(old[0] == 0 && old[1] == 0 && old[2] == 0 && total == (T)(me == 0 ? 3 * pes : 0)); \
  }
#define BITWISE(T, F, ...)                                                          \
  {                                                                                 \
    static T x[9] = {12, 12, 12, 12, 12, 12, 12, 12, 12};                           \
    T old[3] = {0};                                                                 \
    shmem_##F##atomic_and(__VA_ARGS__ x, 10, right);                                \
    shmem_##F##atomic_or(__VA_ARGS__ x + 1, 10, right);                             \
    shmem_##F##atomic_xor(__VA_ARGS__ x + 2, 10, right);                            \
    EXPECT(shmem_##F##atomic_fetch_and(__VA_ARGS__ x + 3, 10, right) == 12);        \
    EXPECT(shmem_##F##atomic_fetch_or(__VA_ARGS__ x + 4, 10, right) == 12);         \
    EXPECT(shmem_##F##atomic_fetch_xor(__VA_ARGS__ x + 5, 10, right) == 12);        \
    shmem_##F##atomic_fetch_and_nbi(__VA_ARGS__ old, x + 6, 10, right);             \
    shmem_##F##atomic_fetch_or_nbi(__VA_ARGS__ old + 1, x + 7, 10, right);          \
    shmem_##F##atomic_fetch_xor_nbi(__VA_ARGS__ old + 2, x + 8, 10, right);         \
    shmem_barrier_all();                                                            \
    for (int at = 0; at < 9; at += 3)                                               \
      EXPECT(x[at] == 8 && x[at + 1] == 14 && x[at + 2] == 6 && old[at / 3] == 12); \
  }
#define OLD_EXTENDED(T, F)                                                          \
  {                                                                                 \
    static T x;                                                                     \
    shmem_##F##set(&x, 4, right);                                                   \
    shmem_fence();                                                                  \
    EXPECT(shmem_##F##swap(&x, 5, right) == 4 && shmem_##F##fetch(&x, right) == 5); \
  }
#define OLD_STANDARD(T, F)                                                              \
  {                                                                                     \
    static T x;                                                                         \
    shmem_##F##inc(&x, right);                                                          \
    shmem_##F##add(&x, 2, right);                                                       \
    shmem_fence();                                                                      \
    EXPECT(shmem_##F##finc(&x, right) == 3 && shmem_##F##fadd(&x, 2, right) == 4);      \
    EXPECT(shmem_##F##cswap(&x, 6, 1, right) == 6 && shmem_##F##fetch(&x, right) == 1); \
  }
#define BOTH(FAMILY, N, T) FAMILY(T, N##_, ) FAMILY(T, ctx_##N##_, SHMEM_CTX_DEFAULT, )
#define EXTENDED_OF(N, T) BOTH(EXTENDED, N, T)
#define STANDARD_OF(N, T) BOTH(STANDARD, N, T)
#define BITWISE_OF(N, T) BOTH(BITWISE, N, T)
#define OLD_EXTENDED_OF(N, T) OLD_EXTENDED(T, N##_)
#define OLD_STANDARD_OF(N, T) OLD_STANDARD(T, N##_)
/* NOLINTEND(bugprone-macro-parentheses) */

/* This knows that the high half of one PE's variable counts them. */
static long requests_for(const long* lock) {
  long count = 0;
  for (int pe = 0; pe < pes; ++pe) count += shmem_atomic_fetch(lock, pe) >> 32;
  return count;
}

static void test_locks(void) {
  static long lock, other;
  static int guarded, order[16], next;
  for (int turn = 0; turn < 20; ++turn) {
    if (turn % 2 == 0) {
      shmem_set_lock(&lock);
    } else {
      while (shmem_test_lock(&lock) != 0) continue;
    }
    shmem_p(&guarded, shmem_g(&guarded, 0) + 1, 0);
    shmem_clear_lock(&lock);
  }
  if (me == 0) EXPECT(shmem_test_lock(&other) == 0);
  shmem_barrier_all();
  EXPECT(shmem_g(&guarded, 0) == 20 * pes && shmem_test_lock(&other) == 1);
  shmem_barrier_all();

  /* PE 0 holds it until the others have asked in the order of their numbers. */
  while (requests_for(&other) < (me == 0 ? pes : me)) continue;
  if (me != 0) shmem_set_lock(&other);
  shmem_p(&order[shmem_atomic_fetch_inc(&next, 0)], me, 0);
  shmem_clear_lock(&other);
  shmem_barrier_all();
  for (int at = 0; me == 0 && at < pes; ++at) EXPECT(order[at] == at);
}

/* NOLINTNEXTLINE(readability-function-size): its macros repeat for each type. */
void test_atomics(void) {
  AMO_TYPES(EXTENDED_OF);
  REAL_TYPES(EXTENDED_OF);
  AMO_TYPES(STANDARD_OF);
  BITWISE_TYPES(BITWISE_OF);
  OLD_TYPES(OLD_EXTENDED_OF);
  REAL_TYPES(OLD_EXTENDED_OF);
  OLD_TYPES(OLD_STANDARD_OF);
  EXTENDED(float, , );
  STANDARD(size_t, , SHMEM_CTX_DEFAULT, );
  BITWISE(int64_t, , );
  OLD_EXTENDED(double, );
  OLD_STANDARD(int, );
  test_locks();
}
