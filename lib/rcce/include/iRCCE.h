/* The interface of RWTH Aachen's iRCCE 2.0, which adds non-blocking messages, multicast, tagged
   flags and counters to RCCE's simple interface. Requests advance only inside calls. */
#ifndef IRCCE_H
#define IRCCE_H

#include "RCCE.h"

#define iRCCE_VERSION "2.0"

#define iRCCE_SUCCESS 0
#define iRCCE_ERROR (-1)
#define iRCCE_PENDING (-2)  /* Under way. */
#define iRCCE_RESERVED (-3) /* Queued behind another request. */
#define iRCCE_NOT_ENQUEUED (-4)
#define iRCCE_ANY_SOURCE (-1)
/* A size for a receive whose buffer is long enough for any message that may come. */
#define iRCCE_ANY_LENGTH (-1)
#define iRCCE_MAX_TAGGED_LEN 28

#define iRCCE_WAIT_LIST_RECV_TYPE 0
#define iRCCE_WAIT_LIST_SEND_TYPE 1

#ifdef __cplusplus
extern "C" {
#endif

/* A request stays in place until it has finished or been cancelled. */
typedef struct _iRCCE_SEND_REQUEST {
  char* privbuf;
  size_t size;
  int dest;
  int finished;
  void* operation; /* This and the rest are the library's. */
  struct _iRCCE_SEND_REQUEST* self;
} iRCCE_SEND_REQUEST;

typedef struct _iRCCE_RECV_REQUEST {
  char* privbuf;
  size_t size;
  int source;
  int finished;
  int result; /* This and the rest are the library's. */
  void* operation;
  struct _iRCCE_RECV_REQUEST* self;
} iRCCE_RECV_REQUEST;

typedef struct _iRCCE_WAIT_LISTELEM {
  int type; /* Tells which kind of request `req` points to. */
  struct _iRCCE_WAIT_LISTELEM* next;
  void* req;
} iRCCE_WAIT_LISTELEM;

typedef struct {
  iRCCE_WAIT_LISTELEM* first;
  iRCCE_WAIT_LISTELEM* last;
} iRCCE_WAIT_LIST;

/* A counter that all cores share. */
typedef struct {
  volatile int value; /* The library's. */
} iRCCE_AIR;

int iRCCE_init(void);

int iRCCE_send(char* data, size_t size, int dest);
int iRCCE_ssend(char* data, size_t size, int dest);
int iRCCE_recv(char* data, size_t size, int source);
int iRCCE_srecv(char* data, size_t size, int source);
int iRCCE_recv_test(char* data, size_t size, int source, int* done);
int iRCCE_srecv_test(char* data, size_t size, int source, int* done);
int iRCCE_probe(int source, int* found);
int iRCCE_iprobe(int source, int* found, int* flag);

/* With a null request, isend and irecv block, and test and wait act on the whole queue. */
int iRCCE_isend(char* data, size_t size, int dest, iRCCE_SEND_REQUEST* request);
int iRCCE_issend(char* data, size_t size, int dest, iRCCE_SEND_REQUEST* request);
int iRCCE_isend_test(iRCCE_SEND_REQUEST* request, int* done);
int iRCCE_isend_wait(iRCCE_SEND_REQUEST* request);
int iRCCE_isend_push(void);
int iRCCE_isend_cancel(iRCCE_SEND_REQUEST* request, int* cancelled);

int iRCCE_irecv(char* data, size_t size, int source, iRCCE_RECV_REQUEST* request);
int iRCCE_isrecv(char* data, size_t size, int source, iRCCE_RECV_REQUEST* request);
int iRCCE_irecv_test(iRCCE_RECV_REQUEST* request, int* done);
int iRCCE_irecv_wait(iRCCE_RECV_REQUEST* request);
int iRCCE_irecv_push(void);
int iRCCE_irecv_cancel(iRCCE_RECV_REQUEST* request, int* cancelled);

/* A request leaves a list when a test or a wait reports it. They are reported in the order in which
   they finish. */
void iRCCE_init_wait_list(iRCCE_WAIT_LIST* list);
void iRCCE_add_to_wait_list(iRCCE_WAIT_LIST* list, iRCCE_SEND_REQUEST* send,
                            iRCCE_RECV_REQUEST* receive);
int iRCCE_test_all(iRCCE_WAIT_LIST* list, int* done);
int iRCCE_wait_all(iRCCE_WAIT_LIST* list);
int iRCCE_test_any(iRCCE_WAIT_LIST* list, iRCCE_SEND_REQUEST** send, iRCCE_RECV_REQUEST** receive);
int iRCCE_wait_any(iRCCE_WAIT_LIST* list, iRCCE_SEND_REQUEST** send, iRCCE_RECV_REQUEST** receive);

int iRCCE_get_dest(iRCCE_SEND_REQUEST* request);
/* With a null request, the source of the message that was received or probed last. */
int iRCCE_get_source(iRCCE_RECV_REQUEST* request);
int iRCCE_get_size(iRCCE_SEND_REQUEST* send, iRCCE_RECV_REQUEST* receive);
/* The length of the message that was received or probed last. */
int iRCCE_get_length(void);

/* As RCCE's, but of any length and alignment. */
int iRCCE_put(t_vcharp target, t_vcharp source, int size, int ue);
int iRCCE_get(t_vcharp target, t_vcharp source, int size, int ue);
t_vcharp iRCCE_malloc(size_t size);

int iRCCE_barrier(RCCE_COMM* comm);
int iRCCE_bcast(char* data, size_t size, int root, RCCE_COMM comm);

/* Either side may be private memory, shared memory or this core's MPB. They return `target`. */
void* iRCCE_memcpy(void* target, const void* source, size_t size);
void* iRCCE_memcpy_put(void* target, const void* source, size_t size);
void* iRCCE_memcpy_get(void* target, const void* source, size_t size);

/* One core sends, and all others receive. iRCCE_mcast does whichever is this core's part. */
int iRCCE_msend(char* data, size_t size);
int iRCCE_mrecv(char* data, size_t size, int source);
int iRCCE_mcast(char* data, size_t size, int root);

int iRCCE_flag_alloc(RCCE_FLAG* flag);
int iRCCE_flag_write(RCCE_FLAG* flag, RCCE_FLAG_STATUS status, int ue);
int iRCCE_flag_read(RCCE_FLAG flag, RCCE_FLAG_STATUS* status, int ue);
int iRCCE_wait_until(RCCE_FLAG flag, RCCE_FLAG_STATUS status);

/* A tagged flag has a line to itself. A core that sees its new status also sees the new tag. */
int iRCCE_flag_alloc_tagged(RCCE_FLAG* flag);
int iRCCE_flag_write_tagged(RCCE_FLAG* flag, RCCE_FLAG_STATUS status, int ue, void* tag, int size);
int iRCCE_flag_read_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS* status, int ue, void* tag, int size);
int iRCCE_wait_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS status, void* tag, int size);
int iRCCE_test_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS status, int* done, void* tag, int size);
int iRCCE_get_max_tagged_len(void);

