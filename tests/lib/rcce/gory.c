/* RCCE's gory interface. */
#include "tests/lib/rcce/check.h"

static char buffer[8200];
#define BUFFER ((t_vcharp)buffer)

static void nearly_the_whole_mpb(void) {
  size_t got = 0;
  t_vcharp all = RCCE_malloc_request(1 << 20, &got);
  CHECK(all != NULL && got >= RCCE_BUFF_SIZE_MAX - 6 * 64 && got <= RCCE_BUFF_SIZE_MAX);
  fill(buffer, got, ME);
  OK(RCCE_put(all, BUFFER, (int)got, NEXT));
  meet();
  CHECK(is_filled((char*)all, got, PREVIOUS));
  meet();
  RCCE_free(all);
  CHECK(RCCE_malloc(0) == NULL && RCCE_malloc(33) == NULL && RCCE_malloc(16384) == NULL);
}

/* Core 1 allocates only after it has heard from core 0, which has allocated already. */
static void allocation_does_not_synchronise(RCCE_FLAG* go) {
  RCCE_FLAG late;
  t_vcharp line;
  if (ME == 1) OK(RCCE_wait_until(*go, RCCE_FLAG_SET));
  line = RCCE_malloc(32);
  OK(RCCE_flag_alloc(&late));
  if (ME == 0) {
    OK(RCCE_flag_write(&late, RCCE_FLAG_SET, 1));
    OK(RCCE_flag_write(go, RCCE_FLAG_SET, 1));
  }
  if (ME == 1) OK(RCCE_wait_until(late, RCCE_FLAG_SET));
  RCCE_free(line);
  OK(RCCE_flag_free(&late));
}

static void puts_and_gets(void) {
  t_vcharp a = RCCE_malloc(32);
  t_vcharp b = RCCE_malloc(32);
  t_vcharp c = RCCE_malloc(32);
  unsigned char letter = (unsigned char)ME;
  CHECK(b == a + 32 && c == b + 32);
  meet();
  fill((char*)a, 32, ME);
  OK(RCCE_put(b, a, 32, NEXT));
  meet();
  CHECK(is_filled((char*)b, 32, PREVIOUS));
  OK(RCCE_get(c, a, 32, NEXT));
  CHECK(is_filled((char*)c, 32, NEXT));
  OK(RCCE_get(BUFFER + 1, b, 32, NEXT));
  CHECK(is_filled(buffer + 1, 32, ME));
  meet();
  OK(RCCE_put_char(a + 31, &letter, NEXT));
  meet();
  OK(RCCE_get_char(&letter, a + 31, ME));
  CHECK(letter == (unsigned char)PREVIOUS && is_filled((char*)a, 31, ME));

  CHECK(RCCE_put(a, BUFFER, 32, CORES) == RCCE_ERROR_ID);
  CHECK(RCCE_get(BUFFER, a, 32, -1) == RCCE_ERROR_ID);
  CHECK(RCCE_put(NULL, BUFFER, 32, ME) == RCCE_ERROR_TARGET);
  CHECK(RCCE_put(a, NULL, 32, ME) == RCCE_ERROR_SOURCE);
  CHECK(RCCE_put(BUFFER, a, 32, ME) == RCCE_ERROR_TARGET);
  CHECK(RCCE_put(a, BUFFER, 1 << 20, ME) == RCCE_ERROR_TARGET);
  CHECK(RCCE_get(a, BUFFER, 32, ME) == RCCE_ERROR_SOURCE);
  CHECK(RCCE_put(a, BUFFER, 31, ME) == RCCE_ERROR_MESSAGE_LENGTH);
  CHECK(RCCE_put(a, BUFFER, -32, ME) == RCCE_ERROR_MESSAGE_LENGTH);
  CHECK(RCCE_put(a + 8, BUFFER, 32, ME) == RCCE_ERROR_ALIGNMENT);
  CHECK(RCCE_put(a, b, 64, ME) == RCCE_ERROR_DATA_OVERLAP);
  meet();
  RCCE_free(b);
  CHECK(RCCE_malloc(32) == b);
  RCCE_free(a);
  RCCE_free(b);
  RCCE_free(c);
}

