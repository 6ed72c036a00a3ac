/* Symmetric variables and the heap. SHMEM_SYMMETRIC_SIZE is 64m. */
#include <sys/wait.h>
#include <unistd.h>

#include "tests/lib/shmem/cases.h"

int initialised = 42;
static long stored_early;
static char large[300 << 20];
static const int constant[2] = {7, 8};

__attribute__((constructor)) static void store_early(void) {
  stored_early = 9;
  large[sizeof large / 2] = 5;
}

static void test_variables(void) {
  int local = 0;
  int* const from_malloc = malloc(sizeof *from_malloc);
  EXPECT(shmem_g(&initialised, right) == 42 && shmem_g(&stored_early, right) == 9);
  EXPECT(shmem_g(&large[sizeof large / 2], right) == 5 && shmem_g(&constant[1], right) == 8);
  EXPECT(shmem_addr_accessible(large, right) == 1 && !shmem_addr_accessible(large, pes));
  EXPECT(!shmem_addr_accessible(&local, right) && !shmem_addr_accessible(from_malloc, right));
  EXPECT(shmem_ptr(&initialised, me) == &initialised && shmem_ptr(&local, me) == NULL);
  free(from_malloc);

  shmem_p(&large[sizeof large - 1], (char)(me + 1), right);
  shmem_barrier_all();
  const pid_t child = fork();
  if (child == 0) {
    const int has_copy = initialised == 42 && large[sizeof large - 1] == left + 1;
    initialised = 0;
    large[sizeof large - 1] = 0;
    exit(!has_copy);
  }
  int status = -1;
  EXPECT(waitpid(child, &status, 0) == child && status == 0);
  EXPECT(initialised == 42 && large[sizeof large - 1] == left + 1);
}

static void test_pointers(void) {
  static long flag;
  long* const far = shmem_team_ptr(SHMEM_TEAM_WORLD, &flag, right);
  const int shared = shmem_team_translate_pe(SHMEM_TEAM_WORLD, right, SHMEM_TEAM_SHARED) >= 0;
  EXPECT((far != NULL) == shared && far == shmem_ptr(&flag, right));
  EXPECT(shmem_team_ptr(SHMEM_TEAM_INVALID, &flag, 0) == NULL &&
         shmem_team_my_pe(SHMEM_TEAM_SHARED) >= 0);
  if (far == NULL) return;
  if (me == 0) usleep(20000);
  *(volatile long*)far = 1;
  shmem_wait_until(&flag, SHMEM_CMP_EQ, 1);
}

static void expect_symmetric(long* block) {
  EXPECT(block != NULL);
  shmem_p(block, me + 1, right);
  shmem_wait_until(block, SHMEM_CMP_EQ, left + 1);
  shmem_barrier_all();
  EXPECT(shmem_atomic_fetch_inc(block, right) == me + 1 && shmem_g(block, right) == me + 2);
}

static void test_heap(void) {
  /* These are not collective. */
  if (me == 0)
    EXPECT(shmem_malloc(0) == NULL && shmem_calloc(0, 8) == NULL && shmem_align(8, 0) == NULL);
  if (me == 0) shmem_free(NULL);
  EXPECT(shmem_malloc(65 << 20) == NULL && shmem_malloc(SIZE_MAX) == NULL &&
         shmem_calloc(SIZE_MAX / 2, 4) == NULL);

  char* const dirty = shmalloc(5000);
  memset(dirty, 1, 5000);
  shfree(dirty);
  char* bytes = shmem_calloc(1000, 5);
  EXPECT(bytes[4999] == 0 && (uintptr_t)bytes % _Alignof(max_align_t) == 0);
  bytes[10] = (char)(me + 1);
  EXPECT(shmem_realloc(bytes, 65 << 20) == NULL && bytes[10] == me + 1);
  bytes = shrealloc(bytes, 100000);
  EXPECT(shmem_g(bytes + 10, right) == right + 1);
  bytes = shmem_realloc(bytes, 11);
  EXPECT(bytes[10] == me + 1 && shmem_realloc(bytes, 0) == NULL);

  for (size_t alignment = 2; alignment <= 32 << 20; alignment *= 16) {
    long* const block = alignment == 2 ? shmemalign(alignment, 8) : shmem_align(alignment, 8);
    EXPECT((uintptr_t)block % alignment == 0);
    expect_symmetric(block);
    shmem_free(block);
  }
  long* const blocks[] = {shmem_realloc(NULL, 8),
                          shmem_malloc_with_hints(64, SHMEM_MALLOC_ATOMICS_REMOTE | 1 << 20),
                          shmem_malloc_with_hints(64, SHMEMX_MALLOC_MPB),
                          shmem_malloc_with_hints(20 << 20, SHMEMX_MALLOC_MPB)};
  for (int at = 0; at < 4; ++at) {
    *blocks[at] = 0;
    shmem_barrier_all();
    expect_symmetric(blocks[at]);
    shmem_free(blocks[at]);
  }
}

void test_memory(void) {
  test_variables();
  test_pointers();
  test_heap();
}
