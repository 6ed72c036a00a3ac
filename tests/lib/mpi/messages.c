#include "tests/lib/mpi/transcript.h"

typedef int Send(const void*, int, MPI_Datatype, int, int, MPI_Comm);
typedef int Begin(const void*, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request*);

static Send* const sends[] = {MPI_Send, MPI_Ssend, MPI_Rsend};
static Begin* const begins[] = {MPI_Isend, MPI_Issend, MPI_Irsend};
static Begin* const preparations[] = {MPI_Send_init, MPI_Ssend_init, MPI_Rsend_init};

/* Each mode in each form. One end has a datatype with gaps, or neither has. */
void test_messages(void) {
  for (int way = 0; way < 9; ++way) {
    MPI_Datatype type = draw_type();
    int size;
    MPI_Type_size(type, &size);
    const int count = draw_length() / (size / 4), ints = count * (size / 4), tag = draw(32768);
    const int gaps = draw(3), sent = gaps == 0 ? count : ints,
              room = gaps == 1 ? count + 1 : ints + 1;
    MPI_Datatype sent_type = gaps == 0 ? type : MPI_INT, room_type = gaps == 1 ? type : MPI_INT;
    int *const from = numbers_for(sent, sent_type), *const to = numbers_for(room, room_type);
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status statuses[2];
    const int source = draw(2) ? left : MPI_ANY_SOURCE, wanted = draw(2) ? tag : MPI_ANY_TAG;
    if (way < 6) {
      MPI_Irecv(to, room, room_type, source, wanted, WORLD, requests);
    } else {
      MPI_Recv_init(to, room, room_type, source, wanted, WORLD, requests);
      preparations[way % 3](from, sent, sent_type, right, tag, WORLD, requests + 1);
      MPI_Start(requests);
    }
    MPI_Barrier(WORLD);
    if (way < 3) sends[way](from, sent, sent_type, right, tag, WORLD);
    if (way / 3 == 1) begins[way % 3](from, sent, sent_type, right, tag, WORLD, requests + 1);
    if (way >= 6) MPI_Startall(1, requests + 1);
    MPI_Waitall(2, requests, statuses);
    record_status(statuses, type);
    RECORD_ALL(to, ints_in(room, room_type));
    for (int i = 0; way >= 6 && i < 2; ++i) MPI_Request_free(requests + i);
    MPI_Barrier(WORLD);

    MPI_Sendrecv(from, sent, sent_type, left, 1, to, room, room_type, right, 1, WORLD, statuses);
    record_status(statuses, MPI_INT);
    MPI_Sendrecv_replace(to, room, room_type, me + 1 < ranks ? me + 1 : MPI_PROC_NULL, 2,
                         me > 0 ? me - 1 : MPI_PROC_NULL, 2, WORLD, statuses);
    record_status(statuses, MPI_INT);
    RECORD_ALL(to, ints_in(room, room_type));
    MPI_Type_free(&type);
    MPI_Barrier(WORLD);
  }
}

