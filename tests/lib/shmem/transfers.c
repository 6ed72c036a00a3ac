/* Puts and gets. Each PE writes to its right and reads from its left. */
#include "tests/lib/shmem/cases.h"

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression) */
static shmem_ctx_t ctx;
static uint64_t signal;

/* `F` is what follows shmem_ in each name, up to the verb. The last arguments are the context. */
#define EXERCISE(T, F, ...)                                                                     \
  {                                                                                             \
    T* const inbox = shmem_calloc(24, sizeof(T));                                               \
    const T own[4] = {(T)(me + 1), 2, 3, 4};                                                    \
    T got[12] = {0};                                                                            \
    signal = 0;                                                                                 \
    shmem_barrier_all();                                                                        \
    shmem_##F##put(__VA_ARGS__ inbox, own, 2, right);                                           \
    shmem_##F##put_nbi(__VA_ARGS__ inbox + 2, own, 2, right);                                   \
    shmem_##F##p(__VA_ARGS__ inbox + 4, (T)9, right);                                           \
    shmem_##F##iput(__VA_ARGS__ inbox + 5, own, 3, 2, 2, right);                                \
    shmem_##F##ibput(__VA_ARGS__ inbox + 10, own, 3, 2, 2, 2, right);                           \
    shmem_##F##put_signal(__VA_ARGS__ inbox + 16, own, 2, &signal, 5, SHMEM_SIGNAL_ADD, right); \
    shmem_##F##put_signal_nbi(__VA_ARGS__ inbox + 18, own + 2, 2, &signal, 2, SHMEM_SIGNAL_ADD, \
                              right);                                                           \
    EXPECT(shmem_signal_wait_until(&signal, SHMEM_CMP_GE, 7) == 7 && inbox[17] == 2 &&          \
           inbox[19] == 4);                                                                     \
    shmem_ctx_quiet(ctx);                                                                       \
    shmem_barrier_all();                                                                        \
    const T first = (T)(left + 1);                                                              \
    const T expected[] = {first, 2, first, 2, 9, first, 0, 0, 3, 0, first,                      \
                          2,     0, 3,     4, 0, first, 2, 3, 4, 0};                            \
    for (int at = 0; at < 21; ++at) EXPECT(inbox[at] == expected[at]);                          \
    shmem_##F##get(__VA_ARGS__ got, inbox, 2, right);                                           \
    shmem_##F##get_nbi(__VA_ARGS__ got + 2, inbox + 4, 1, right);                               \
    shmem_##F##iget(__VA_ARGS__ got + 3, inbox + 5, 2, 3, 2, right);                            \
    shmem_##F##ibget(__VA_ARGS__ got + 6, inbox + 10, 2, 3, 2, 2, right);                       \
    shmem_ctx_quiet(ctx);                                                                       \
    shmem_quiet();                                                                              \
    const T fetched[] = {own[0], 2, 9, own[0], 0, 3, own[0], 2, 3, 4, 0};                       \
    for (int at = 0; at < 11; ++at) EXPECT(got[at] == fetched[at]);                             \
    EXPECT(shmem_##F##g(__VA_ARGS__ inbox + 8, right) == 3);                                    \
    shmem_free(inbox);                                                                          \
  }
#define DEFINE(N, T) \
  static void test_##N(void) { EXERCISE(T, N##_, ) EXERCISE(T, ctx_##N##_, ctx, ) }
RMA_TYPES(DEFINE)
#define CALL(N, T) test_##N();

static void test_generic(void){EXERCISE(signed char, , ) EXERCISE(long double, , ctx, )}
#define SIZED(BITS)                                                                          \
  {                                                                                          \
    enum { each = BITS / 8 };                                                                \
    static char inbox[8 * each];                                                             \
    char own[2 * each], got[8 * each] = {0}, expected[8 * each] = {0};                       \
    memset(own, me + 1, sizeof own);                                                         \
    for (int at = 0; at < 8 * each; ++at)                                                    \
      expected[at] = (char)(at / each == 3 || at / each == 7 ? 0 : me + 1);                  \
    shmem_put##BITS(inbox, own, 1, right);                                                   \
    shmem_ctx_put##BITS##_nbi(SHMEM_CTX_DEFAULT, inbox + each, own, 1, right);               \
    shmem_iput##BITS(inbox + 2 * each, own, 2, 1, 2, right);                                 \
    shmem_put##BITS##_signal(inbox + 5 * each, own, 1, &signal, 1, SHMEM_SIGNAL_SET, right); \
    shmem_ibput##BITS(inbox + 6 * each, own, 1, 1, 1, 1, right);                             \
    shmem_quiet();                                                                           \
    shmem_get##BITS(got, inbox, 2, right);                                                   \
    shmem_iget##BITS(got + 2 * each, inbox + 2 * each, 1, 1, 2, right);                      \
    shmem_ibget##BITS(got + 4 * each, inbox + 4 * each, 1, 1, 1, 2, right);                  \
    shmem_get##BITS##_nbi(got + 6 * each, inbox + 6 * each, 2, right);                       \
    shmem_barrier_all();                                                                     \
    EXPECT(memcmp(got, expected, sizeof got) == 0);                                          \
  }
/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */

static void test_sized(void) {
  SIZED(8) SIZED(16) SIZED(32) SIZED(64) SIZED(128)
}

static void test_order(void) {
  static char text[300000], copy[sizeof text];
  static int flag;
  shmem_putmem(NULL, NULL, 0, right);
  shmem_getmem_nbi(NULL, NULL, 0, right);
  shmem_ctx_fence(SHMEM_CTX_INVALID);
  shmem_ctx_quiet(SHMEM_CTX_INVALID);
  shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, NULL, 0);
  memset(copy, 'a' + me, sizeof copy);
  shmem_ctx_putmem_nbi(ctx, text, copy, sizeof text, right);
  shmem_ctx_fence(ctx);
  shmem_p(ctx, &flag, 1, right);
  shmem_ctx_session_stop(ctx);
  shmem_wait_until(&flag, SHMEM_CMP_NE, 0);
  EXPECT(text[0] == 'a' + left && text[sizeof text - 1] == 'a' + left);
  shmem_ctx_pe_quiet(ctx, &right, 1);

  shmem_barrier_all();
  shmem_signal_set(&signal, 100, me);
  shmem_barrier_all();
  for (int pe = 0; pe < pes; ++pe) shmem_signal_add(ctx, &signal, 2, pe);
  shmem_ctx_quiet(ctx);
  shmem_barrier_all();
  EXPECT(shmem_signal_fetch(&signal) == 100 + 2 * (uint64_t)pes);
  shmem_barrier_all();
}

void test_transfers(void) {
  EXPECT(shmem_ctx_create(SHMEM_CTX_PRIVATE, &ctx) == 0);
  RMA_TYPES(CALL)
  test_generic();
  test_sized();
  test_order();
  shmem_ctx_destroy(ctx);
}
