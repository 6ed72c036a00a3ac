/* A distributed hash table that counts keys. Any PE may insert any key at any time: the key's hash
 * picks a PE and a slot, and atomics claim the slot and count, while the owner does its own work.
 *
 *   hash_table [KEYS FOR EACH PE] */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
  uint64_t key; /* 0 in a free slot. */
  uint64_t count;
} Slot;

static Slot* slots;
static size_t slot_count;

static uint64_t hash(uint64_t key) {
  key *= 0x9e3779b97f4a7c15;
  return key ^ key >> 32;
}

static int owner_of(uint64_t key) { return (int)(hash(key) % (uint64_t)shmem_n_pes()); }

/* The address of this PE's slot names the owner's twin of it. */
static Slot* probe(uint64_t key, size_t attempt) {
  return &slots[(hash(hash(key)) + attempt) % slot_count];
}

static void insert(uint64_t key) {
  for (size_t attempt = 0; attempt < slot_count; ++attempt) {
    Slot* const slot = probe(key, attempt);
    const uint64_t found = shmem_atomic_compare_swap(&slot->key, 0, key, owner_of(key));
    if (found != 0 && found != key) continue;
    shmem_atomic_inc(&slot->count, owner_of(key));
    return;
  }
  fputs("the table is full\n", stderr);
  shmem_global_exit(1);
}

static uint64_t count_of(uint64_t key) {
  for (size_t attempt = 0; attempt < slot_count; ++attempt) {
    Slot slot;
    shmem_getmem(&slot, probe(key, attempt), sizeof slot, owner_of(key));
    if (slot.key == key || slot.key == 0) return slot.count;
  }
  return 0;
}

static double seconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  /* From the first call on, so that a double keeps the nanoseconds. */
  static time_t first = -1;
  if (first < 0) first = now.tv_sec;
  return (double)(now.tv_sec - first) + (double)now.tv_nsec / 1e9;
}

int main(int argc, char** argv) {
  static long wrong;
  const uint64_t keys = argc > 1 ? strtoull(argv[1], NULL, 10) : 1000;
  shmem_init();
  const uint64_t me = (uint64_t)shmem_my_pe();
  const uint64_t pes = (uint64_t)shmem_n_pes();
  slot_count = 2 * keys + 64;
  slots = shmem_calloc(slot_count, sizeof *slots);
  if (slots == NULL || keys == 0) {
    fputs("usage: hash_table [KEYS FOR EACH PE], at least 1 and few enough for the heap\n", stderr);
    shmem_global_exit(2);
  }

  /* Each PE inserts its own keys and its neighbour's, so that every key is counted twice. */
  const double start = seconds();
  for (uint64_t index = 0; index < 2 * keys; ++index)
    insert(1 + (me * keys + index) % (pes * keys));
  shmem_barrier_all();
  const double time = seconds() - start;

  for (uint64_t index = 0; index < keys; ++index) wrong += count_of(1 + me * keys + index) != 2;
  shmem_sum_reduce(SHMEM_TEAM_WORLD, &wrong, &wrong, 1);
  if (me == 0) {
    printf("%ld wrong counts; %.2f million insertions a second\n", wrong,
           (double)(2 * keys * pes) / time / 1e6);
  }
  shmem_finalize();
  return wrong != 0;
}
