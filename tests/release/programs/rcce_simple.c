/* RCCE's simple interface: messages, collectives, communicators, shared memory, errors and power.
   With the argument `emulated` it also checks virtual time. With `identity`, each core only prints
   who it is, and the other arguments. */
#include "check.h"

static char buffer[20001];
static int global_rank = -1;

/* In the order of their values. */
static const int errors[] = {RCCE_ERROR_TARGET,
                             RCCE_ERROR_SOURCE,
                             RCCE_ERROR_ID,
                             RCCE_ERROR_MESSAGE_LENGTH,
                             RCCE_ERROR_FLAG_UNDEFINED,
                             RCCE_ERROR_NUM_UES,
                             RCCE_ERROR_DATA_OVERLAP,
                             RCCE_ERROR_ALIGNMENT,
                             RCCE_ERROR_DEBUG_FLAG,
                             RCCE_ERROR_FLAG_NOT_IN_COMM_BUFFER,
                             RCCE_ERROR_FLAG_STATUS_UNDEFINED,
                             RCCE_ERROR_FLAG_NOT_ALLOCATED,
                             RCCE_ERROR_VAL_UNDEFINED,
                             RCCE_ERROR_INVALID_ERROR_CODE,
                             RCCE_ERROR_RPC_NOT_ALLOCATED,
                             RCCE_ERROR_RPC_INTERNAL,
                             RCCE_ERROR_MULTIPLE_RPC_REQUESTS,
                             RCCE_ERROR_FDIVIDER,
                             RCCE_ERROR_FREQUENCY_EXCEEDED,
                             RCCE_ERROR_NO_ACTIVE_RPC_REQUEST,
                             RCCE_ERROR_STALE_RPC_REQUEST,
                             RCCE_ERROR_COMM_UNDEFINED,
                             RCCE_ERROR_ILLEGAL_OP,
                             RCCE_ERROR_ILLEGAL_TYPE,
                             RCCE_ERROR_MALLOC,
                             RCCE_ERROR_COMM_INITIALIZED,
                             RCCE_ERROR_CORE_NOT_IN_HOSTFILE};

static void constants(void) {
  int i;
  for (i = 0; i < 27; ++i) CHECK(errors[i] == RCCE_ERROR_BASE + 1 + i);
  CHECK(RCCE_SUCCESS == 0 && RCCE_FLAG_UNSET == 0 && RCCE_FLAG_SET == 1 && RCCE_MAXNP == 48);
  CHECK(RCCE_LINE_SIZE == 32 && LOG2_LINE_SIZE == 5 && RCCE_BUFF_SIZE_MAX == 8192);
  CHECK(RCCE_SHM_SIZE_MAX == 64 << 20 && strcmp(_RCCE, RCCE_VERSION) == 0);
  CHECK(RCCE_COMM_WORLD.initialized == RCCE_COMM_INITIALIZED);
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
  barrier();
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
  barrier();
  if (ME == 0) {
    OK(RCCE_send(buffer, 1, 1));
    CHECK(*receiving == 1);
  } else if (ME == 1) {
    for (start = RCCE_wtime(); RCCE_wtime() < start + 0.001;) continue;
    *receiving = 1;
    OK(RCCE_recv(buffer, 1, 0));
  }
  barrier();
  RCCE_shfree((t_vcharp)receiving);
}

