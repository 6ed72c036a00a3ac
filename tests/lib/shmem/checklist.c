/* Runs the tests of OpenSHMEM's functions and rules, on 1 to 16 PEs. */
#include "tests/lib/shmem/cases.h"

int me, pes, left, right;

void expect_at(int condition, const char* text, const char* file, int line) {
  if (condition) return;
  fprintf(stderr, "PE %d, %s:%d: %s\n", me, file, line, text);
  shmem_global_exit(3);
}

#if SHMEM_MAJOR_VERSION != 1 || _SHMEM_MINOR_VERSION != 5
#error "the version is not 1.5"
#endif
_Static_assert(SHMEM_THREAD_SINGLE < SHMEM_THREAD_FUNNELED &&
                   SHMEM_THREAD_FUNNELED < SHMEM_THREAD_SERIALIZED &&
                   SHMEM_THREAD_SERIALIZED < SHMEM_THREAD_MULTIPLE && _SHMEM_SYNC_VALUE == 0,
               "");

static int is_initialized(void) {
  int flag = -1;
  shmem_query_initialized(&flag);
  return flag;
}

static void test_queries(void) {
  int major = 0, minor = 0, level = -1;
  char name[SHMEM_MAX_NAME_LEN];
  shmem_info_get_version(&major, &minor);
  shmem_info_get_name(name);
  shmem_query_thread(&level);
  EXPECT(major == 1 && minor == 5 && strcmp(name, SHMEM_VENDOR_STRING) == 0);
  EXPECT(level == SHMEM_THREAD_FUNNELED && _my_pe() == me && _num_pes() == pes &&
         pshmem_my_pe() == me);
  EXPECT(shmem_pe_accessible(pes - 1) == 1 && !shmem_pe_accessible(pes) &&
         !shmem_pe_accessible(-1));
  shmem_pcontrol(2, "ignored");
  shmem_udcflush();
  shmem_clear_cache_line_inv(name);
}

/* Starts nest, and the library can start again with its variables and an empty heap. */
static void test_restart(void) {
  static int kept;
  kept = 10 + me;
  EXPECT(shmem_malloc(40 << 20) != NULL);
  shmem_init();
  shmem_finalize();
  EXPECT(is_initialized() == 1);
  shmem_finalize();
  EXPECT(is_initialized() == 0);
  start_pes(0);
  start_pes(0);
  EXPECT(shmem_g(&kept, right) == 10 + right && shmem_malloc(40 << 20) != NULL);
}

int main(void) {
  int level = -1;
  EXPECT(is_initialized() == 0);
  EXPECT(shmem_init_thread(SHMEM_THREAD_FUNNELED, &level) == 0 && level == SHMEM_THREAD_FUNNELED);
  me = shmem_my_pe();
  pes = shmem_n_pes();
  left = (me + pes - 1) % pes;
  right = (me + 1) % pes;
  test_queries();
  test_memory();
  test_transfers();
  test_atomics();
  test_waits();
  test_teams();
  test_collectives();
  test_restart();
  if (me == 0) puts("all right");
  return 0;
}
