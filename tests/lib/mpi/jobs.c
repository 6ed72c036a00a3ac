/* jobs NAME: what programs rely on beyond the standard, and the ways in which a job ends. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define EXPECT(...)  \
  ((__VA_ARGS__) ? 0 \
                 : (printf("line %d: not so: %s\n", __LINE__, #__VA_ARGS__), MPI_Abort(WORLD, 1)))

static int me, ranks, left, right;

/* More and longer messages than any mailbox holds, of which the last is received first. */
static void buffering(void) {
  enum { count = 150, longest = 2048 };
  static int data[longest];
  for (int i = 0; i < count; ++i) {
    MPI_Request request;
    const int length = 1 + i * 97 % longest;
    data[0] = data[length - 1] = i + me;
    if (i % 2) MPI_Send(data, length, MPI_INT, right, i, WORLD);
    if (i % 2) continue;
    MPI_Isend(data, length, MPI_INT, right, i, WORLD, &request);
    MPI_Wait(&request, IGNORE);
  }
  MPI_Barrier(WORLD);
  for (int i = 0; i < count; ++i) {
    MPI_Status status;
    MPI_Recv(data, longest, MPI_INT, left, i == 0 ? count - 1 : MPI_ANY_TAG, WORLD, &status);
    const int tag = status.MPI_TAG;
    EXPECT(tag == (i + count - 1) % count && data[0] == tag + left);
    EXPECT(data[tag * 97 % longest] == tag + left);
  }
}

/* Rank 0 makes no call until the others have its message, and have put to its window. */
static void absent_owner(void) {
  static int message[2048] = {42};
  volatile int* arrived;
  MPI_Win win;
  MPI_Alloc_mem(sizeof *arrived, MPI_INFO_NULL, (void*)&arrived);
  *arrived = 0;
  MPI_Win_create((void*)arrived, sizeof *arrived, 1, MPI_INFO_NULL, WORLD, &win);
  if (me == 0) MPI_Send(message, 2048, MPI_INT, 1, 0, WORLD);
  while (me == 0 && *arrived != 42) usleep(100);
  if (me == 1) {
    message[0] = 0;
    MPI_Recv(message, 2048, MPI_INT, 0, 0, WORLD, IGNORE);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
    MPI_Accumulate(message, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win);
    MPI_Win_unlock(0, win);
  }
  MPI_Win_free(&win);
}

/* Each is freed while its request is under way, and the ranks free them in different orders. */
static void many_communicators(void) {
  enum { count = 300 };
  static MPI_Comm all[count];
  static MPI_Request requests[count];
  static int sums[count];
  for (int i = 0; i < count; ++i) {
    MPI_Comm_dup(i % 3 ? all[i - 1] : WORLD, all + i);
    sums[i] = i;
    MPI_Iallreduce(MPI_IN_PLACE, sums + i, 1, MPI_INT, MPI_SUM, all[i], requests + i);
  }
  for (int i = 0; i < count; ++i) MPI_Comm_free(all + (i * 7 + me * 31) % count);
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
  for (int i = 0; i < count; ++i) EXPECT(sums[i] == i * ranks);
}

static void* work(void* argument) {
  MPI_Comm comm = *(MPI_Comm*)argument, copy;
  for (int i = 0; i < 50; ++i) {
    int sum = i, got;
    MPI_Comm_dup(comm, &copy);
    MPI_Sendrecv(&me, 1, MPI_INT, right, i, &got, 1, MPI_INT, left, i, copy, IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm);
    EXPECT(got == left && sum == i * ranks);
    MPI_Comm_free(&copy);
  }
  return NULL;
}

static void threads(void) {
  MPI_Comm comms[3];
  pthread_t workers[3];
  for (int i = 0; i < 3; ++i) MPI_Comm_dup(WORLD, comms + i);
  for (int i = 0; i < 3; ++i) pthread_create(workers + i, NULL, work, (void*)(comms + i));
  for (int i = 0; i < 3; ++i) pthread_join(workers[i], NULL);
}

