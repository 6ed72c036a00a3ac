/* RCCE's simple interface: messages, collectives, communicators, shared memory and errors. */
#include "tests/lib/rcce/check.h"

static char buffer[20001];
static int global_rank = -1;

static void constants(void) {
  CHECK(RCCE_ERROR_TARGET == 1234322 && RCCE_ERROR_ID == 1234324);
  CHECK(RCCE_ERROR_CORE_NOT_IN_HOSTFILE == 1234348 && RCCE_POWER_DEFAULT == -99999);
  CHECK(RCCE_SUM == 23232323 && RCCE_PROD == 23232326 && RCCE_DOUBLE == 63636366);
  CHECK(strncmp(RCCE_VERSION, "1.1", 3) == 0 && PAD32byte(33) == 64 && PAD32byte(32) == 32);
  CHECK(RCCE_IAM == ME && RCCE_NP == CORES && RC_COREID[ME] == RC_MY_COREID);
}

static void each_core_has_its_own_globals_and_a_large_stack(void) {
  volatile char large[4 << 20];
  size_t i;
  for (i = 0; i < sizeof large; i += 65536) large[i] = (char)ME;
  global_rank = ME;
  meet();
  CHECK(global_rank == ME && large[0] == (char)ME);
}

static void messages(void) {
  static const size_t sizes[] = {1, 24, 25, 32, 57, 4096, 8192, 20000};
  int i;
  for (i = 0; i < 8; ++i) {
    memset(buffer, -1, sizeof buffer);
    if (ME == 0) fill(buffer, sizes[i], i);
    if (ME != 0) OK(RCCE_recv(buffer, sizes[i], PREVIOUS));
    OK(RCCE_send(buffer, sizes[i], NEXT));
    if (ME == 0) OK(RCCE_recv(buffer, sizes[i], PREVIOUS));
    CHECK(is_filled(buffer, sizes[i], i) && buffer[sizes[i]] == (char)-1);
  }
  OK(RCCE_send(NULL, 0, NEXT));
  OK(RCCE_recv(NULL, 0, NEXT));
}

static void lengths_that_differ(void) {
  fill(buffer, 200, ME);
  if (ME == 0) {
    OK(RCCE_send(buffer, 64, 1));
    OK(RCCE_send(buffer, 40, 1));
    OK(RCCE_send(buffer, 200, 1));
  } else if (ME == 1) {
    buffer[40] = (char)-1;
    OK(RCCE_recv(buffer, 40, 0));
    OK(RCCE_recv(buffer, 64, 0));
    CHECK(RCCE_recv(buffer, 40, 0) == RCCE_ERROR_MESSAGE_LENGTH);
    CHECK(is_filled(buffer, 40, 0) && buffer[40] == (char)-1);
  }
}

static void a_send_waits_for_its_receive(void) {
  volatile int* receiving = (volatile int*)RCCE_shmalloc(sizeof(int));
  double start;
  if (ME == 1) *receiving = 0;
  meet();
  if (ME == 0) {
    OK(RCCE_send(buffer, 1, 1));
    CHECK(*receiving == 1);
  } else if (ME == 1) {
    for (start = RCCE_wtime(); RCCE_wtime() < start + 0.001;) continue;
    *receiving = 1;
    OK(RCCE_recv(buffer, 1, 0));
  }
  meet();
  RCCE_shfree((t_vcharp)receiving);
}

static void polling_for_a_message(void) {
  int done = 1;
  OK(RCCE_recv_test(buffer, 9000, PREVIOUS, &done));
  CHECK(!done);
  meet();
  fill(buffer, 9000, ME);
  if (ME == 0) OK(RCCE_send(buffer, 9000, 1));
  while (ME == 1 && !done) OK(RCCE_recv_test(buffer, 9000, 0, &done));
  CHECK(is_filled(buffer, 9000, ME == 1 ? 0 : ME));
}

