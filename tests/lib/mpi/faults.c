/* faults NAME [corrected]: small programs for three ranks that each break one rule. A comment with
   the name marks each line that the report must cite. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int me, faulty;
static int data[8], other[8];
static MPI_Request request;

/* Two ints and a float, or an int, a float and an int. */
static MPI_Datatype mixed(int float_at) {
  MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT}, made;
  types[float_at] = MPI_FLOAT;
  MPI_Type_create_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){0, 4, 8}, types, &made);
  MPI_Type_commit(&made);
  return made;
}

/* clang-format off */
static void message_types(void) {
  if (me == 0) MPI_Send(data, 2, faulty ? MPI_FLOAT : MPI_INT, 1, 0, WORLD); /* message_types */
  if (me == 1) MPI_Irecv(data, 4, MPI_INT, 0, 0, WORLD, &request); /* message_types */
  if (me == 1) MPI_Wait(&request, IGNORE);
}

static void struct_types(void) {
  if (me == 0) MPI_Send(data, 1, mixed(faulty ? 1 : 2), 1, 0, WORLD); /* struct_types */
  if (me == 1) MPI_Recv(data, 2, mixed(2), 0, 0, WORLD, IGNORE); /* struct_types */
}

static void collective_types(void) {
  MPI_Bcast(data, 2, faulty && me == 2 ? MPI_FLOAT : MPI_INT, 0, WORLD); /* collective_types */
}

static void collective_structs(void) {
  MPI_Bcast(data, 1, mixed(faulty && me == 1 ? 1 : 2), 0, WORLD); /* collective_structs */
}

static void operators(void) {
  MPI_Allreduce(data, other, 1, MPI_INT, faulty && me ? MPI_MAX : MPI_SUM, WORLD); /* operators */
}

static void truncation(void) {
  if (me == 0) MPI_Send(data, 4, MPI_INT, 1, 0, WORLD);
  if (me == 1) MPI_Recv(data, faulty ? 3 : 4, MPI_INT, 0, 0, WORLD, IGNORE); /* truncation */
}

static void no_wait(void) {
  if (me == 0) MPI_Isend(data, 1, MPI_INT, 1, 0, WORLD, &request); /* no_wait */
  if (me == 0 && !faulty) MPI_Wait(&request, IGNORE);
  if (me == 1) MPI_Recv(data, 1, MPI_INT, 0, 0, WORLD, IGNORE);
}

static void unfinished_collective(void) {
  MPI_Ibarrier(WORLD, &request); /* unfinished_collective */
  if (!faulty) MPI_Wait(&request, IGNORE);
}

static void no_free(void) {
  MPI_Recv_init(data, 1, MPI_INT, 0, 0, WORLD, &request); /* no_free */
  if (!faulty) MPI_Request_free(&request);
}

static void store_while_sending(void) {
  MPI_Datatype column;
  MPI_Type_vector(2, 1, 2, MPI_INT, &column);
  MPI_Type_commit(&column);
  if (me == 1) MPI_Recv(data, 2, MPI_INT, 0, 0, WORLD, IGNORE);
  if (me != 0) return;
  MPI_Isend(data, 1, column, 1, 0, WORLD, &request); /* store_while_sending */
  data[faulty ? 2 : 1] = 5;
  MPI_Wait(&request, IGNORE);
}

static void send_while_receiving(void) {
  MPI_Irecv(data, 2, MPI_INT, (me + 2) % 3, 0, WORLD, &request); /* send_while_receiving */
  MPI_Send(faulty ? data + 1 : other, 1, MPI_INT, (me + 1) % 3, 0, WORLD); /* send_while_receiving */
  MPI_Wait(&request, IGNORE);
}

