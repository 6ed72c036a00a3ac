/* The core of OpenSHMEM, each part checked. It also runs under oshrun. Its status names the first
 * check that fails. */
#include <shmem.h>

enum { count = 16 };

static long inbox[count];
static long counter;
static long lock;
static int arrived;
static int guarded = 100;
static const int primes[] = {2, 3, 5};

static void check(int holds, int status) {
  if (!holds) shmem_global_exit(status);
}

int main(void) {
  shmem_init();
  const int pe = shmem_my_pe();
  const int pes = shmem_n_pes();
  const int next = (pe + 1) % pes;
  const int previous = (pe + pes - 1) % pes;
  long* const own = shmem_malloc(sizeof inbox);
  check(own != NULL, 10);

  for (int i = 0; i < count; ++i) own[i] = 100L * pe + i;
  shmem_long_put(inbox, own, count, next);
  shmem_fence();
  shmem_int_p(&arrived, 1, next);
  shmem_int_wait_until(&arrived, SHMEM_CMP_EQ, 1);
  check(inbox[count - 1] == 100L * previous + count - 1, 11);

  shmem_barrier_all();
  shmem_long_get(inbox, own, count, next);
  check(inbox[3] == 100L * next + 3 && shmem_int_g(&primes[2], next) == 5, 12);

  shmem_long_atomic_add(&counter, pe + 1, 0);
  shmem_set_lock(&lock);
  shmem_int_p(&guarded, shmem_int_g(&guarded, 0) + 1, 0);
  shmem_clear_lock(&lock);
  shmem_barrier_all();
  check(shmem_long_atomic_fetch(&counter, 0) == (long)pes * (pes + 1) / 2, 13);
  check(guarded == (pe == 0 ? 100 + pes : 100), 14);

  shmem_long_broadcast(SHMEM_TEAM_WORLD, inbox, own, count, pes - 1);
  check(inbox[5] == 100L * (pes - 1) + 5, 15);
  shmem_sync_all();
  shmem_long_sum_reduce(SHMEM_TEAM_WORLD, inbox, own, count);
  check(inbox[1] == 50L * pes * (pes - 1) + pes, 16);

  shmem_free(own);
  shmem_finalize();
  return 0;
}
