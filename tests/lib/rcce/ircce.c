/* iRCCE. */
#include "iRCCE.h"
#include "tests/lib/rcce/check.h"

#define SIZE 10000

static char out[3][SIZE], in[3][SIZE];
static iRCCE_SEND_REQUEST sends[3];
static iRCCE_RECV_REQUEST receives[3];

static void prepare(void) {
  int i;
  memset(in, 0, sizeof in);
  for (i = 0; i < 3; ++i) fill(out[i], SIZE, 3 * ME + i);
  meet();
}

static int came(int slot, int source, int message) {
  return is_filled(in[slot], SIZE, 3 * source + message);
}

/* Every kind of send matches every kind of receive. */
static void blocking(void) {
  int done = 0;
  prepare();
  if (ME == 0) {
    OK(iRCCE_send(out[0], SIZE, 1));
    OK(iRCCE_ssend(out[1], SIZE, 1));
    OK(iRCCE_isend(out[2], SIZE, 1, NULL));
    OK(iRCCE_recv(in[0], SIZE, 1));
    while (!done) OK(iRCCE_recv_test(in[1], SIZE, iRCCE_ANY_SOURCE, &done));
    for (done = 0; !done;) OK(iRCCE_srecv_test(in[2], SIZE, 1, &done));
  } else if (ME == 1) {
    OK(RCCE_recv(in[0], SIZE, 0));
    OK(iRCCE_irecv(in[1], SIZE, 0, NULL));
    OK(iRCCE_srecv(in[2], SIZE, 0));
    for (; done < 3; ++done) OK(RCCE_send(out[done], SIZE, 0));
  }
  CHECK(ME > 1 || (came(0, 1 - ME, 0) && came(1, 1 - ME, 1) && came(2, 1 - ME, 2)));
}

static void queues_keep_their_order(void) {
  int done = 1;
  prepare();
  CHECK(iRCCE_irecv(in[0], SIZE, PREVIOUS, &receives[0]) == iRCCE_PENDING);
  CHECK(iRCCE_isrecv(in[1], SIZE, PREVIOUS, &receives[1]) == iRCCE_RESERVED);
  CHECK(iRCCE_irecv_test(&receives[0], &done) == iRCCE_PENDING && !done);
  CHECK(iRCCE_irecv_push() == iRCCE_PENDING);
  meet();
  RCCE_isend(out[0], SIZE, NEXT, &sends[0]);
  iRCCE_issend(out[1], SIZE, NEXT, &sends[1]);
  for (done = 0; !done;) RCCE_isend_test(&sends[1], &done);
  OK(iRCCE_isend_wait(&sends[0]));
  OK(iRCCE_isend_push());
  OK(RCCE_irecv_wait(NULL));
  OK(iRCCE_irecv_test(NULL, &done));
  CHECK(done && came(0, PREVIOUS, 0) && came(1, PREVIOUS, 1));
  CHECK(iRCCE_get_dest(&sends[0]) == NEXT && iRCCE_get_source(&receives[0]) == PREVIOUS);
  CHECK(iRCCE_get_size(&sends[0], NULL) == SIZE && iRCCE_get_size(NULL, &receives[0]) == SIZE);
}

static void a_blocking_receive_moves_the_queue_on(void) {
  prepare();
  iRCCE_isend(out[0], SIZE, NEXT, &sends[0]);
  iRCCE_isend(out[1], SIZE, NEXT, &sends[1]);
  OK(RCCE_recv(in[0], SIZE, PREVIOUS));
  OK(RCCE_recv(in[1], SIZE, PREVIOUS));
  OK(iRCCE_isend_wait(NULL));
  iRCCE_irecv(in[2], SIZE, ME, &receives[0]);
  OK(iRCCE_send(out[2], SIZE, ME));
  OK(iRCCE_irecv_wait(&receives[0]));
  CHECK(came(0, PREVIOUS, 0) && came(1, PREVIOUS, 1) && came(2, ME, 2));
}

static void cancelling(void) {
  int cancelled = 0;
  prepare();
  iRCCE_irecv(in[2], SIZE, PREVIOUS, &receives[2]);
  OK(iRCCE_irecv_cancel(&receives[2], &cancelled));
  CHECK(cancelled && iRCCE_irecv_cancel(&receives[2], &cancelled) == iRCCE_NOT_ENQUEUED);
  meet();
  CHECK(iRCCE_isend(out[0], SIZE, NEXT, &sends[0]) == iRCCE_PENDING);
  CHECK(iRCCE_isend(out[1], SIZE, NEXT, &sends[1]) == iRCCE_RESERVED);
  CHECK(iRCCE_isend(out[2], SIZE, NEXT, &sends[2]) == iRCCE_RESERVED);
  CHECK(iRCCE_isend_cancel(&sends[0], &cancelled) == iRCCE_PENDING && !cancelled);
  CHECK(iRCCE_isend_cancel(&sends[1], &cancelled) == iRCCE_SUCCESS && cancelled);
  meet();
  OK(iRCCE_recv(in[0], SIZE, PREVIOUS));
  OK(iRCCE_recv(in[1], SIZE, PREVIOUS));
  OK(iRCCE_isend_wait(NULL));
  CHECK(came(0, PREVIOUS, 0) && came(1, PREVIOUS, 2) && in[2][1] == 0);
  CHECK(iRCCE_isend_cancel(&sends[0], &cancelled) == iRCCE_NOT_ENQUEUED && !cancelled);
}

