/* `jobs NAME [NUMBER]`: what concerns a whole job. */
#include <pthread.h>
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { threads = 3, rounds = 30 };
static int me, pes, number;
static long flag, counter, turns[threads], sums[threads];
static shmem_team_t teams[threads];

static void require(int condition) {
  if (!condition) abort();
}

/* The threads take turns in an order that differs among the PEs, while all use their own teams. */
static void* work(void* argument) {
  const int self = (int)(intptr_t)argument;
  shmem_ctx_t ctx;
  require(shmem_ctx_create(SHMEM_CTX_PRIVATE, &ctx) == 0);
  for (int round = 1; round <= rounds; ++round) {
    shmem_atomic_inc(ctx, &counter, (me + 1) % pes);
    shmem_p(ctx, &turns[(self + 1) % threads], round, (me + 1) % pes);
    shmem_ctx_quiet(ctx);
    shmem_wait_until(&turns[self], SHMEM_CMP_GE, round);
    shmem_team_t copy;
    require(shmem_team_split_strided(teams[self], 0, 1, pes, NULL, 0, &copy) == 0);
    sums[self] = self + round;
    shmem_sum_reduce(copy, &sums[self], &sums[self], 1);
    require(sums[self] == pes * (self + round));
    shmem_team_destroy(copy);
    if (self == me % threads) shmem_free(shmem_malloc(100));
  }
  shmem_ctx_destroy(ctx);
  return NULL;
}

static void many_threads(void) {
  pthread_t all[threads];
  for (int at = 0; at < threads; ++at)
    shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, pes, NULL, 0, &teams[at]);
  for (intptr_t at = 0; at < threads; ++at) pthread_create(&all[at], NULL, work, (void*)at);
  for (int at = 0; at < threads; ++at) pthread_join(all[at], NULL);
  shmem_barrier_all();
  require(counter == threads * rounds);
}

static void* store_late(void* argument) {
  usleep(300000);
  __atomic_store_n(&flag, 1, __ATOMIC_RELEASE);
  return argument;
}

static void another_thread_stores(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, store_late, NULL);
  shmem_wait_until(&flag, SHMEM_CMP_EQ, 1);
  pthread_join(thread, NULL);
}

static void target_makes_no_call(void) {
  if (me == 0) shmem_atomic_add(&flag, shmem_g(&counter, 1) + 1, 1);
  while (me == 1 && *(volatile long*)&flag == 0) continue;
}

static void global_exit(void) {
  printf("[%d]", me);
  shmem_barrier_all();
  if (me == 1) shmem_global_exit(number);
  /* On the emulator, a PE that stays outside the library stops time. */
  if (me == 2 && shmem_ptr(&flag, 0) != NULL) pause();
  shmem_wait_until(&flag, SHMEM_CMP_EQ, 1);
}

static void early_failure(void) {
  if (me == 1) exit(number);
}

static void endless_poll(void) {
  while (number == 0 ? !shmem_test(&flag, SHMEM_CMP_EQ, 1) : shmem_g(&flag, 0) == 0) continue;
}

static long microseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* PE 1 polls while PE 0 lets 100 microseconds pass. The host's sleep takes no emulated time. */
static void clocks(void) {
  struct timeval before, after;
  const long start = microseconds(CLOCK_MONOTONIC);
  gettimeofday(&before, NULL);
  usleep(50000);
  while (me == 0 && microseconds(CLOCK_MONOTONIC) < start + 100) continue;
  if (me == 0) shmem_p(&flag, 1, 1);
  while (me == 1 && number == 0 && !shmem_test(&flag, SHMEM_CMP_EQ, 1)) continue;
  while (me == 1 && number == 1 && !shmem_g(&flag, 1)) continue;
  while (me == 1 && number == 2 && *(volatile long*)&flag == 0) shmem_quiet();
  gettimeofday(&after, NULL);
  const long passed[] = {microseconds(CLOCK_MONOTONIC) - start,
                         (after.tv_sec - before.tv_sec) * 1000000 + after.tv_usec - before.tv_usec};
  for (int at = 0; at < 2; ++at) require(passed[at] > 90 && passed[at] < 110);
  require(labs(microseconds(CLOCK_REALTIME) / 1000000 - time(NULL)) <= 1);
}

/* Only what is touched takes memory. */
static void heap_of_mib(void) {
  const size_t bytes = (size_t)number << 20;
  char* const block = shmem_calloc(bytes, 1);
  if (block == NULL) exit(4);
  shmem_p(block + bytes - 1, 1, (me + 1) % pes);
  shmem_barrier_all();
  long size = 0, resident = 0;
  FILE* const memory = fopen("/proc/self/statm", "r");
  require(memory != NULL && fscanf(memory, "%ld %ld", &size, &resident) == 2); /* NOLINT */
  require(block[bytes - 1] == 1 && resident * getpagesize() < 64 << 20);
}

static void misuse(void) {
  shmem_team_t team;
  shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, pes, NULL, 0, &team);
  shmem_team_destroy(team);
  if (number == 0) shmem_p(&flag, 1, pes);
  if (number == 1) shmem_p(SHMEM_CTX_INVALID, &flag, 1, 0);
  if (number == 2) shmem_team_sync(team);
  if (number == 3) shmem_wait_until(&flag, 99, 0);
  if (number == 4) shmem_iput(turns, sums, 0, 1, 2, 0);
  if (number == 5) shmem_barrier(1 - me, 0, 1, NULL);
  if (number == 6) shmem_free(&flag);
  if (number == 7) shmem_broadcast(SHMEM_TEAM_WORLD, turns, sums, 1, pes);
  if (number == 8) shmem_finalize(), shmem_quiet();
}

int main(int argc, char** argv) {
  int level = 0;
  shmem_init_thread(
      strcmp(argv[1], "many_threads") == 0 ? SHMEM_THREAD_MULTIPLE : SHMEM_THREAD_SINGLE, &level);
  me = shmem_my_pe();
  pes = shmem_n_pes();
  number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
#define CASE(NAME) \
  if (strcmp(argv[1], #NAME) == 0) NAME()
  CASE(many_threads);
  CASE(another_thread_stores);
  CASE(target_makes_no_call);
  CASE(global_exit);
  CASE(early_failure);
  CASE(endless_poll);
  CASE(clocks);
  CASE(heap_of_mib);
  CASE(misuse);
  return 0;
}
