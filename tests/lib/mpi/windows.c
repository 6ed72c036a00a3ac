#include "tests/lib/mpi/transcript.h"

enum Memory { allocated, from_alloc_mem, ordinary, dynamic, memories };
enum Epoch { fence, groups, lock, lock_all, epochs };

static MPI_Win win;
static int* base;
static MPI_Aint starts[most_ranks], unit;

/* The displacement of an int. */
static MPI_Aint place(int rank, int index) { return starts[rank] + index * unit; }

static void open_window(enum Memory memory, int ints) {
  const MPI_Aint bytes = 4 * (MPI_Aint)ints;
  MPI_Aint start = 0;
  base = numbers(ints);
  unit = memory == dynamic ? 4 : 1;
  if (memory == allocated) MPI_Win_allocate(bytes, 4, MPI_INFO_NULL, WORLD, (void*)&base, &win);
  if (memory == from_alloc_mem) MPI_Alloc_mem(bytes, MPI_INFO_NULL, (void*)&base);
  if (memory == from_alloc_mem || memory == ordinary)
    MPI_Win_create(base, bytes, 4, MPI_INFO_NULL, WORLD, &win);
  if (memory == dynamic) {
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &win);
    MPI_Win_attach(win, base, bytes);
    MPI_Get_address(base, &start);
  }
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, me, 0, win);
  memcpy(base, numbers(ints), (size_t)bytes);
  MPI_Win_unlock(me, win);
  MPI_Allgather(&start, 1, MPI_AINT, starts, 1, MPI_AINT, WORLD);
}

static void close_window(enum Memory memory, int ints) {
  MPI_Barrier(WORLD);
  MPI_Win_lock(MPI_LOCK_SHARED, me, 0, win);
  RECORD_ALL(base, ints);
  MPI_Win_unlock(me, win);
  if (memory == dynamic) MPI_Win_detach(win, base);
  MPI_Win_free(&win);
  if (memory == from_alloc_mem) MPI_Free_mem(base);
}

static MPI_Group group_of(int rank) {
  MPI_Group all, one;
  MPI_Win_get_group(win, &all);
  MPI_Group_incl(all, 1, &rank, &one);
  MPI_Group_free(&all);
  return one;
}

static void begin(enum Epoch epoch) {
  if (epoch == fence) MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
  if (epoch == lock) MPI_Win_lock(draw(2) ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, right, 0, win);
  if (epoch == lock_all) MPI_Win_lock_all(0, win);
  if (epoch != groups) return;
  MPI_Group origin = group_of(left), target = group_of(right);
  MPI_Win_post(origin, 0, win);
  MPI_Win_start(target, 0, win);
  MPI_Group_free(&origin);
  MPI_Group_free(&target);
}

static void end(enum Epoch epoch) {
  if (epoch == fence) MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
  if (epoch == lock) MPI_Win_unlock(right, win);
  if (epoch == lock_all) MPI_Win_unlock_all(win);
  if (epoch == groups) {
    MPI_Win_complete(win);
    int ended = draw(2);
    if (ended) MPI_Win_wait(win);
    while (!ended) MPI_Win_test(win, &ended);
  }
  MPI_Barrier(WORLD);
}

/* Each kind of access has a quarter of the right neighbour's window. */
static void access_quarters(enum Epoch epoch, int count, MPI_Datatype type) {
  const MPI_Op ops[] = {MPI_SUM, MPI_MAX, MPI_BXOR, MPI_REPLACE, MPI_NO_OP};
  MPI_Op op = ops[draw(4)], fetching = ops[draw(5)];
  const int quarter = ints_in(count, type);
  int *const in = numbers(quarter), *const got = numbers(quarter), *const old = numbers(quarter),
             size;
  MPI_Type_size(type, &size);
  const int plain = draw(2), own = plain ? count * size / 4 : count;
  MPI_Datatype own_type = plain ? MPI_INT : type;
  begin(epoch);
  if (epoch >= lock && draw(2)) {
    MPI_Request requests[4];
    MPI_Rput(in, own, own_type, right, place(right, 0), count, type, win, requests);
    MPI_Rget(got, own, own_type, right, place(right, quarter), count, type, win, requests + 1);
    MPI_Raccumulate(in, own, own_type, right, place(right, 2 * quarter), count, type, op, win,
                    requests + 2);
    MPI_Rget_accumulate(in, own, own_type, old, own, own_type, right, place(right, 3 * quarter),
                        count, type, fetching, win, requests + 3);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    RECORD_ALL(got, quarter);
  } else {
    MPI_Put(in, own, own_type, right, place(right, 0), count, type, win);
    MPI_Get(got, own, own_type, right, place(right, quarter), count, type, win);
    MPI_Accumulate(in, own, own_type, right, place(right, 2 * quarter), count, type, op, win);
    MPI_Get_accumulate(in, own, own_type, old, own, own_type, right, place(right, 3 * quarter),
                       count, type, fetching, win);
    MPI_Put(in, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, win);
  }
  end(epoch);
  RECORD_ALL(got, quarter);
  RECORD_ALL(old, quarter);
}