/* For an emulated chip, on which only reads of the clock take time here. */
static void clocks(void) {
  static int data[50000];
  struct timeval before, after;
  MPI_Request request;
  gettimeofday(&before, NULL);
  const double first = MPI_Wtime();
  for (int i = 0; i < 2000; ++i) MPI_Wtime();
  EXPECT(MPI_Wtime() < first + 1e-5);
  while (me == 0 && MPI_Wtime() < first + 0.25) continue;
  MPI_Barrier(WORLD);
  gettimeofday(&after, NULL);
  EXPECT((after.tv_sec - before.tv_sec) * 1000 + (after.tv_usec - before.tv_usec + 500) / 1000 <=
         251);
  EXPECT((after.tv_sec - before.tv_sec) * 1000000 + after.tv_usec - before.tv_usec >= 250000);
  /* Rank 0 only reads the clock, and its message must still go. */
  MPI_Barrier(WORLD);
  const double start = MPI_Wtime();
  if (me == 1) MPI_Recv(data, 50000, MPI_INT, 0, 0, WORLD, IGNORE);
  EXPECT(MPI_Wtime() < start + 0.01);
  if (me != 0) return;
  MPI_Isend(data, 50000, MPI_INT, 1, 0, WORLD, &request);
  while (MPI_Wtime() < start + 0.02) continue;
  MPI_Wait(&request, IGNORE);
}

/* Prints the hops between all neighbours of a grid of 4 by 16, on a mesh of 8 by 8. */
static void reorder(void) {
  for (int reorders = 0; reorders < 2; ++reorders) {
    MPI_Comm grid;
    int cores[4] = {me, me, me, me}, hops = 0;
    MPI_Cart_create(WORLD, 2, (int[]){4, 16}, (int[]){0, 0}, reorders, &grid);
    MPI_Neighbor_allgather(&me, 1, MPI_INT, cores, 1, MPI_INT, grid);
    for (int i = 1; i < 4; i += 2) hops += abs(cores[i] % 8 - me % 8) + abs(cores[i] / 8 - me / 8);
    MPI_Allreduce(MPI_IN_PLACE, &hops, 1, MPI_INT, MPI_SUM, grid);
    if (me == 0) printf("%d ", hops);
    MPI_Comm_free(&grid);
  }
}

static int errors_seen;
// NOLINTNEXTLINE(readability-non-const-parameter)
static void count_error(MPI_Comm* comm, int* code, ...) {
  errors_seen += *comm == WORLD && *code == MPI_ERR_RANK;
}

static void removed_names(void) {
  double pair[2];
  MPI_Aint first, second, lower, upper, extent;
  MPI_Datatype vector, indexed, both;
  MPI_Errhandler made, found;
  MPI_Address(pair, &first);
  MPI_Address(pair + 1, &second);
  EXPECT(second - first == 8);
  MPI_Type_hvector(2, 1, 12, MPI_INT, &vector);
  MPI_Type_hindexed(2, (int[]){1, 2}, (MPI_Aint[]){4, 20}, MPI_INT, &indexed);
  MPI_Type_struct(2, (int[]){1, 1}, (MPI_Aint[]){8, 32}, (MPI_Datatype[]){vector, indexed}, &both);
  MPI_Type_lb(both, &lower);
  MPI_Type_ub(both, &upper);
  MPI_Type_extent(both, &extent);
  EXPECT(lower == 8 && upper == 60 && extent == 52);
  MPI_Errhandler_create(count_error, &made);
  MPI_Errhandler_set(WORLD, made);
  MPI_Errhandler_get(WORLD, &found);
  MPI_Send(&me, 1, MPI_INT, ranks, 0, WORLD);
  EXPECT(found == made && errors_seen == 1);
}