static void head_to_head(void) {
  if (me == 2) return;
  if (me == 1 && !faulty) MPI_Recv(other, 1, MPI_INT, 0, 0, WORLD, IGNORE);
  MPI_Send(data, 1, MPI_INT, 1 - me, 0, WORLD); /* head_to_head */
  if (me == 0 || faulty) MPI_Recv(other, 1, MPI_INT, 1 - me, 0, WORLD, IGNORE);
}

static MPI_Win win;
static int* base;

static void outside_epoch(void) {
  MPI_Win_fence(faulty ? MPI_MODE_NOSUCCEED : 0, win);
  if (me == 0) MPI_Put(data, 1, MPI_INT, 1, 0, 1, MPI_INT, win); /* outside_epoch */
  MPI_Win_fence(0, win);
}

static void past_the_end(void) {
  MPI_Win_fence(0, win);
  if (me == 0) MPI_Get(data, 2, MPI_INT, 1, faulty ? 7 : 6, 2, MPI_INT, win); /* past_the_end */
  MPI_Win_fence(0, win);
}

static void window_types(void) {
  MPI_Win_fence(0, win);
  if (me == 0) MPI_Put(data, 1, faulty ? MPI_FLOAT : MPI_INT, 1, 0, 1, MPI_INT, win); /* window_types */
  MPI_Win_fence(0, win);
}

static void two_puts(void) {
  MPI_Win_fence(0, win);
  if (me > 0) MPI_Put(&me, 1, MPI_INT, 0, faulty ? 0 : me, 1, MPI_INT, win); /* two_puts */
  MPI_Win_fence(0, win);
}

static void put_and_accumulate(void) {
  MPI_Win_lock(faulty ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, 0, 0, win);
  if (me == 1) MPI_Put(&me, 1, MPI_INT, 0, 0, 1, MPI_INT, win); /* put_and_accumulate */
  if (me == 2) MPI_Accumulate(&me, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win); /* put_and_accumulate */
  MPI_Win_unlock(0, win);
}

static void get_and_store(void) {
  MPI_Win_fence(0, win);
  if (me == 0) base[faulty ? 0 : 1] = 7;
  if (me == 1) MPI_Get(data, 1, MPI_INT, 0, 0, 1, MPI_INT, win); /* get_and_store */
  MPI_Win_fence(0, win);
}

static void store_while_putting(void) {
  MPI_Win_fence(0, win);
  if (me == 0) MPI_Put(data, 1, MPI_INT, 1, 0, 1, MPI_INT, win); /* store_while_putting */
  data[faulty ? 0 : 1] = 3;
  MPI_Win_fence(0, win);
}
/* clang-format on */

#define NAMED(FUNCTION) {#FUNCTION, FUNCTION}

static const struct {
  const char* name;
  void (*run)(void);
} cases[] = {
    NAMED(message_types),
    NAMED(struct_types),
    NAMED(collective_types),
    NAMED(collective_structs),
    NAMED(operators),
    NAMED(truncation),
    NAMED(no_wait),
    NAMED(unfinished_collective),
    NAMED(no_free),
    NAMED(store_while_sending),
    NAMED(send_while_receiving),
    NAMED(head_to_head),
    NAMED(outside_epoch),
    NAMED(past_the_end),
    NAMED(window_types),
    NAMED(two_puts),
    NAMED(put_and_accumulate),
    NAMED(get_and_store),
    NAMED(store_while_putting),
};

/* With WINDOW set, the window lies in ordinary memory. */
int main(int argc, char** argv) {
  static int ordinary[8];
  int found = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &me);
  faulty = argc == 2;
  base = ordinary;
  if (getenv("WINDOW") == NULL) MPI_Alloc_mem(sizeof ordinary, MPI_INFO_NULL, (void*)&base);
  MPI_Win_create(base, sizeof ordinary, sizeof(int), MPI_INFO_NULL, WORLD, &win);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
    if (strcmp(cases[i].name, argv[1]) != 0) continue;
    cases[i].run();
    found = 1;
  }
  MPI_Win_free(&win);
  MPI_Finalize();
  return !found;
}