static void wait_lists(void) {
  iRCCE_WAIT_LIST list;
  iRCCE_SEND_REQUEST* send;
  iRCCE_RECV_REQUEST* receive;
  int i, done = 1, sent = 0, received = 0;
  prepare();
  iRCCE_init_wait_list(&list);
  for (i = 0; i < 3; ++i) {
    iRCCE_irecv(in[i], SIZE, PREVIOUS, &receives[i]);
    iRCCE_add_to_wait_list(&list, NULL, &receives[i]);
  }
  CHECK(iRCCE_test_all(&list, &done) == iRCCE_PENDING && !done);
  CHECK(iRCCE_test_any(&list, &send, &receive) == iRCCE_PENDING && !send && !receive);
  meet();
  for (i = 0; i < 3; ++i) {
    iRCCE_isend(out[i], SIZE, NEXT, &sends[i]);
    iRCCE_add_to_wait_list(&list, &sends[i], NULL);
  }
  for (i = 0; i < 6; ++i) {
    if (i % 2 == 0) OK(iRCCE_wait_any(&list, &send, &receive));
    while (i % 2 == 1 && iRCCE_test_any(&list, &send, &receive) != iRCCE_SUCCESS) continue;
    CHECK(send != NULL ? send == &sends[sent++] && !receive : receive == &receives[received++]);
  }
  CHECK(iRCCE_wait_any(&list, &send, &receive) == iRCCE_NOT_ENQUEUED && came(2, PREVIOUS, 2));

  iRCCE_isend(out[1], SIZE, PREVIOUS, &sends[0]);
  iRCCE_irecv(in[0], SIZE, NEXT, &receives[0]);
  iRCCE_add_to_wait_list(&list, &sends[0], &receives[0]);
  OK(iRCCE_wait_all(&list));
  CHECK(iRCCE_test_all(NULL, &done) == iRCCE_SUCCESS && done && came(0, NEXT, 1));
}

/* The list holds the requests backwards, so its order is not that in which they finish. */
static void a_long_wait_list(void) {
  enum { COUNT = 3000 };
  static iRCCE_SEND_REQUEST many_sends[COUNT];
  static iRCCE_RECV_REQUEST many_receives[COUNT];
  static int words[COUNT];
  iRCCE_WAIT_LIST list;
  iRCCE_RECV_REQUEST* receive;
  int i;
  iRCCE_init_wait_list(&list);
  for (i = 0; ME == 1 && i < COUNT; ++i) iRCCE_irecv((char*)&words[i], 4, 0, &many_receives[i]);
  for (i = COUNT; ME == 1 && i-- > 0;) iRCCE_add_to_wait_list(&list, NULL, &many_receives[i]);
  meet();
  for (i = 0; ME == 0 && i < COUNT; ++i) {
    words[i] = i;
    iRCCE_add_to_wait_list(&list, &many_sends[i], NULL); /* Before it has begun. */
    iRCCE_isend((char*)&words[i], 4, 1, &many_sends[i]);
  }
  for (i = 0; ME == 1 && i < COUNT; ++i) {
    OK(iRCCE_wait_any(&list, NULL, &receive));
    CHECK(receive == &many_receives[i] && words[i] == i);
  }
  OK(iRCCE_wait_all(&list));
  CHECK(list.first == NULL && (ME != 0 || many_sends[COUNT - 1].finished));
  meet();
}

static void a_server_serves_its_clients_in_turn(void) {
  static iRCCE_RECV_REQUEST from[8];
  static int words[8], served[8];
  iRCCE_WAIT_LIST list;
  iRCCE_RECV_REQUEST* done;
  int client, count, more = 1;
  while (ME != 0 && more) {
    OK(RCCE_send((char*)&more, 4, 0));
    OK(RCCE_recv((char*)&more, 4, 0));
  }
  if (ME != 0) return;
  iRCCE_init_wait_list(&list);
  for (client = 1; client < CORES; ++client) {
    iRCCE_irecv((char*)&words[client], 4, client, &from[client]);
    iRCCE_add_to_wait_list(&list, NULL, &from[client]);
  }
  for (count = 0; iRCCE_wait_any(&list, NULL, &done) == iRCCE_SUCCESS; ++count) {
    client = done->source;
    more = count < 700;
    OK(RCCE_send((char*)&more, 4, client));
    if (!more) continue;
    ++served[client];
    iRCCE_irecv((char*)&words[client], 4, client, done);
    iRCCE_add_to_wait_list(&list, NULL, done);
  }
  for (client = 1; client < CORES; ++client) CHECK(served[client] >= 90);
}