/* Each of many requests is complete whenever MPI_Waitany looks, and each must have its turn. */
static void long_arrays(void) {
  enum { count = 200 };
  MPI_Request requests[count];
  int turns[count] = {0}, index;
  for (int i = 0; i < count; ++i)
    MPI_Irecv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, WORLD, requests + i);
  for (int i = 0; i < 3 * count; ++i) {
    MPI_Waitany(count, requests, &index, IGNORE);
    ++turns[index];
    if (i < 2 * count) MPI_Irecv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, WORLD, requests + index);
  }
  for (int i = 0; i < count; ++i) EXPECT(turns[i] == 3);
  MPI_Waitany(count, requests, &index, IGNORE);
  EXPECT(index == MPI_UNDEFINED);
}

/* The last rank's block is one short, as when the ranks do not divide a length. */
static void nearly_equal_blocks(void) {
  enum { longest = 100 };
  int counts[8], in[8 * longest], out[longest];
  for (int i = 0; i < ranks; ++i) counts[i] = longest - (i == 1 || i == ranks - 1);
  for (int i = 0; i < ranks * longest; ++i) in[i] = i + me;
  MPI_Reduce_scatter(in, out, counts, MPI_INT, MPI_SUM, WORLD);
  MPI_Reduce_scatter(MPI_IN_PLACE, in, counts, MPI_INT, MPI_SUM, WORLD);
  for (int i = 0, at = me * longest - (me > 1); i < counts[me]; ++i, ++at) {
    EXPECT(out[i] == at * ranks + ranks * (ranks - 1) / 2 && in[i] == out[i]);
  }
}

static void left_out(void) {
  MPI_Comm comm, made;
  MPI_File file;
  MPI_Comm_dup(WORLD, &comm);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  EXPECT(MPI_Intercomm_merge(comm, 0, &made) == MPI_ERR_UNSUPPORTED_OPERATION);
  MPI_File_open(WORLD, "file", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
}

static void bad_rank(void) {
  if (me == 1) MPI_Send(&me, 1, MPI_INT, 7, 0, WORLD); /* bad_rank */
}

static void stale_handle(void) {
  MPI_Comm comm, copy;
  MPI_Comm_dup(WORLD, &comm);
  copy = comm;
  MPI_Comm_free(&comm);
  MPI_Barrier(copy);
}

static void aborts(void) {
  if (me == 1) MPI_Abort(WORLD, 42);
}

static void polls_for_ever(void) {
  MPI_Request request;
  int flag = 0;
  MPI_Irecv(&left, 1, MPI_INT, right, 0, WORLD, &request);
  while (!flag) MPI_Test(&request, &flag, IGNORE);
}

#define NAMED(FUNCTION) {#FUNCTION, FUNCTION}

static const struct {
  const char* name;
  void (*run)(void);
} cases[] = {
    NAMED(buffering),
    NAMED(absent_owner),
    NAMED(many_communicators),
    NAMED(threads),
    NAMED(clocks),
    NAMED(reorder),
    NAMED(left_out),
    NAMED(bad_rank),
    NAMED(stale_handle),
    NAMED(aborts),
    NAMED(polls_for_ever),
    NAMED(removed_names),
    NAMED(long_arrays),
    NAMED(nearly_equal_blocks),
};

int main(int argc, char** argv) {
  int level = strcmp(argv[1], "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, found = 0;
  if (strcmp(argv[1], "too_early") == 0) MPI_Barrier(WORLD);
  MPI_Init_thread(&argc, &argv, level, &level);
  MPI_Comm_rank(WORLD, &me);
  MPI_Comm_size(WORLD, &ranks);
  left = (me + ranks - 1) % ranks;
  right = (me + 1) % ranks;
  for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
    if (strcmp(cases[i].name, argv[1]) != 0) continue;
    cases[i].run();
    found = 1;
  }
  MPI_Finalize();
  return !found;
}