/* All cores allocate their counters in the same order. A counter starts at 0. */
int iRCCE_atomic_alloc(iRCCE_AIR** counter);
int iRCCE_atomic_inc(iRCCE_AIR* counter, int* before);
int iRCCE_atomic_read(iRCCE_AIR* counter, int* value);
int iRCCE_atomic_write(iRCCE_AIR* counter, int value);

#ifdef SINGLEBITFLAGS
#define iRCCE_flag_alloc RCCE_bit_flag_alloc
#endif

#define iRCCE_issend_test iRCCE_isend_test
#define iRCCE_issend_wait iRCCE_isend_wait
#define iRCCE_issend_push iRCCE_isend_push
#define iRCCE_isrecv_test iRCCE_irecv_test
#define iRCCE_isrecv_wait iRCCE_irecv_wait
#define iRCCE_isrecv_push iRCCE_irecv_push

#define RCCE_SEND_REQUEST iRCCE_SEND_REQUEST
#define RCCE_RECV_REQUEST iRCCE_RECV_REQUEST
#define RCCE_isend iRCCE_isend
#define RCCE_isend_test iRCCE_isend_test
#define RCCE_isend_wait iRCCE_isend_wait
#define RCCE_isend_push iRCCE_isend_push
#define RCCE_irecv iRCCE_irecv
#define RCCE_irecv_test iRCCE_irecv_test
#define RCCE_irecv_wait iRCCE_irecv_wait
#define RCCE_irecv_push iRCCE_irecv_push

#ifdef __cplusplus
}
#endif

#endif