void test_buffered_mode(void) {
  const int count = draw_length(), bytes = 3 * (count * 4 + MPI_BSEND_OVERHEAD);
  int *const buffer = numbers(bytes / 4), *const data = numbers(count), *detached, size;
  MPI_Request request;
  MPI_Buffer_attach(buffer, bytes);
  MPI_Bsend(data, count, MPI_INT, right, 0, WORLD);
  ++data[0];
  MPI_Ibsend(data, count, MPI_INT, right, 1, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  ++data[0];
  MPI_Bsend_init(data, count, MPI_INT, right, 2, WORLD, &request);
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  for (int tag = 2; tag >= 0; --tag) {
    MPI_Recv(data, count, MPI_INT, left, tag, WORLD, MPI_STATUS_IGNORE);
    RECORD_ALL(data, count);
  }
  MPI_Buffer_detach((void*)&detached, &size);
  EXPECT(detached == buffer && size == bytes);
}

/* Matched probes take the first two messages, so a plain receive gets the third. */
void test_probes(void) {
  const int count = draw_length();
  int *const to = numbers(count + 3), found = 0;
  MPI_Request requests[4];
  MPI_Message first, second;
  MPI_Status status;
  for (int i = 0; i < 3; ++i)
    MPI_Isend(numbers(count + i), count + i, MPI_INT, right, 7, WORLD, requests + i);
  MPI_Probe(MPI_ANY_SOURCE, 7, WORLD, &status);
  record_status(&status, MPI_DOUBLE);
  MPI_Mprobe(left, MPI_ANY_TAG, WORLD, &first, &status);
  while (!found) MPI_Improbe(left, 7, WORLD, &found, &second, &status);
  record_status(&status, MPI_INT);
  for (found = 0; !found;) MPI_Iprobe(left, 7, WORLD, &found, &status);
  MPI_Recv(to, count + 3, MPI_INT, left, 7, WORLD, &status);
  record_status(&status, MPI_INT);
  MPI_Imrecv(to, count + 3, MPI_INT, &second, requests + 3);
  MPI_Wait(requests + 3, &status);
  RECORD_ALL(to, count + 3);
  MPI_Mrecv(to, count + 3, MPI_INT, &first, &status);
  record_status(&status, MPI_INT);
  RECORD_ALL(to, count + 3);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);

  MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &first, &status);
  EXPECT(first == MPI_MESSAGE_NO_PROC && second == MPI_MESSAGE_NULL);
  MPI_Mrecv(to, 1, MPI_INT, &first, &status);
  record_status(&status, MPI_INT);
  MPI_Iprobe(left, 8, WORLD, &found, &status);
  RECORD(found);
  MPI_Barrier(WORLD);
}

enum { many = 5 };

/* Returns how many it has completed, and puts their statuses in their places. */
static int complete(int way, MPI_Request* requests, MPI_Status* statuses) {
  int indices[many], count = 1, flag = 1;
  MPI_Status found[many];
  if (way == 0) MPI_Waitany(many, requests, indices, found);
  if (way == 1) MPI_Testany(many, requests, indices, &flag, found);
  if (way == 2) MPI_Waitsome(many, requests, &count, indices, found);
  if (way == 3) MPI_Testsome(many, requests, &count, indices, found);
  if (way == 4) {
    MPI_Testall(many, requests, &flag, statuses);
    return flag ? many : 0;
  }
  if (way == 5) {
    for (indices[0] = 0; requests[indices[0]] == MPI_REQUEST_NULL;) ++indices[0];
    MPI_Request_get_status(requests[indices[0]], &flag, found);
    if (flag) MPI_Test(requests + indices[0], &count, MPI_STATUS_IGNORE);
  }
  for (int i = 0; flag && i < count; ++i) statuses[indices[i]] = found[i];
  return flag ? count : 0;
}

void test_completion(void) {
  MPI_Request requests[many], send;
  MPI_Status statuses[many];
  int index, flag;
  for (int way = 0; way < 6; ++way) {
    const int count = draw_length();
    int* const to = numbers(many * count);
    for (int i = 0; i < many; ++i)
      MPI_Irecv(to + i * count, count, MPI_INT, left, i, WORLD, requests + i);
    for (int i = many; i-- > 0;) {
      MPI_Isend(numbers(count), count, MPI_INT, right, i, WORLD, &send);
      MPI_Request_free(&send);
    }
    for (int done = 0; done < many;) done += complete(way, requests, statuses);
    for (int i = 0; i < many; ++i) record_status(statuses + i, MPI_INT);
    RECORD_ALL(to, many * count);
    MPI_Barrier(WORLD);
  }
  MPI_Waitany(many, requests, &index, statuses);
  RECORD(index);
  record_status(statuses, MPI_INT);

  MPI_Irecv(&index, 1, MPI_INT, left, 99, WORLD, requests);
  MPI_Cancel(requests);
  MPI_Wait(requests, statuses);
  MPI_Test_cancelled(statuses, &flag);
  RECORD(flag);
}
