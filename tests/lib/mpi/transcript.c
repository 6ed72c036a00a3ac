/* transcript SEED ROUNDS [verbose]. With `verbose`, each rank also prints each record. */
#include "tests/lib/mpi/transcript.h"

#include <inttypes.h>
#include <stdio.h>

int me, ranks, left, right;

static uint64_t shared_state, own_state, digest;
static int verbose;
static void* blocks[4096];
static int block_count;

static uint32_t next(uint64_t* state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*state >> 33);
}

int draw(int bound) { return (int)(next(&shared_state) % (uint32_t)bound); }

int* numbers(int count) {
  int* const block = malloc(sizeof(int) * (size_t)(count + 1));
  for (int i = 0; i <= count; ++i) block[i] = (int)(next(&own_state) % 19) - 9;
  EXPECT(block_count < LENGTH(blocks));
  return blocks[block_count++] = block;
}

int draw_length(void) {
  const int bounds[] = {2, 16, 300, 2100, 9000};
  return draw(bounds[draw(LENGTH(bounds))]);
}

void record_at(const void* bytes, size_t count, const char* file, int line) {
  for (size_t i = 0; i < count; ++i)
    digest = (digest ^ ((const uint8_t*)bytes)[i]) * 0x100000001b3U;
  digest = digest * 31 + count + 1;
  if (verbose) printf("%d %s:%d %016" PRIx64 "\n", me, file, line, digest);
}

void record_status(const MPI_Status* status, MPI_Datatype type) {
  int count, elements;
  MPI_Count long_elements;
  MPI_Get_count(status, type, &count);
  MPI_Get_elements(status, type, &elements);
  MPI_Get_elements_x(status, type, &long_elements);
  const int64_t all[] = {status->MPI_SOURCE, status->MPI_TAG, count, elements, long_elements};
  RECORD_ALL(all, LENGTH(all));
}

void record_class(int code) {
  MPI_Error_class(code, &code);
  if (verbose) printf("rank %d gets the class %d\n", me, code);
  RECORD(code);
}

void expect_at(int condition, const char* text, const char* file, int line) {
  if (condition) return;
  printf("rank %d, %s:%d: not so: %s\n", me, file, line, text);
  MPI_Abort(WORLD, 1);
}

static void run(const char* name, void (*test)(void), int rounds) {
  digest = 0;
  for (int round = 0; round < rounds; ++round) {
    test();
    while (block_count > 0) free(blocks[--block_count]);
  }
  uint64_t all[most_ranks];
  MPI_Gather(&digest, 1, MPI_UINT64_T, all, 1, MPI_UINT64_T, 0, WORLD);
  if (me != 0) return;
  RECORD_ALL(all, ranks);
  printf("%s %016" PRIx64 "\n", name, digest);
}

int main(int argc, char** argv) {
  int before, after, ended, level;
  MPI_Initialized(&before);
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  MPI_Initialized(&after);
  MPI_Finalized(&ended);
  MPI_Comm_rank(WORLD, &me);
  MPI_Comm_size(WORLD, &ranks);
  EXPECT(!before && after && !ended && level >= MPI_THREAD_FUNNELED);
  EXPECT(argc >= 3 && ranks <= most_ranks);
  left = (me + ranks - 1) % ranks;
  right = (me + 1) % ranks;
  shared_state = strtoull(argv[1], NULL, 10);
  own_state = shared_state * most_ranks + (uint64_t)me;
  const int rounds = (int)strtol(argv[2], NULL, 10);
  verbose = argc > 3;

  run("environment", test_environment, 1);
  run("errors", test_errors, 1);
  run("info", test_info, 1);
  run("attributes", test_attributes, 1);
  run("datatypes", test_datatypes, 10 * rounds);
  run("messages", test_messages, rounds);
  run("buffered-mode", test_buffered_mode, rounds);
  run("probes", test_probes, rounds);
  run("completion", test_completion, rounds);
  run("groups", test_groups, rounds);
  run("communicators", test_communicators, rounds);
  run("collectives", test_collectives, rounds);
  run("operators", test_operators, 1);
  run("topologies", test_topologies, rounds);
  run("window-objects", test_window_objects, 1);
  run("windows", test_windows, rounds);

  MPI_Finalize();
  MPI_Finalized(&ended);
  return !ended;
}
