/* `faults NAME` breaks one rule on 3 PEs, and `faults NAME corrected` keeps it. A comment marks
 * the lines that the report must name. */
#include <shmem.h>
#include <stdlib.h>
#include <string.h>

static int corrected, me;
static int data, flag;
static long word, values[4];

static void missing_fence(void) {
  if (me == 0) {
    shmem_p(&data, 7, 1); /* missing_fence */
    if (corrected) shmem_fence();
    shmem_p(&flag, 1, 1);
  } else if (me == 1) {
    shmem_wait_until(&flag, SHMEM_CMP_EQ, 1); /* missing_fence */
    if (data != 7) abort();
  }
}

static void fence_on_another_context(void) {
  shmem_ctx_t ctx;
  shmem_ctx_create(0, &ctx);
  if (me == 0) {
    shmem_p(ctx, &data, 7, 1); /* fence_on_another_context */
    corrected ? shmem_ctx_quiet(ctx) : shmem_fence();
    shmem_atomic_inc(&flag, 1);
  } else if (me == 1) {
    shmem_wait_until(&flag, SHMEM_CMP_EQ, 1);
    if (data != 7) abort();
  }
}

static void fence_for_quiet(void) {
  if (me == 0) {
    shmem_p(&data, 7, 1); /* fence_for_quiet */
    corrected ? shmem_quiet() : shmem_fence();
    shmem_p(&flag, 1, 2);
  } else if (me == 2) {
    shmem_wait_until(&flag, SHMEM_CMP_EQ, 1);
    shmem_get(&data, &data, 1, 1); /* fence_for_quiet */
  }
}

static void fence_seen_by_nobody(void) {
  if (me != 0) return;
  shmem_p(&data, 7, 1); /* fence_seen_by_nobody */
  shmem_fence();
  shmem_p(&flag, 1, 1);
  if (corrected) shmem_quiet();
  shmem_get(&data, &data, 1, 1); /* fence_seen_by_nobody */
}

static void another_signal(void) {
  static uint64_t signals[2];
  const long source[2] = {1, 2};
  if (me == 0) {
    shmem_put_signal(values, source, 2, &signals[0], 1, SHMEM_SIGNAL_SET, 1); /* another_signal */
    shmem_put_signal(values + 2, source, 2, &signals[1], 1, SHMEM_SIGNAL_SET, 1);
  } else if (me == 1) {
    shmem_signal_wait_until(&signals[corrected ? 0 : 1], SHMEM_CMP_EQ, 1);
    shmem_get(&word, values, 1, me); /* another_signal */
  }
}

static void no_barrier_before_a_sum(void) {
  shmem_p(&word, 1, (me + 1) % 3); /* no_barrier_before_a_sum */
  if (corrected) shmem_barrier_all();
  shmem_sum_reduce(SHMEM_TEAM_WORLD, values, &word, 1); /* no_barrier_before_a_sum */
}

static void different_dests(void) {
  shmem_sum_reduce(SHMEM_TEAM_WORLD, values + (corrected ? 0 : me), &word, 1); /* different_dests */
}

static void sync_for_barrier(void) {
  long* const block = shmem_calloc(1000, sizeof *block);
  shmem_p(block + 600, 7, (me + 1) % 3); /* sync_for_barrier */
  corrected ? shmem_barrier_all() : shmem_sync_all();
  for (int at = 590; at < 610; ++at) word += block[at];
}

static void get_after_put(void) {
  if (me != 0) return;
  shmem_p(&word, 7, 1); /* get_after_put */
  if (corrected) shmem_quiet();
  shmem_g(&word, 1); /* get_after_put */
}

static void two_puts(void) {
  if (me != 0) return;
  shmem_p(&word, 7, 1); /* two_puts */
  if (corrected) shmem_fence();
  shmem_p(&word, 8, 1); /* two_puts */
}

static void source_reused(void) {
  long source[4] = {1, 2, 3, 4};
  if (me != 0) return;
  shmem_put_nbi(values, source, 4, 1); /* source_reused */
  if (corrected) shmem_quiet();
  source[2] = 0;
  shmem_quiet();
}

static void put_and_put(void) {
  if (me != 0) shmem_p(&values[corrected ? me : 0], me, 0); /* put_and_put */
}

static void put_and_atomic(void) {
  if (me == 1) shmem_p(&word, 5, 0); /* put_and_atomic */
  if (corrected) shmem_barrier_all();
  if (me == 2) shmem_atomic_add(&word, 1, 0); /* put_and_atomic */
}

static void not_symmetric(void) {
  long local = 0;
  if (me == 0) shmem_p(corrected ? &word : &local, 1, 1); /* not_symmetric */
}

static void after_free(void) {
  long* const block = shmem_malloc(64);
  if (!corrected) shmem_free(block);
  if (me == 0) shmem_p(block, 1, 1); /* after_free */
}

static void past_the_end(void) {
  long* const block = shmem_malloc(64);
  shmem_malloc(64);
  if (me == 0) shmem_put(block + (corrected ? 4 : 6), values, 4, 1); /* past_the_end */
}

static void different_roots(void) {
  shmem_broadcast(SHMEM_TEAM_WORLD, values, &word, 1, corrected ? 0 : me / 2); /* different_roots */
}

static void different_sizes(void) {
  shmem_malloc(corrected || me != 2 ? 64 : 128); /* different_sizes */
}

static void different_blocks(void) {
  void* const blocks[] = {shmem_malloc(64), shmem_malloc(64)};
  shmem_free(blocks[corrected ? 0 : me / 2]); /* different_blocks */
}

static void lock_not_held(void) {
  if (me == (corrected ? 0 : 1)) shmem_set_lock(&word);
  shmem_barrier_all();
  if (me == 0) shmem_clear_lock(&word); /* lock_not_held */
}

int main(int argc, char** argv) {
  shmem_init();
  me = shmem_my_pe();
  corrected = argc > 2;
#define CASE(NAME) \
  if (strcmp(argv[1], #NAME) == 0) NAME()
  CASE(missing_fence);
  CASE(fence_on_another_context);
  CASE(fence_for_quiet);
  CASE(fence_seen_by_nobody);
  CASE(another_signal);
  CASE(no_barrier_before_a_sum);
  CASE(different_dests);
  CASE(sync_for_barrier);
  CASE(get_after_put);
  CASE(two_puts);
  CASE(source_reused);
  CASE(put_and_put);
  CASE(put_and_atomic);
  CASE(not_symmetric);
  CASE(after_free);
  CASE(past_the_end);
  CASE(different_roots);
  CASE(different_sizes);
  CASE(different_blocks);
  CASE(lock_not_held);
  shmem_finalize();
  return 0;
}