static void poll_for_ever(void) {
  int done = 0;
  if (ME == 0) iRCCE_irecv(in[0], SIZE, 1, &receives[0]);
  while (ME == 0 && !done) iRCCE_irecv_test(&receives[0], &done);
  while (ME == 1 && !done) RCCE_recv_test(in[0], SIZE, 0, &done);
  iRCCE_probe(iRCCE_ANY_SOURCE, NULL);
}

static void any_source_and_probes(void) {
  int i, source = -1, flag = 1, sum = 0;
  OK(iRCCE_iprobe(iRCCE_ANY_SOURCE, &source, &flag));
  CHECK(!flag);
  prepare();
  if (ME != 0) OK(iRCCE_send(out[0], (size_t)(100 + ME), 0));
  for (i = 1; ME == 0 && i < CORES; ++i) {
    if (i % 2 == 0) {
      iRCCE_irecv(in[0], SIZE, iRCCE_ANY_SOURCE, &receives[0]);
      OK(iRCCE_irecv_wait(&receives[0]));
      source = iRCCE_get_source(&receives[0]);
    } else {
      OK(iRCCE_probe(iRCCE_ANY_SOURCE, &source));
      CHECK(iRCCE_iprobe(source, NULL, &flag) == iRCCE_SUCCESS && flag);
      OK(iRCCE_recv(in[0], (size_t)iRCCE_get_length(), source));
    }
    CHECK(iRCCE_get_source(NULL) == source && iRCCE_get_length() == 100 + source);
    CHECK(is_filled(in[0], (size_t)(100 + source), 3 * source));
    sum += source;
  }
  CHECK(ME != 0 || 2 * sum == CORES * (CORES - 1));
}

static void the_mpb_and_collectives(void) {
  t_vcharp lines = iRCCE_malloc(100);
  RCCE_FLAG flag;
  OK(RCCE_flag_alloc(&flag));
  prepare();
  OK(iRCCE_put(lines + 1, (t_vcharp)out[0], 99, NEXT));
  OK(RCCE_flag_write(&flag, RCCE_FLAG_SET, NEXT));
  OK(RCCE_wait_until(flag, RCCE_FLAG_SET));
  OK(iRCCE_get((t_vcharp)in[0], lines + 1, 99, ME));
  CHECK(is_filled(in[0], 99, 3 * PREVIOUS));
  CHECK(iRCCE_put(lines, (t_vcharp)out[0], 129, NEXT) == RCCE_ERROR_TARGET);
  OK(iRCCE_barrier(&RCCE_COMM_WORLD));
  OK(iRCCE_bcast(out[1], SIZE, 1, RCCE_COMM_WORLD));
  CHECK(is_filled(out[1], SIZE, 4));
  OK(RCCE_flag_free(&flag));
  RCCE_free(lines);
}

static void misuse_and_nothing(void) {
  CHECK(iRCCE_isend(out[0], 1, CORES, &sends[0]) == RCCE_ERROR_ID);
  CHECK(iRCCE_irecv(in[0], 1, -2, &receives[0]) == RCCE_ERROR_ID);
  CHECK(iRCCE_probe(CORES, NULL) == RCCE_ERROR_ID);
  OK(iRCCE_isend_wait(&sends[0]));
  OK(iRCCE_isend(NULL, 0, NEXT, &sends[0]));
  OK(iRCCE_irecv(NULL, 0, NEXT, &receives[0]));
}

int RCCE_APP(int argc, char** argv) {
  OK(RCCE_init(&argc, &argv));
  OK(iRCCE_init());
  if (argc == 2 && strcmp(argv[1], "poll") == 0) poll_for_ever();
  if (argc == 2 && strcmp(argv[1], "serve") == 0) {
    a_server_serves_its_clients_in_turn();
    return pass();
  }
  misuse_and_nothing();
  blocking();
  queues_keep_their_order();
  a_blocking_receive_moves_the_queue_on();
  cancelling();
  wait_lists();
  a_long_wait_list();
  any_source_and_probes();
  the_mpb_and_collectives();
  prepare();
  pass();

  /* A send that nobody waits for is completed, and a receive that nothing matches is dropped. */
  if (ME == 0) iRCCE_isend(out[0], SIZE, 1, &sends[0]);
  if (ME == 0) iRCCE_irecv(in[0], SIZE, 1, &receives[0]);
  if (ME == 1) CHECK(RCCE_recv(in[0], SIZE, 0) == RCCE_SUCCESS && came(0, 0, 0));
  return RCCE_finalize();
}