/* All ranks work on three ints of rank 0 at once, and no update may be lost. */
static void contend(void) {
  const int one = 1;
  int seen = 0, tickets = 0, value;
  for (int i = 0; i < 3; ++i) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
    MPI_Get(&value, 1, MPI_INT, 0, place(0, 0), 1, MPI_INT, win);
    MPI_Win_flush(0, win);
    ++value;
    MPI_Put(&value, 1, MPI_INT, 0, place(0, 0), 1, MPI_INT, win);
    MPI_Win_unlock(0, win);
  }
  MPI_Win_lock_all(0, win);
  for (int i = 0; i < 3; ++i) {
    MPI_Fetch_and_op(&one, &value, MPI_INT, 0, place(0, 1), MPI_SUM, win);
    i == 0 ? MPI_Win_flush_local(0, win) : MPI_Win_flush_local_all(win);
    tickets += value;
    for (int expected = seen + 1; seen != expected;) {
      expected = seen;
      value = expected + 1;
      MPI_Compare_and_swap(&value, &expected, &seen, MPI_INT, 0, place(0, 2), win);
      MPI_Win_flush_all(win);
    }
  }
  MPI_Win_sync(win);
  MPI_Win_unlock_all(win);
  MPI_Allreduce(MPI_IN_PLACE, &tickets, 1, MPI_INT, MPI_SUM, WORLD);
  RECORD(tickets);
}

void test_windows(void) {
  for (enum Memory memory = allocated; memory < memories; ++memory) {
    MPI_Datatype drawn = draw_type();
    MPI_Datatype type = draw(2) ? MPI_INT : drawn;
    const int count = 1 + (type == MPI_INT ? draw_length() : draw(3)),
              ints = 4 * ints_in(count, type);
    open_window(memory, ints);
    for (enum Epoch epoch = fence; epoch < epochs; ++epoch) access_quarters(epoch, count, type);
    contend();
    close_window(memory, ints);
    MPI_Type_free(&drawn);
  }
}

// NOLINTNEXTLINE(readability-non-const-parameter)
static void handle(MPI_Win* handle, int* code, ...) {
  EXPECT(*handle == win);
  record_class(*code);
}

/* How many ranks share memory depends on the machine. */
static void share_memory(void) {
  MPI_Comm node;
  MPI_Aint bytes;
  int rank, size, its_unit, *next;
  MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &rank);
  MPI_Comm_size(node, &size);
  MPI_Win_allocate_shared(4 * (MPI_Aint)(rank + 1), 4, MPI_INFO_NULL, node, (void*)&base, &win);
  base[rank] = 100 + rank;
  MPI_Win_fence(0, win);
  const int other = (rank + 1) % size;
  MPI_Win_shared_query(win, other, &bytes, &its_unit, (void*)&next);
  EXPECT(bytes == 4 * (MPI_Aint)(other + 1) && its_unit == 4 && next[other] == 100 + other);
  EXPECT(other == 0 || next == base + rank + 1);
  MPI_Win_free(&win);
  MPI_Comm_free(&node);
}

void test_window_objects(void) {
  char name[MPI_MAX_OBJECT_NAME];
  int key, flag, length, *value;
  MPI_Aint* size;
  MPI_Errhandler handler, found;
  MPI_Info info;
  open_window(ordinary, 6);
  MPI_Win_get_attr(win, MPI_WIN_BASE, (void*)&value, &flag);
  EXPECT(flag && value == base);
  MPI_Win_get_attr(win, MPI_WIN_SIZE, (void*)&size, &flag);
  RECORD(*size);
  MPI_Win_get_attr(win, MPI_WIN_DISP_UNIT, (void*)&value, &flag);
  RECORD(*value);
  MPI_Win_get_attr(win, MPI_WIN_CREATE_FLAVOR, (void*)&value, &flag);
  RECORD(*value);
  MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, MPI_WIN_NULL_DELETE_FN, &key, NULL);
  MPI_Win_set_attr(win, key, &right);
  MPI_Win_get_attr(win, key, (void*)&value, &flag);
  RECORD(*value);
  MPI_Win_delete_attr(win, key);
  MPI_Win_get_attr(win, key, (void*)&value, &flag);
  RECORD(flag);
  MPI_Win_free_keyval(&key);
  MPI_Win_set_name(win, "a window");
  MPI_Win_get_name(win, name, &length);
  RECORD_ALL(name, length);
  MPI_Win_get_info(win, &info);
  MPI_Win_set_info(win, info);
  MPI_Info_free(&info);

  MPI_Win_create_errhandler(handle, &handler);
  MPI_Win_set_errhandler(win, handler);
  MPI_Win_get_errhandler(win, &found);
  EXPECT(found == handler);
  MPI_Errhandler_free(&handler);
  MPI_Errhandler_free(&found);
  MPI_Win_call_errhandler(win, MPI_ERR_OTHER);
  MPI_Put(&flag, 1, MPI_INT, right, 0, 1, MPI_INT, win);
  MPI_Win_complete(win);
  close_window(ordinary, 6);
  share_memory();
}
