/* It compiles as C99, as C11 and as C++. */
#include <mpp/shmem.h>
#include <pshmem.h>
#include <shmemx.h>
#include <stdio.h>

static long total = 100;
static int barriers;

/* A profiler's own version. */
void shmem_barrier_all(void) {
  ++barriers;
  pshmem_barrier_all();
}

int main(void) {
  shmem_init();
  shmem_long_atomic_add(&total, shmem_my_pe() + 1, 0);
  shmem_barrier_all();
  if (shmem_my_pe() == 0) printf("total %ld after %d barrier\n", total, barriers);
  shmem_finalize();
  return 0;
}
