/* What version 2.0 added to iRCCE. With an argument its messages are short, and one is too long
   for its receive, which the checker would report. */
#include "iRCCE_lib.h"
#include "tests/lib/rcce/check.h"

static char out[10000], in[10001];
static size_t longest = sizeof out;

static void any_length(void) {
  const size_t sizes[] = {1, 100, 0};
  iRCCE_SEND_REQUEST send;
  iRCCE_RECV_REQUEST receive;
  int i, done;
  for (i = 0; i < 3; ++i) {
    const size_t size = sizes[i] > 0 ? sizes[i] : longest;
    fill(out, size, ME);
    memset(in, -1, sizeof in);
    iRCCE_issend(out, size, NEXT, &send);
    if (i == 0) OK(iRCCE_recv(in, (size_t)iRCCE_ANY_LENGTH, PREVIOUS));
    for (done = i != 1; !done;) OK(iRCCE_recv_test(in, (size_t)iRCCE_ANY_LENGTH, PREVIOUS, &done));
    if (i == 2) {
      iRCCE_isrecv(in, (size_t)iRCCE_ANY_LENGTH, iRCCE_ANY_SOURCE, &receive);
      iRCCE_isrecv_push();
      OK(iRCCE_isrecv_wait(&receive));
      OK(iRCCE_isrecv_test(&receive, &done));
      CHECK(done && iRCCE_get_size(NULL, &receive) == (int)size);
    }
    CHECK(iRCCE_get_length() == (int)size && is_filled(in, size, PREVIOUS) && in[size] == (char)-1);
    OK(iRCCE_issend_wait(&send));
    OK(iRCCE_issend_test(&send, &done));
    OK(iRCCE_issend_push());
  }
}

static void a_wait_list_has_public_nodes(void) {
  iRCCE_SEND_REQUEST send;
  iRCCE_RECV_REQUEST receive;
  iRCCE_WAIT_LIST list;
  iRCCE_WAIT_LISTELEM* node;
  iRCCE_init_wait_list(&list);
  iRCCE_isend(out, 8, NEXT, &send);
  iRCCE_irecv(in, 8, PREVIOUS, &receive);
  iRCCE_add_to_wait_list(&list, &send, &receive);
  node = list.first;
  CHECK(node->type == iRCCE_WAIT_LIST_SEND_TYPE && node->req == &send);
  CHECK(node->next == list.last && node->next->req == &receive);
  OK(iRCCE_wait_all(&list));
}

static void copies(void) {
  void* lines = (void*)iRCCE_malloc(100);
  fill(out, 99, ME);
  CHECK(iRCCE_memcpy_put(lines, out, 99) == lines);
  meet();
  OK(iRCCE_get((t_vcharp)in, (t_vcharp)lines, 99, NEXT));
  CHECK(is_filled(in, 99, NEXT));
  CHECK(iRCCE_memcpy_get(in, lines, 99) == in && is_filled(in, 99, ME));
  CHECK(iRCCE_memcpy(in + 1, out, 50) == in + 1 && is_filled(in + 1, 50, ME));
  RCCE_free((t_vcharp)lines);
}

static void multicast(int too_long) {
  fill(out, longest, ME);
  OK(iRCCE_mcast(out, longest, 1));
  CHECK(is_filled(out, longest, 1));

  memset(in, -1, sizeof in);
  if (ME == 0) {
    OK(iRCCE_msend(out, too_long ? 200 : 64));
    OK(iRCCE_msend(out, 70));
  } else {
    CHECK(iRCCE_mrecv(in, 40, 0) == (too_long ? RCCE_ERROR_MESSAGE_LENGTH : RCCE_SUCCESS));
    CHECK(is_filled(in, 40, 1) && in[40] == (char)-1);
    OK(iRCCE_mrecv(in, (size_t)iRCCE_ANY_LENGTH, iRCCE_ANY_SOURCE));
    CHECK(iRCCE_get_length() == 70 && iRCCE_get_source(NULL) == 0 && is_filled(in, 70, 1));
  }
  CHECK((ME < 2 ? iRCCE_msend(out, 8) : iRCCE_mrecv(in, 8, 0)) == RCCE_ERROR_ID);
  CHECK(iRCCE_mcast(in, 8, CORES) == RCCE_ERROR_ID);
}

