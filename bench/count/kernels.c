// The host's time for small kernels, to compare a build with tilecast-count and one without. Short
// blocks are the worst case for counting, so most of these have little else.
#include <math.h>
#include <stdio.h>
#include <time.h>

enum { length = 2048, side = 48 };

static double x[length], y[length], a[side][side], b[side][side], c[side][side];
static unsigned keys[length], sorted[length];
static volatile double sink;

static void empty_loop(void) {
  for (int i = 0; i < 4 * length; ++i) __asm__ volatile("");
}

static void axpy(void) {
  for (int i = 0; i < length; ++i) y[i] += 0.5 * x[i];
}

static void dot(void) {
  double sum = 0;
  for (int i = 0; i < length; ++i) sum += x[i] * y[i];
  sink = sum;
}

static void stencil(void) {
  for (int i = 1; i < side - 1; ++i) {
    for (int j = 1; j < side - 1; ++j) {
      c[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
    }
  }
}

static void matrix_product(void) {
  for (int i = 0; i < side; ++i) {
    for (int k = 0; k < side; ++k) {
      for (int j = 0; j < side; ++j) c[i][j] += a[i][k] * b[k][j];
    }
  }
}

static void sparse_product(void) {
  for (int row = 0; row < length - 8; ++row) {
    double sum = 0;
    for (int i = row; i < row + 3 + row % 4; ++i) sum += x[i] * x[keys[i] % length];
    y[row] = sum;
  }
}

static void search(void) {
  int i = 0;
  while (i < length && keys[i] != (unsigned)sink + 1) ++i;
  sorted[0] = (unsigned)i;
}

static void insertion_sort(void) {
  for (int i = 0; i < 256; ++i) {
    int j = i;
    for (; j > 0 && sorted[j - 1] > keys[i]; --j) sorted[j] = sorted[j - 1];
    sorted[j] = keys[i];
  }
}

__attribute__((noinline)) static int fibonacci(int n) {  // NOLINT(misc-no-recursion)
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
static void recursion(void) { sink = fibonacci(15 + (keys[0] == 0)); }

static void interpreter(void) {
  unsigned value = 1;
  for (int i = 0; i < length; ++i) {
    switch (keys[i % 16] >> 29) {
      case 0:
        value += 3;
        break;
      case 1:
        value ^= 5;
        break;
      case 2:
        value *= 7;
        break;
      case 3:
        value >>= 1;
        break;
      case 4:
        value -= keys[i];
        break;
      default:
        ++value;
    }
  }
  sink = value;
}

static void sines(void) {
  for (int i = 0; i < length; ++i) y[i] = sin(x[i]);
}

static double seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void measure(const char* name, void (*volatile kernel)(void)) {
  enum { rounds = 9, calls = 200 };
  double best = HUGE_VAL;
  for (int round = 0; round < rounds; ++round) {
    sink = 0;
    const double start = seconds();
    for (int call = 0; call < calls; ++call) kernel();
    best = fmin(best, seconds() - start);
  }
  printf("%-16s %8.2f us\n", name, best / calls * 1e6);
}

#define MEASURE(kernel) measure(#kernel, kernel)

int main(void) {
  unsigned key = 1;
  for (int i = 0; i < length; ++i) {
    keys[i] = key = key * 1664525 + 1013904223;
    x[i] = a[i / side][i % side] = b[i % side][i / side] = 1e-9 * key;
  }
  MEASURE(empty_loop);
  MEASURE(axpy);
  MEASURE(dot);
  MEASURE(stencil);
  MEASURE(matrix_product);
  MEASURE(sparse_product);
  MEASURE(search);
  MEASURE(insertion_sort);
  MEASURE(recursion);
  MEASURE(interpreter);
  MEASURE(sines);
  sink = c[1][1] + sorted[1];
  return 0;
}
