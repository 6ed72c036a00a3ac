// subject TASK N: a job of pairs of cores for count_test.sh, in the interface that a macro names.
#include <math.h>
#include <stdlib.h>
#include <string.h>

static char line[8];
static int rank;

#if defined(WITH_MPI)
#include <mpi.h>
static void begin(void) { MPI_Init(NULL, NULL), MPI_Comm_rank(MPI_COMM_WORLD, &rank); }
static void end(void) { MPI_Finalize(); }
static void give(void) { MPI_Send(line, 8, MPI_CHAR, rank ^ 1, 0, MPI_COMM_WORLD); }
static void take(void) {
  MPI_Recv(line, 8, MPI_CHAR, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
#elif defined(WITH_SHMEM)
#include <shmem.h>
static long given, taken, arrived;
static void begin(void) { shmem_init(), rank = shmem_my_pe(); }
static void end(void) { shmem_finalize(); }
static void give(void) { shmem_long_p(&arrived, ++given, rank ^ 1); }
static void take(void) {
  for (++taken; !shmem_long_test(&arrived, SHMEM_CMP_GE, taken);) continue;
}
#else
#include <RCCE.h>
static void begin(void) { RCCE_init(NULL, NULL), rank = RCCE_ue(); }
static void end(void) { RCCE_finalize(); }
static void give(void) { RCCE_send(line, 8, rank ^ 1); }
static void take(void) { RCCE_recv(line, 8, rank ^ 1); }
#endif

static volatile double sink = 1;
char from[1 << 20], to[1 << 20];

static void work(long n) {
  for (long i = 0; i < n; ++i) sink = sink * 0.5 + 1;
}

static void ping_pong(long n) {
  for (long i = 0; i < n; ++i) rank % 2 == 0 ? (give(), take()) : (take(), give());
}

static void uneven(long n) {
  for (long i = 0; i < n; ++i) {
    if (i % 4 == rank) work(n);
    ping_pong(1);
  }
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const char* const task = argv[1];
  const long n = strtol(argv[2], NULL, 10);
  work(1000);  // Before the job, and so free.
  begin();
#ifdef RCCE_H
  if (strcmp(task, "slow") == 0) RCCE_set_frequency_divider(6, NULL), ping_pong(1), work(n);
#endif
  if (strcmp(task, "work") == 0) work(n);
  if (strcmp(task, "talk") == 0) ping_pong(n);
  if (strcmp(task, "uneven") == 0) uneven(n);
  if (strcmp(task, "starve") == 0) take();
  if (strcmp(task, "copy") == 0) memcpy(to, from, (size_t)n);
  if (strcmp(task, "set") == 0) memset(to, 1, (size_t)n);
  if (strcmp(task, "sine") == 0) {
    for (long i = 0; i < n; ++i) sink = sin(sink);
  }
  end();
  return line[0];
}