static void tagged_flags(void) {
  RCCE_FLAG tagged, plain;
  RCCE_FLAG_STATUS status = RCCE_FLAG_UNSET;
  int done = 1;
  CHECK(iRCCE_get_max_tagged_len() == 28 && iRCCE_MAX_TAGGED_LEN == 28);
  OK(iRCCE_flag_alloc_tagged(&tagged));
  OK(iRCCE_flag_alloc(&plain));
  OK(iRCCE_test_tagged(tagged, RCCE_FLAG_SET, &done, in, 28));
  CHECK(!done);
  meet();

  fill(out, 29, ME);
  OK(iRCCE_flag_write_tagged(&tagged, RCCE_FLAG_SET, NEXT, out, 28));
  while (status != RCCE_FLAG_SET) OK(iRCCE_flag_read_tagged(tagged, &status, PREVIOUS, in, 28));
  CHECK(is_filled(in, 28, (PREVIOUS + CORES - 1) % CORES));
  OK(iRCCE_wait_tagged(tagged, RCCE_FLAG_SET, in, 28));
  CHECK(is_filled(in, 28, PREVIOUS));
  meet();

  in[1] = (char)-1;
  OK(iRCCE_flag_write_tagged(&tagged, RCCE_FLAG_UNSET, PREVIOUS, out, 1));
  while (!done) OK(iRCCE_test_tagged(tagged, RCCE_FLAG_UNSET, &done, in, 1));
  CHECK(is_filled(in, 1, NEXT) && in[1] == (char)-1);
  CHECK(iRCCE_wait_tagged(tagged, RCCE_FLAG_UNSET, in, 29) == RCCE_ERROR_MESSAGE_LENGTH);

  CHECK(iRCCE_flag_write_tagged(&plain, RCCE_FLAG_SET, ME, out, 4) == RCCE_ERROR_FLAG_UNDEFINED);
  OK(iRCCE_flag_write(&plain, RCCE_FLAG_SET, NEXT));
  OK(iRCCE_wait_until(plain, RCCE_FLAG_SET));
  status = RCCE_FLAG_UNSET;
  OK(iRCCE_flag_read(plain, &status, ME));
  CHECK(status == RCCE_FLAG_SET);
}

static void counters(void) {
  const int total = 10 * CORES;
  iRCCE_AIR *counter, *other;
  int i, value = -1, sum = 0;
  OK(iRCCE_atomic_alloc(&counter));
  OK(iRCCE_atomic_alloc(&other));
  for (i = 0; i < 10; ++i) {
    OK(iRCCE_atomic_inc(counter, &value));
    sum += value;
  }
  while (value != total) OK(iRCCE_atomic_read(counter, &value));
  OK(RCCE_allreduce((char*)&sum, (char*)&sum, 1, RCCE_INT, RCCE_SUM, RCCE_COMM_WORLD));
  CHECK(2 * sum == total * (total - 1)); /* Each of 0 to total - 1 was seen once. */

  if (ME == 0) {
    OK(RCCE_acquire_lock(CORES - 1));
    OK(iRCCE_atomic_write(other, -7));
    OK(RCCE_release_lock(CORES - 1));
  }
  while (value != -7) OK(iRCCE_atomic_read(other, &value));
  CHECK(iRCCE_atomic_inc(NULL, &value) == RCCE_ERROR_TARGET);
}

int RCCE_APP(int argc, char** argv) {
  OK(RCCE_init(&argc, &argv));
  OK(iRCCE_init());
  CHECK(strcmp(iRCCE_VERSION, "2.0") == 0);
  if (argc > 1) longest = 300;
  any_length();
  a_wait_list_has_public_nodes();
  copies();
  multicast(argc > 1);
  tagged_flags();
  counters();
  return pass();
}