static void polling_for_a_message(void) {
  int done = 1;
  OK(RCCE_recv_test(buffer, 9000, PREVIOUS, &done));
  CHECK(!done);
  barrier();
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

/* Bit `rank % 5` of `aux` is the colour. */
static int by_pattern(int rank, void* aux) { return *(int*)aux >> rank % 5 & 1; }

/* Only the first five groups get a part of the MPB, so later ones take another path. */
static void many_splits(void) {
  RCCE_COMM comm, copy;
  int round, pattern, rank, size, other;
  for (round = 0; round < 12; ++round) {
    pattern = round;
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
    CHECK(comm.initialized == RCCE_COMM_NOT_INITIALIZED);
    CHECK(RCCE_barrier(&comm) == RCCE_ERROR_COMM_INITIALIZED);
    OK(RCCE_barrier(&copy));
  }
}

static void shared_memory_and_locks(void) {
  t_vcharp all = RCCE_shmalloc(64 << 20);
  volatile int* counter;
  int i;
  CHECK(all != NULL && RCCE_shmalloc(32) == NULL);
  all[(64 << 20) - 1 - ME] = 1;
  RCCE_shflush();
  barrier();
  CHECK(all[(64 << 20) - 1 - NEXT] == 1);
  RCCE_shfree(all);

  counter = (volatile int*)RCCE_shmalloc(sizeof(int));
  if (ME == 0) *counter = 0;
  OK(RCCE_DCMflush());
  barrier();
  for (i = 0; i < 10; ++i) {
    int seen;
    OK(RCCE_acquire_lock(CORES - 1));
    RC_cache_invalidate();
    seen = *counter;
    RCCE_fence();
    *counter = seen + 1;
    OK(RCCE_release_lock(CORES - 1));
  }
  while (*counter < 10 * CORES) RCCE_shflush();
  barrier();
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

  OK(RCCE_debug_set(RCCE_DEBUG_ALL));
  OK(RCCE_debug_unset(RCCE_DEBUG_SYNCH));
  OK(RCCE_debug_unset(RCCE_DEBUG_COMM));
  OK(RCCE_debug_unset(RCCE_DEBUG_RPC));
  OK(RCCE_debug_unset(RCCE_DEBUG_DEBUG));
  OK(RCCE_debug_unset(RCCE_DEBUG_ALL));
}

static int by_letter(const void* a, const void* b) { return *(const char*)a - *(const char*)b; }

static void sorting(void) {
  strcpy(buffer, "tile");
  RCCE_qsort(buffer, 4, 1, by_letter);
  CHECK(strcmp(buffer, "eilt") == 0);
}

/* Reading the clock costs some cycles, whatever the frequency. */
static double time_of_fixed_work(void) {
  const double start = RCCE_wtime();
  int i;
  for (i = 0; i < 99; ++i) RCCE_wtime();
  return RCCE_wtime() - start;
}

/* The SCC's six domains, each of 2 x 2 tiles in a mesh of 6 x 4. */
static int domain_of(int rank) { return RC_COREID[rank] / 24 * 3 + RC_COREID[rank] % 12 / 4; }

static void domains(void) {
  int rank, size = 0;
  for (rank = 0; rank < CORES; ++rank) {
    if (domain_of(rank) == domain_of(ME)) CHECK(RCCE_P_COMM.member[size++] == rank);
  }
  CHECK(RCCE_power_domain() == domain_of(ME) && RCCE_power_domain_size() == size);
  CHECK(RCCE_power_domain_master() == RCCE_P_COMM.member[0] && RCCE_P_COMM.size == size);
  OK(RCCE_barrier(&RCCE_P_COMM));
}

static void a_master(void) {
  RCCE_REQUEST first, second;
  int divider, level;
  CHECK(RCCE_wait_power(&first) == RCCE_ERROR_NO_ACTIVE_RPC_REQUEST);
  OK(RCCE_set_frequency_divider(2, &divider)); /* 800 MHz: the default level allows 875. */
  OK(RCCE_iset_power(4, &first, &divider, &level));
  CHECK(divider == 4 && level == 0);
  CHECK(RCCE_iset_power(3, &second, &divider, &level) == RCCE_ERROR_MULTIPLE_RPC_REQUESTS);
  OK(RCCE_wait_power(&first));
  CHECK(RCCE_set_frequency_divider(3, &divider) == RCCE_ERROR_FDIVIDER && divider == 4);
  OK(RCCE_iset_power(2, &second, &divider, &level));
  CHECK(level == 4 && RCCE_wait_power(&first) == RCCE_ERROR_STALE_RPC_REQUEST);
  OK(RCCE_wait_power(&second));
  OK(RCCE_iset_power(RCCE_POWER_DEFAULT, &first, &divider, &level));
  CHECK(divider == 3 && level == 1);
  OK(RCCE_wait_power(&first));
  CHECK(RCCE_iset_power(1, &first, &divider, &level) == RCCE_ERROR_FDIVIDER);
  CHECK(RCCE_set_frequency_divider(17, &divider) == RCCE_ERROR_FDIVIDER);
  CHECK(RCCE_iset_power(3, NULL, &divider, &level) == RCCE_ERROR_RPC_NOT_ALLOCATED);
}

/* Only the master of domain 0 has an effect, and that is on all of its domain. */
static void a_slower_clock(int is_virtual) {
  RCCE_REQUEST request;
  double ratio = time_of_fixed_work();
  int divider, level;
  barrier();
  if (ME == 0) OK(RCCE_set_frequency_divider(12, &divider));
  if (ME != RCCE_power_domain_master()) {
    OK(RCCE_iset_power(16, &request, &divider, &level));
    OK(RCCE_wait_power(&request));
  }
  barrier();
  ratio = time_of_fixed_work() / ratio / (domain_of(ME) == domain_of(0) ? 4 : 1);
  CHECK(!is_virtual || (ratio > 0.99 && ratio < 1.01));
}

static int identity(int count, char** words) {
  int i;
  printf("rank %d of %d, core %d", ME, CORES, RC_COREID[ME]);
  for (i = 0; i < count; ++i) printf(" [%s]", words[i]);
  printf("\n");
  return 0; /* RCCE_finalize may be left out. */
}

int RCCE_APP(int argc, char** argv) {
  OK(RCCE_init(&argc, &argv));
  if (argc > 1 && strcmp(argv[1], "identity") == 0) return identity(argc - 2, argv + 2);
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
  domains();
  if (ME == RCCE_power_domain_master()) a_master();
  barrier();
  a_slower_clock(argc > 1 && strcmp(argv[1], "emulated") == 0);
  barrier();
  if (ME == 0) puts("passed");
  return RCCE_finalize();
}
