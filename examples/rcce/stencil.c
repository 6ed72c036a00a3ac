/* Heat flows across a plate whose rows are shared among the cores, written for RCCE's gory
   interface. Each core then repeats the whole computation alone, and compares its part.

     gcc -DGORY stencil.c $(pkg-config --cflags --libs tilecast-rcce) -o stencil
     rccerun -nue 16 stencil 100 */
#include <string.h>

#include "RCCE.h"

#define COLUMNS 32
#define ROWS 8 /* For each core. */

typedef double Row[COLUMNS];

/* The buffer and flags through which one neighbour's edge row arrives. */
typedef struct {
  t_vcharp inbox;
  RCCE_FLAG full;  /* Set at the receiver. */
  RCCE_FLAG empty; /* Set at the sender. */
} Mailbox;

static void open_mailbox(Mailbox* mailbox) {
  mailbox->inbox = RCCE_malloc(sizeof(Row));
  if (mailbox->inbox == NULL || RCCE_flag_alloc(&mailbox->full) ||
      RCCE_flag_alloc(&mailbox->empty)) {
    fprintf(stderr, "the MPB is too small\n");
    exit(1);
  }
  RCCE_flag_write(&mailbox->empty, RCCE_FLAG_SET, RCCE_ue());
}

static void consume(RCCE_FLAG* flag) {
  RCCE_wait_until(*flag, RCCE_FLAG_SET);
  RCCE_flag_write(flag, RCCE_FLAG_UNSET, RCCE_ue());
}

static void send_row(Mailbox* mailbox, Row row, int to) {
  if (to < 0 || to == RCCE_num_ues()) return;
  consume(&mailbox->empty);
  RCCE_put(mailbox->inbox, (t_vcharp)row, sizeof(Row), to);
  RCCE_flag_write(&mailbox->full, RCCE_FLAG_SET, to);
}

static void receive_row(Mailbox* mailbox, Row row, int from) {
  if (from < 0 || from == RCCE_num_ues()) return;
  consume(&mailbox->full);
  RCCE_get((t_vcharp)row, mailbox->inbox, sizeof(Row), RCCE_ue());
  RCCE_flag_write(&mailbox->empty, RCCE_FLAG_SET, from);
}

/* `rows` rows from row `first` of the plate on, between two rows of halo. */
static Row* make_strip(int first, int rows) {
  Row* strip = (Row*)malloc((size_t)(rows + 2) * sizeof(Row));
  int y, x;
  if (strip == NULL) exit(1);
  for (y = 0; y < rows + 2; ++y) {
    for (x = 0; x < COLUMNS; ++x) strip[y][x] = (first + y) * (x + 3) % 17;
  }
  return strip;
}

/* One Jacobi sweep. The halo and the outer columns stay. */
static void sweep(Row* strip, int rows) {
  Row above, here;
  int y, x;
  memcpy(above, strip[0], sizeof(Row));
  for (y = 1; y <= rows; ++y) {
    memcpy(here, strip[y], sizeof(Row));
    for (x = 1; x < COLUMNS - 1; ++x) {
      strip[y][x] = (above[x] + strip[y + 1][x] + here[x - 1] + here[x + 1]) / 4;
    }
    memcpy(above, here, sizeof(Row));
  }
}

static int matches_serial(Row* strip, int iterations) {
  Row* plate = make_strip(0, ROWS * RCCE_num_ues());
  int same = 1;
  int y, x;
  while (iterations-- > 0) sweep(plate, ROWS * RCCE_num_ues());
  for (y = 1; y <= ROWS; ++y) {
    for (x = 0; x < COLUMNS; ++x) same = same && strip[y][x] == plate[ROWS * RCCE_ue() + y][x];
  }
  free(plate);
  return same;
}

int RCCE_APP(int argc, char** argv) {
  Mailbox up, down;
  Row* strip;
  double seconds;
  int self, iterations, i;

  RCCE_init(&argc, &argv);
  self = RCCE_ue();
  iterations = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 100;
  open_mailbox(&up);
  open_mailbox(&down);
  strip = make_strip(ROWS * self, ROWS);

  RCCE_barrier(&RCCE_COMM_WORLD);
  seconds = RCCE_wtime();
  for (i = 0; i < iterations; ++i) {
    send_row(&up, strip[1], self - 1);
    send_row(&down, strip[ROWS], self + 1);
    receive_row(&down, strip[0], self - 1);
    receive_row(&up, strip[ROWS + 1], self + 1);
    sweep(strip, ROWS);
  }
  seconds = RCCE_wtime() - seconds;

  if (!matches_serial(strip, iterations)) {
    fprintf(stderr, "core %d differs from the serial result\n", self);
    return 1;
  }
  RCCE_barrier(&RCCE_COMM_WORLD);
  if (self == 0) {
    printf("%d iterations on %d cores in %.6f s: verified\n", iterations, RCCE_num_ues(), seconds);
  }
  free(strip);
  return RCCE_finalize();
}
