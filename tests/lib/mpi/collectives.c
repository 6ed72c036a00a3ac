#include "tests/lib/mpi/transcript.h"

static MPI_Comm comm;
static int rank, size;
static MPI_Request request;

/* Makes the blocking or the non-blocking form of a call. */
#define EITHER(BLOCKING, IMMEDIATE, ...) \
  (draw(2) ? MPI_##BLOCKING(__VA_ARGS__) \
           : (MPI_##IMMEDIATE(__VA_ARGS__, &request), MPI_Wait(&request, MPI_STATUS_IGNORE)))

/* Draws as many numbers on all ranks, whatever their communicator's size. */
static int draw_rank(void) { return draw(ranks) % size; }

struct Layout {
  int counts[most_ranks], starts[most_ranks], bytes[most_ranks], total;
  MPI_Aint addresses[most_ranks];
  MPI_Datatype types[most_ranks];
};

/* The blocks lie end to end, or backwards with gaps. The count of block i grows with i + shift. */
static struct Layout draw_layout(int blocks, int unit, int shift, MPI_Datatype type) {
  struct Layout layout = {.total = 0};
  const int backwards = (draw(2) + me) % 2;
  for (int done = 0; done < blocks; ++done) {
    const int i = backwards ? blocks - 1 - done : done;
    layout.counts[i] = shift < 0 ? unit : unit * ((i + shift) % 3);
    layout.starts[i] = layout.total;
    layout.addresses[i] = layout.bytes[i] = 4 * ints_in(layout.total, type);
    layout.types[i] = type;
    layout.total += layout.counts[i] + backwards;
  }
  return layout;
}

static void move_equal_blocks(int n, MPI_Datatype type, int in_place) {
  const int root = draw_rank(), all = ints_in(n * size, type), one = ints_in(n, type);
  const int root_in_place = in_place && rank == root;
  int *in = numbers(all), *const out = numbers(all);
  EITHER(Barrier, Ibarrier, comm);
  EITHER(Bcast, Ibcast, out, n, type, root, comm);
  RECORD_ALL(out, one);
  EITHER(Gather, Igather, root_in_place ? MPI_IN_PLACE : in, n, type, out, n, type, root, comm);
  RECORD_ALL(out, all);
  EITHER(Scatter, Iscatter, in, n, type, root_in_place ? MPI_IN_PLACE : out, n, type, root, comm);
  RECORD_ALL(out, all);
  if (in_place) in = MPI_IN_PLACE;
  EITHER(Alltoall, Ialltoall, in, n, type, out, n, type, comm);
  RECORD_ALL(out, all);
  EITHER(Allgather, Iallgather, in, n, type, out, n, type, comm);
  RECORD_ALL(out, all);
}

static void move_counted_blocks(int n, MPI_Datatype type, int in_place) {
  const int root = draw_rank(), root_in_place = in_place && rank == root;
  const struct Layout rooted = draw_layout(size, n, 1, type);
  const struct Layout sent = draw_layout(size, n, rank, type),
                      got = draw_layout(size, n, rank, type);
  const int own = rooted.counts[rank], all = ints_in(size * (2 * n + 1), type);
  int *in = numbers(all), *const out = numbers(all);
  EITHER(Gatherv, Igatherv, root_in_place ? MPI_IN_PLACE : in, own, type, out, rooted.counts,
         rooted.starts, type, root, comm);
  RECORD_ALL(out, all);
  EITHER(Scatterv, Iscatterv, in, rooted.counts, rooted.starts, type,
         root_in_place ? MPI_IN_PLACE : out, own, type, root, comm);
  RECORD_ALL(out, all);
  if (in_place) in = MPI_IN_PLACE;
  EITHER(Alltoallv, Ialltoallv, in, sent.counts, sent.starts, type, out, got.counts, got.starts,
         type, comm);
  RECORD_ALL(out, all);
  EITHER(Alltoallw, Ialltoallw, in, got.counts, got.bytes, got.types, out, sent.counts, sent.bytes,
         sent.types, comm);
  RECORD_ALL(out, all);
  EITHER(Allgatherv, Iallgatherv, in, own, type, out, rooted.counts, rooted.starts, type, comm);
  RECORD_ALL(out, all);
}

static void reduce(int n, MPI_Datatype type, MPI_Op op, int in_place) {
  const struct Layout layout = draw_layout(size, n, draw(2) - 1, type);
  const int root = draw_rank(), one = ints_in(n, type), all = 2 * size * one;
  int *const data = numbers(all), *const in = in_place ? MPI_IN_PLACE : data, *out = numbers(one);
  EITHER(Reduce, Ireduce, rank == root ? in : data, out, n, type, op, root, comm);
  if (rank == root) RECORD_ALL(out, one);
  out = numbers(one);
  EITHER(Allreduce, Iallreduce, in, out, n, type, op, comm);
  RECORD_ALL(out, one);
  EITHER(Scan, Iscan, in, out, n, type, op, comm);
  RECORD_ALL(out, one);
  EITHER(Exscan, Iexscan, in, out, n, type, op, comm);
  if (rank > 0) RECORD_ALL(out, one);
  out = numbers(all);
  EITHER(Reduce_scatter_block, Ireduce_scatter_block, in, out, n, type, op, comm);
  RECORD_ALL(out, one);
  out = numbers(all);
  EITHER(Reduce_scatter, Ireduce_scatter, in, out, layout.counts, type, op, comm);
  RECORD_ALL(out, ints_in(layout.counts[rank], type));
  out = numbers(one);
  MPI_Reduce_local(data, out, n, type, op);
  RECORD_ALL(out, one);
}

/* Composes maps x -> ax + b, which does not commute. An element has a gap between a and b. */
// NOLINTNEXTLINE(readability-non-const-parameter)
static void compose(void* input, void* in_out, int* count, MPI_Datatype* type) {
  const unsigned* first = input;
  unsigned* second = in_out;
  EXPECT(ints_in(1, *type) == 3);
  for (int i = 0; i < *count; ++i, first += 3, second += 3) {
    second[2] += second[0] * first[2];
    second[0] *= first[0];
  }
}

void test_collectives(void) {
  MPI_Datatype drawn = draw_type(), map;
  MPI_Op composition;
  int commutes;
  MPI_Type_vector(2, 1, 2, MPI_UNSIGNED, &map);
  MPI_Type_commit(&map);
  MPI_Op_create(compose, 0, &composition);
  MPI_Op_commutative(composition, &commutes);
  RECORD(commutes);
  for (int way = 0; way < 4; ++way) {
    comm = WORLD;
    const int parts = 1 + draw(2), split = draw(2);
    if (split) MPI_Comm_split(WORLD, me % parts, -me, &comm);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    const int in_place = way % 2, n = way < 2 ? draw_length() / 2 : draw(9);
    move_equal_blocks(n, way < 2 ? MPI_INT : drawn, in_place);
    move_counted_blocks(n, way < 2 ? MPI_INT : drawn, in_place);
    reduce(n, way < 2 ? MPI_INT : map, way < 2 ? MPI_SUM : composition, in_place);
    if (split) MPI_Comm_free(&comm);
  }
  MPI_Op_free(&composition);
  MPI_Type_free(&map);
  MPI_Type_free(&drawn);
}

enum { elements = 5 };

/* The operands are so small that no result is rounded. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define APPLY(T, TYPE, OPS, COUNT)                                                      \
  for (int op = 0; op < (COUNT); ++op) {                                                \
    T in[elements], out[elements];                                                      \
    for (int i = 0; i < elements; ++i) in[i] = (T)(me < 4 ? (*numbers(0) + 9) % 4 : 1); \
    MPI_Allreduce(in, out, elements, TYPE, (OPS)[op], WORLD);                           \
    for (int i = 0; i < elements; ++i) RECORD((int64_t)out[i]);                         \
  }

#define LOCATE(T, TYPE)                                                                           \
  for (int op = 0; op < 2; ++op) {                                                                \
    struct {                                                                                      \
      T value;                                                                                    \
      int index;                                                                                  \
    } in[elements], out[elements];                                                                \
    for (int i = 0; i < elements; ++i) {                                                          \
      in[i].value = (T)(*numbers(0) % 2);                                                         \
      in[i].index = (me + i) % ranks;                                                             \
    }                                                                                             \
    MPI_Allreduce(in, out, elements, TYPE, op ? MPI_MINLOC : MPI_MAXLOC, WORLD);                  \
    for (int i = 0; i < elements; ++i) RECORD((int64_t)out[i].value * most_ranks + out[i].index); \
  }
// NOLINTEND(bugprone-macro-parentheses)

static const MPI_Op ops[] = {MPI_SUM, MPI_PROD, MPI_MIN,  MPI_MAX, MPI_BAND,
                             MPI_BOR, MPI_BXOR, MPI_LAND, MPI_LOR, MPI_LXOR};

void test_operators(void) {
  APPLY(signed char, MPI_SIGNED_CHAR, ops, 10)
  APPLY(unsigned short, MPI_UNSIGNED_SHORT, ops, 10)
  APPLY(int, MPI_INT, ops, 10)
  APPLY(long long, MPI_LONG_LONG, ops, 10)
  APPLY(uint64_t, MPI_UINT64_T, ops, 10)
  APPLY(MPI_Aint, MPI_AINT, ops, 7)
  APPLY(float, MPI_FLOAT, ops, 4)
  APPLY(double, MPI_DOUBLE, ops, 4)
  APPLY(long double, MPI_LONG_DOUBLE, ops, 4)
  APPLY(_Complex float, MPI_C_FLOAT_COMPLEX, ops, 2)
  APPLY(_Complex double, MPI_DOUBLE_COMPLEX, ops, 2)
  APPLY(unsigned char, MPI_BYTE, ops + 4, 3)
  APPLY(_Bool, MPI_C_BOOL, ops + 7, 3)
  LOCATE(short, MPI_SHORT_INT)
  LOCATE(int, MPI_2INT)
  LOCATE(long, MPI_LONG_INT)
  LOCATE(float, MPI_FLOAT_INT)
  LOCATE(double, MPI_DOUBLE_INT)
  LOCATE(long double, MPI_LONG_DOUBLE_INT)
}

static void exchange_with_neighbours(int degree) {
  MPI_Datatype type = draw_type();
  const int n = draw(4), all = ints_in(degree * (n + 1), type);
  const struct Layout sent = draw_layout(degree, n, -1, type),
                      got = draw_layout(degree, n, -1, type);
  int *const in = numbers(all), *const out = numbers(all);
  EITHER(Neighbor_allgather, Ineighbor_allgather, in, n, type, out, n, type, comm);
  RECORD_ALL(out, all);
  EITHER(Neighbor_alltoall, Ineighbor_alltoall, in, n, type, out, n, type, comm);
  RECORD_ALL(out, all);
  EITHER(Neighbor_allgatherv, Ineighbor_allgatherv, in, n, type, out, got.counts, got.starts, type,
         comm);
  RECORD_ALL(out, all);
  EITHER(Neighbor_alltoallv, Ineighbor_alltoallv, in, sent.counts, sent.starts, type, out,
         got.counts, got.starts, type, comm);
  RECORD_ALL(out, all);
  EITHER(Neighbor_alltoallw, Ineighbor_alltoallw, in, got.counts, got.addresses, got.types, out,
         sent.counts, sent.addresses, sent.types, comm);
  RECORD_ALL(out, all);
  MPI_Type_free(&type);
}

static void use_graph(void) {
  int found[9], kind;
  MPI_Dist_graph_create_adjacent(WORLD, 1, &left, (int[]){3}, 1, &right, (int[]){4}, MPI_INFO_NULL,
                                 0, &comm);
  MPI_Topo_test(comm, &kind);
  MPI_Dist_graph_neighbors_count(comm, found, found + 1, found + 2);
  MPI_Dist_graph_neighbors(comm, 1, found + 3, found + 4, 1, found + 5, found + 6);
  RECORD(kind);
  RECORD_ALL(found, 7);
  exchange_with_neighbours(1);
  MPI_Comm_free(&comm);
}

void test_topologies(void) {
  int extents[3] = {0, 0, 0}, periods[3], found[9], count;
  MPI_Comm part;
  MPI_Dims_create(1 + draw(60), 3, extents);
  RECORD_ALL(extents, 3);
  int balanced[3] = {0, 0, 0};
  MPI_Dims_create(6240, 3, balanced);
  RECORD_ALL(balanced, 3);
  const int dimensions = 1 + draw(3);
  for (int i = 0; i < 3; ++i) extents[i] = 0, periods[i] = draw(2);
  MPI_Dims_create(ranks, dimensions, extents);
  MPI_Cart_create(WORLD, dimensions, extents, periods, 0, &comm);
  MPI_Cartdim_get(comm, &count);
  MPI_Cart_get(comm, count, found, found + count, found + 2 * count);
  RECORD_ALL(found, 3 * count);
  MPI_Cart_coords(comm, right, count, found);
  RECORD_ALL(found, count);
  if (periods[0]) found[0] -= 5;
  MPI_Cart_rank(comm, found, found + 3);
  const int dimension = draw(count);
  MPI_Cart_shift(comm, dimension, draw(5) - 2, found + 4, found + 5);
  MPI_Cart_sub(comm, (int[]){1, 0, 1}, &part);
  MPI_Comm_rank(part, found + 6);
  MPI_Comm_size(part, found + 7);
  RECORD_ALL(found + 3, 5);
  MPI_Comm_free(&part);
  exchange_with_neighbours(2 * count);
  MPI_Comm_free(&comm);
  use_graph();
}
