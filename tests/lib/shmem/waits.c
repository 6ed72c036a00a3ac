/* Waits and tests. */
#include "tests/lib/shmem/cases.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WAITS(T, F)                                                                               \
  {                                                                                               \
    static T x[4];                                                                                \
    const T values[4] = {0, 5, 9, (T) - 1};                                                       \
    const int odd_only[4] = {1, 0, 7, 0}, none[4] = {1, 1, 1, 1};                                 \
    size_t found[4] = {9, 9, 9, 9};                                                               \
    EXPECT(shmem_##F##test(x, SHMEM_CMP_GT, 0) == 0 &&                                            \
           shmem_##F##test_all(x, 4, NULL, SHMEM_CMP_NE, 0) == 0);                                \
    EXPECT(shmem_##F##test_any(x, 4, NULL, SHMEM_CMP_NE, 0) == SIZE_MAX);                         \
    EXPECT(shmem_##F##test_some(x, 4, found, NULL, SHMEM_CMP_NE, 0) == 0);                        \
    shmem_barrier_all();                                                                          \
    shmem_##F##p(x + 1, 5, right);                                                                \
    shmem_##F##p(x + 3, (T) - 1, right);                                                          \
    EXPECT(shmem_##F##wait_until_any(x, 4, NULL, SHMEM_CMP_NE, 0) % 2 == 1);                      \
    EXPECT(shmem_##F##wait_until_some(x, 4, found, NULL, SHMEM_CMP_EQ, (T) - 1) == 1 &&           \
           found[0] == 3);                                                                        \
    shmem_##F##wait_until(x + 1, SHMEM_CMP_GE, 5);                                                \
    shmem_##F##wait_until_all(x, 4, odd_only, SHMEM_CMP_NE, 0);                                   \
    shmem_##F##wait_until_all_vector(x, 4, odd_only, SHMEM_CMP_EQ, values);                       \
    EXPECT(shmem_##F##test(x + 3, SHMEM_CMP_LT, 0) == ((T) - 1 < 1) &&                            \
           shmem_##F##test(x + 1, SHMEM_CMP_LE, 5) == 1);                                         \
    EXPECT(shmem_##F##test_all_vector(x, 4, odd_only, SHMEM_CMP_EQ, values) == 1);                \
    EXPECT(shmem_##F##test_any_vector(x, 4, NULL, SHMEM_CMP_NE, values) == 2);                    \
    EXPECT(shmem_##F##wait_until_any_vector(x, 4, NULL, SHMEM_CMP_LT, values) == 2);              \
    EXPECT(shmem_##F##test_some_vector(x, 4, found, NULL, SHMEM_CMP_EQ, values) == 3);            \
    EXPECT(shmem_##F##wait_until_some_vector(x, 4, found, odd_only, SHMEM_CMP_EQ, values) == 2 && \
           found[0] + found[1] == 4);                                                             \
    const size_t first = shmem_##F##test_any(x, 4, NULL, SHMEM_CMP_NE, 0);                        \
    EXPECT(first + shmem_##F##test_any(x, 4, NULL, SHMEM_CMP_NE, 0) == 4);                        \
    for (size_t count = 0; count <= 4; count += 4) {                                              \
      shmem_##F##wait_until_all(x, count, none, SHMEM_CMP_EQ, 77);                                \
      EXPECT(shmem_##F##test_all(x, count, none, SHMEM_CMP_EQ, 77) == 1);                         \
      EXPECT(shmem_##F##wait_until_any(x, count, none, SHMEM_CMP_EQ, 0) == SIZE_MAX);             \
      EXPECT(shmem_##F##wait_until_some(x, count, found, none, SHMEM_CMP_EQ, 0) == 0);            \
    }                                                                                             \
  }
#define WAITS_OF(N, T) WAITS(T, N##_)
#define OLD_WAIT(N, T)           \
  {                              \
    static T x;                  \
    shmem_##N##_p(&x, 2, right); \
    shmem_##N##_wait(&x, 0);     \
    EXPECT(x == 2);              \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* A token passes round, and each PE waits for it in another way. */
static void test_loops(void) {
  static long token[5], many[1000];
  for (int way = 0; way < 5; ++way) {
    if (me == 0) shmem_atomic_set(&token[way], 1, right);
    while (way == 0 && !shmem_test(&token[way], SHMEM_CMP_EQ, 1)) continue;
    while (way == 1 && shmem_g(&token[way], me) == 0) continue;
    while (way == 2 && shmem_atomic_fetch_add(&token[way], 0, me) == 0) continue;
    if (way == 3) shmem_wait(&token[way], 0);
    if (way == 4) (shmem_wait_until)(&token[way], SHMEM_CMP_EQ, 1);
    if (me != 0) shmem_atomic_set(&token[way], 1, right);
  }
  shmem_p(&many[900], 1, right);
  EXPECT(shmem_wait_until_any(many, 1000, NULL, SHMEM_CMP_EQ, 1) == 900);
}

void test_waits(void) {
  SYNC_TYPES(WAITS_OF)
  WAITS(unsigned short, )
  OLD_TYPES(OLD_WAIT) OLD_WAIT(short, short) test_loops();
}
