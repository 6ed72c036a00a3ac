/* Heat spreads over a square plate whose top edge is hot. The ranks form a grid, and each step they
   swap the edges of their parts. The result is the same for any number of ranks. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { side = 96, steps = 50 };

/* A rank's part, with a border for its neighbours' edges. */
typedef struct {
  MPI_Comm grid;
  MPI_Datatype column;
  int rows, columns, width;
  int up, down, left, right;
} Part;

static int share(int parts, int index) { return side / parts + (index < side % parts); }

static Part make_part(void) {
  Part part;
  int ranks, extents[2] = {0, 0}, periods[2] = {0, 0}, place[2];
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 2, extents);
  if (extents[0] > side) MPI_Abort(MPI_COMM_WORLD, 2);
  MPI_Cart_create(MPI_COMM_WORLD, 2, extents, periods, /*reorder=*/1, &part.grid);
  MPI_Cart_get(part.grid, 2, extents, periods, place);
  MPI_Cart_shift(part.grid, 0, 1, &part.up, &part.down);
  MPI_Cart_shift(part.grid, 1, 1, &part.left, &part.right);
  part.rows = share(extents[0], place[0]);
  part.columns = share(extents[1], place[1]);
  part.width = part.columns + 2;
  MPI_Type_vector(part.rows, 1, part.width, MPI_DOUBLE, &part.column);
  MPI_Type_commit(&part.column);
  return part;
}

/* Sends `count` of `type` from `edge` to one side, and fills `border` from the other. */
static void shift(const Part* part, const double* edge, double* border, int count,
                  MPI_Datatype type, int to, int from) {
  MPI_Sendrecv(edge, count, type, to, 0, border, count, type, from, 0, part->grid,
               MPI_STATUS_IGNORE);
}

static void swap_edges(const Part* part, double* plate) {
  double* const first = plate + part->width + 1;
  double* const bottom = first + (part->rows - 1) * part->width;
  double* const last = first + part->columns - 1;
  shift(part, first, bottom + part->width, part->columns, MPI_DOUBLE, part->up, part->down);
  shift(part, bottom, first - part->width, part->columns, MPI_DOUBLE, part->down, part->up);
  shift(part, first, last + 1, 1, part->column, part->left, part->right);
  shift(part, last, first - 1, 1, part->column, part->right, part->left);
}

/* Returns the largest change. */
static double relax(const Part* part, const double* old, double* next) {
  double largest = 0;
  for (int row = 1; row <= part->rows; ++row) {
    for (int at = row * part->width + 1; at <= row * part->width + part->columns; ++at) {
      next[at] = (old[at - 1] + old[at + 1] + old[at - part->width] + old[at + part->width]) / 4;
      if (next[at] - old[at] > largest) largest = next[at] - old[at];
    }
  }
  return largest;
}

int main(int argc, char** argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Part part = make_part();
  double* plates[2];
  for (int i = 0; i < 2; ++i) {
    plates[i] = calloc((size_t)(part.rows + 2) * (size_t)part.width, sizeof(double));
    for (int at = 0; part.up == MPI_PROC_NULL && at < part.width; ++at) plates[i][at] = 100;
  }

  double change = 0;
  const double start = MPI_Wtime();
  for (int step = 0; step < steps; ++step) {
    swap_edges(&part, plates[step % 2]);
    change = relax(&part, plates[step % 2], plates[1 - step % 2]);
    MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }
  if (rank == 0) {
    printf("after %d steps the largest change is %.6f\n", steps, change);
    printf("%d ranks take %.1f us for a step\n", ranks, (MPI_Wtime() - start) * 1e6 / steps);
  }

  free(plates[0]);
  free(plates[1]);
  MPI_Type_free(&part.column);
  MPI_Comm_free(&part.grid);
  MPI_Finalize();
  return 0;
}