#define CHECK_REDUCTIONS(T, type)                                                   \
  {                                                                                 \
    T in[2], out[2];                                                                \
    in[0] = (T)(comm.my_rank + 1);                                                  \
    in[1] = (T)(comm.my_rank < 2 ? -3 : 1);                                         \
    OK(RCCE_allreduce((char*)in, (char*)out, 1, type, RCCE_SUM, comm));             \
    CHECK(2 * (int)out[0] == comm.size * (comm.size + 1));                          \
    OK(RCCE_allreduce((char*)in, (char*)out, 2, type, RCCE_MIN, comm));             \
    CHECK(out[0] == 1 && out[1] == -3);                                             \
    OK(RCCE_allreduce((char*)&in[1], (char*)&in[1], 1, type, RCCE_PROD, comm));     \
    CHECK(in[1] == (comm.size > 1 ? 9 : -3));                                       \
    OK(RCCE_reduce((char*)in, (char*)out, 1, type, RCCE_MAX, comm.size - 1, comm)); \
    CHECK((int)out[0] == (comm.my_rank == comm.size - 1 ? comm.size : 1));          \
  }

static void collectives(RCCE_COMM comm) {
  const int root = comm.size / 2;
  OK(RCCE_barrier(&comm));
  fill(buffer, 3001, ME);
  OK(RCCE_bcast(buffer, 3001, root, comm));
  CHECK(is_filled(buffer, 3001, comm.member[root]));
  CHECK_REDUCTIONS(int, RCCE_INT)
  CHECK_REDUCTIONS(long, RCCE_LONG)
  CHECK_REDUCTIONS(float, RCCE_FLOAT)
  CHECK_REDUCTIONS(double, RCCE_DOUBLE)
}

static void a_long_reduction(RCCE_COMM comm) {
  static int values[9000];
  int i;
  for (i = 0; i < 9000; ++i) values[i] = i;
  OK(RCCE_allreduce((char*)values, (char*)values, 9000, RCCE_INT, RCCE_SUM, comm));
  for (i = 0; i < 9000; ++i) CHECK(values[i] == i * comm.size);
}

/* The bits of `aux` deal the first cores to two groups, and the others follow suit. */
static int by_pattern(int rank, void* aux) { return *(int*)aux >> rank % 5 & 1; }

/* More different groups than get teams, and each of them twice. */
static void many_splits(void) {
  RCCE_COMM comm, copy;
  int round, pattern, rank, size, other;
  for (round = 0; round < 24; ++round) {
    pattern = round % 12;
    OK(RCCE_comm_split(by_pattern, &pattern, &comm));
    copy = comm;
    OK(RCCE_comm_size(copy, &size));
    OK(RCCE_comm_rank(copy, &rank));
    CHECK(size == copy.size && rank == copy.my_rank && copy.member[rank] == ME);
    for (other = CORES - 1; other >= 0; --other) {
      if (by_pattern(other, &pattern) == by_pattern(ME, &pattern)) {
        --size;
        CHECK(size >= 0 && copy.member[size] == other);
      }
    }
    CHECK(size == 0);
    collectives(copy);
    if (round == 1 || round == 11) a_long_reduction(copy);
    OK(RCCE_comm_free(&comm));
    CHECK(RCCE_barrier(&comm) == RCCE_ERROR_COMM_INITIALIZED);
  }
}

static void shared_memory_and_locks(void) {
  t_vcharp all = RCCE_shmalloc(64 << 20);
  volatile int* counter;
  int i;
  CHECK(all != NULL && RCCE_shmalloc(32) == NULL);
  all[(64 << 20) - 1 - ME] = 1;
  RCCE_shflush();
  meet();
  CHECK(all[(64 << 20) - 1 - NEXT] == 1);
  RCCE_shfree(all);

  counter = (volatile int*)RCCE_shmalloc(sizeof(int));
  if (ME == 0) *counter = 0;
  OK(RCCE_DCMflush());
  meet();
  for (i = 0; i < 10; ++i) {
    int seen;
    OK(RCCE_acquire_lock(CORES - 1));
    seen = *counter;
    RCCE_fence();
    *counter = seen + 1;
    OK(RCCE_release_lock(CORES - 1));
  }
  while (*counter < 10 * CORES) RCCE_shflush();
  meet();
  CHECK(*counter == 10 * CORES);
}