/* Each core sets its neighbour's flag, and a third party unsets it. */
static void flags(void) {
  RCCE_FLAG flag, copy;
  RCCE_FLAG_STATUS status = RCCE_FLAG_SET;
  OK(RCCE_flag_alloc(&flag));
  OK(RCCE_flag_read(flag, &status, ME));
  CHECK(status == RCCE_FLAG_UNSET);
  meet();
  OK(RCCE_flag_write(&flag, RCCE_FLAG_SET, NEXT));
  while (status != RCCE_FLAG_SET) OK(RCCE_flag_read(flag, &status, PREVIOUS));
  meet();
  OK(RCCE_flag_write(&flag, RCCE_FLAG_UNSET, PREVIOUS));
  OK(RCCE_wait_until(flag, RCCE_FLAG_UNSET));

  CHECK(RCCE_flag_write(&flag, RCCE_FLAG_SET, CORES) == RCCE_ERROR_ID);
  CHECK(RCCE_flag_write(&flag, 2, ME) == RCCE_ERROR_FLAG_STATUS_UNDEFINED);
  CHECK(RCCE_flag_write(NULL, RCCE_FLAG_SET, ME) == RCCE_ERROR_FLAG_UNDEFINED);
  CHECK(RCCE_flag_read(flag, NULL, ME) == RCCE_ERROR_VAL_UNDEFINED);
  CHECK(RCCE_wait_until(&status, RCCE_FLAG_SET) == RCCE_ERROR_FLAG_NOT_IN_COMM_BUFFER);
  RCCE_free(flag); /* It is no buffer, and stays. */
  copy = flag;
  OK(RCCE_flag_free(&flag));
  CHECK(RCCE_flag_free(&copy) == RCCE_ERROR_FLAG_NOT_ALLOCATED);
}

static void messages(void) {
  RCCE_FLAG ready, sent;
  t_vcharp combuf = RCCE_malloc(256);
  int done = 1;
  OK(RCCE_flag_alloc(&ready));
  OK(RCCE_flag_alloc(&sent));
  fill(buffer, 1001, ME);
  OK(RCCE_recv_test(buffer, combuf, 256, &ready, &sent, 1001, PREVIOUS, &done));
  CHECK(!done);
  meet();
  if (ME != 0) OK(RCCE_recv(buffer, combuf, 256, &ready, &sent, 1001, PREVIOUS));
  OK(RCCE_send(buffer, combuf, 256, &ready, &sent, 1001, NEXT));
  if (ME == 0) memset(buffer, 0, 1001);
  while (ME == 0 && !done) {
    OK(RCCE_recv_test(buffer, combuf, 256, &ready, &sent, 1001, PREVIOUS, &done));
  }
  CHECK(is_filled(buffer, 1001, 0));
  OK(RCCE_send(NULL, combuf, 256, &ready, &sent, 0, NEXT));
  CHECK(RCCE_send(buffer, combuf, 256, &ready, &sent, 1, CORES) == RCCE_ERROR_ID);
  CHECK(RCCE_send(buffer, combuf, 0, &ready, &sent, 1, NEXT) == RCCE_ERROR_MESSAGE_LENGTH);
  CHECK(RCCE_recv(buffer, BUFFER, 256, &ready, &sent, 1, NEXT) == RCCE_ERROR_SOURCE);
}

static int by_parity(int rank, void* aux) { return rank % *(int*)aux; }

/* Each line holds 32 flags. All start unset, although their lines have held data. */
static void a_full_mpb_of_flags(void) {
  RCCE_FLAG flag;
  RCCE_COMM half;
  int count = 0, two = 2;
  for (; RCCE_flag_alloc(&flag) == RCCE_SUCCESS; ++count) CHECK(*flag == RCCE_FLAG_UNSET);
  CHECK(count >= 200 * 32 && (count + 3) % 32 == 0); /* Three are in use already. */
  CHECK(RCCE_malloc(32) == NULL);
  OK(RCCE_comm_split(by_parity, &two, &half));
  OK(RCCE_barrier(&half));
}

int RCCE_APP(int argc, char** argv) {
  RCCE_FLAG go;
  OK(RCCE_init(&argc, &argv));
  OK(RCCE_flag_alloc(&go));
  allocation_does_not_synchronise(&go);
  meet();
  nearly_the_whole_mpb();
  puts_and_gets();
  flags();
  messages();
  a_full_mpb_of_flags();
  pass();
  return RCCE_finalize();
}