static void misuse(void) {
  const RCCE_COMM world = RCCE_COMM_WORLD;
  int done;
  CHECK(RCCE_send(buffer, 1, CORES) == RCCE_ERROR_ID && RCCE_recv(buffer, 1, -1) == RCCE_ERROR_ID);
  CHECK(RCCE_send(buffer, 1, ME) == RCCE_ERROR_ID && RCCE_recv(buffer, 1, ME) == RCCE_ERROR_ID);
  CHECK(RCCE_send(buffer, (size_t)-8, NEXT) == RCCE_ERROR_MESSAGE_LENGTH);
  CHECK(RCCE_send(NULL, 1, NEXT) == RCCE_ERROR_SOURCE);
  CHECK(RCCE_recv(NULL, 1, NEXT) == RCCE_ERROR_TARGET);
  CHECK(RCCE_recv_test(buffer, 1, CORES, &done) == RCCE_ERROR_ID);
  CHECK(RCCE_acquire_lock(-1) == RCCE_ERROR_ID && RCCE_release_lock(CORES) == RCCE_ERROR_ID);
  CHECK(RCCE_bcast(buffer, 1, CORES, world) == RCCE_ERROR_ID);
  CHECK(RCCE_bcast(buffer, (size_t)-8, 0, world) == RCCE_ERROR_MESSAGE_LENGTH);
  CHECK(RCCE_reduce(buffer, buffer, 1, RCCE_INT, RCCE_SUM, -1, world) == RCCE_ERROR_ID);
  CHECK(RCCE_allreduce(buffer, buffer, 1, RCCE_INT, 0, world) == RCCE_ERROR_ILLEGAL_OP);
  CHECK(RCCE_allreduce(buffer, buffer, 1, 0, RCCE_SUM, world) == RCCE_ERROR_ILLEGAL_TYPE);
  CHECK(RCCE_allreduce(buffer, buffer + 4, 2, RCCE_INT, RCCE_SUM, world) ==
        RCCE_ERROR_DATA_OVERLAP);
  CHECK(RCCE_barrier(NULL) == RCCE_ERROR_COMM_UNDEFINED);
  CHECK(RCCE_comm_split(by_pattern, NULL, NULL) == RCCE_ERROR_COMM_UNDEFINED);
}

static void error_texts(void) {
  char text[RCCE_MAX_ERROR_STRING];
  int code, length;
  for (code = RCCE_ERROR_TARGET; code <= RCCE_ERROR_CORE_NOT_IN_HOSTFILE; ++code) {
    OK(RCCE_error_string(code, text, &length));
    CHECK(length > 0 && (size_t)length == strlen(text));
  }
  CHECK(RCCE_error_string(code, text, &length) == RCCE_ERROR_INVALID_ERROR_CODE);
  CHECK(RCCE_debug_set(7) == RCCE_ERROR_DEBUG_FLAG && RCCE_debug_unset(7) == RCCE_ERROR_DEBUG_FLAG);

  /* The test's script looks for the one report that this makes. */
  OK(RCCE_debug_set(RCCE_DEBUG_ALL));
  OK(RCCE_debug_unset(RCCE_DEBUG_SYNCH));
  RCCE_barrier(NULL);
  if (ME == 0) RCCE_send(buffer, 1, -1);
  OK(RCCE_debug_unset(RCCE_DEBUG_ALL));
}

static int by_letter(const void* a, const void* b) { return *(const char*)a - *(const char*)b; }

static void sorting(void) {
  strcpy(buffer, "tile");
  RCCE_qsort(buffer, 4, 1, by_letter);
  CHECK(strcmp(buffer, "eilt") == 0);
}

/* It never calls RCCE_finalize. */
int RCCE_APP(int argc, char** argv) {
  OK(RCCE_init(&argc, &argv));
  constants();
  each_core_has_its_own_globals_and_a_large_stack();
  misuse();
  messages();
  lengths_that_differ();
  a_send_waits_for_its_receive();
  polling_for_a_message();
  collectives(RCCE_COMM_WORLD);
  many_splits();
  messages();
  shared_memory_and_locks();
  error_texts();
  sorting();
  return pass();
}
