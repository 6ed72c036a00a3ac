/* The interface of Intel's RCCE 1.1, for C89 and later and for C++. With -DGORY a program manages
   the MPB itself. docs/rcce.md lists the differences from the original. */
#ifndef RCCE_H
#define RCCE_H

/* Programs count on these. */
#include <stdio.h>
#include <stdlib.h>

#define RCCE_VERSION "1.1 (tilecast)"
#define _RCCE RCCE_VERSION
#define RCCE_APP main

#define LOG2_LINE_SIZE 5
#define RCCE_LINE_SIZE 32
#define RCCE_BUFF_SIZE_MAX 8192
#define RCCE_SHM_SIZE_MAX 67108864
/* The SCC's cores, for programs that size arrays by it. A job may have more. */
#define RCCE_MAXNP 48
#define RCCE_MAX_ERROR_STRING 45
#define RCCE_POWER_DEFAULT (-99999)

#define RCCE_FLAG_UNSET 0
#define RCCE_FLAG_SET 1

#define RCCE_SUM 23232323
#define RCCE_MIN 23232324
#define RCCE_MAX 23232325
#define RCCE_PROD 23232326

#define RCCE_INT 63636363
#define RCCE_LONG 63636364
#define RCCE_FLOAT 63636365
#define RCCE_DOUBLE 63636366

#define RCCE_DEBUG_ALL 111111
#define RCCE_DEBUG_SYNCH 111444
#define RCCE_DEBUG_COMM 111555
#define RCCE_DEBUG_RPC 111666
#define RCCE_DEBUG_DEBUG 111888

#define RCCE_SUCCESS 0
#define RCCE_ERROR_BASE 1234321
#define RCCE_ERROR_TARGET (RCCE_ERROR_BASE + 1)
#define RCCE_ERROR_SOURCE (RCCE_ERROR_BASE + 2)
#define RCCE_ERROR_ID (RCCE_ERROR_BASE + 3)
#define RCCE_ERROR_MESSAGE_LENGTH (RCCE_ERROR_BASE + 4)
#define RCCE_ERROR_FLAG_UNDEFINED (RCCE_ERROR_BASE + 5)
#define RCCE_ERROR_NUM_UES (RCCE_ERROR_BASE + 6)
#define RCCE_ERROR_DATA_OVERLAP (RCCE_ERROR_BASE + 7)
#define RCCE_ERROR_ALIGNMENT (RCCE_ERROR_BASE + 8)
#define RCCE_ERROR_DEBUG_FLAG (RCCE_ERROR_BASE + 9)
#define RCCE_ERROR_FLAG_NOT_IN_COMM_BUFFER (RCCE_ERROR_BASE + 10)
#define RCCE_ERROR_FLAG_STATUS_UNDEFINED (RCCE_ERROR_BASE + 11)
#define RCCE_ERROR_FLAG_NOT_ALLOCATED (RCCE_ERROR_BASE + 12)
#define RCCE_ERROR_VAL_UNDEFINED (RCCE_ERROR_BASE + 13)
#define RCCE_ERROR_INVALID_ERROR_CODE (RCCE_ERROR_BASE + 14)
#define RCCE_ERROR_RPC_NOT_ALLOCATED (RCCE_ERROR_BASE + 15)
#define RCCE_ERROR_RPC_INTERNAL (RCCE_ERROR_BASE + 16)
#define RCCE_ERROR_MULTIPLE_RPC_REQUESTS (RCCE_ERROR_BASE + 17)
#define RCCE_ERROR_FDIVIDER (RCCE_ERROR_BASE + 18)
#define RCCE_ERROR_FREQUENCY_EXCEEDED (RCCE_ERROR_BASE + 19)
#define RCCE_ERROR_NO_ACTIVE_RPC_REQUEST (RCCE_ERROR_BASE + 20)
#define RCCE_ERROR_STALE_RPC_REQUEST (RCCE_ERROR_BASE + 21)
#define RCCE_ERROR_COMM_UNDEFINED (RCCE_ERROR_BASE + 22)
#define RCCE_ERROR_ILLEGAL_OP (RCCE_ERROR_BASE + 23)
#define RCCE_ERROR_ILLEGAL_TYPE (RCCE_ERROR_BASE + 24)
#define RCCE_ERROR_MALLOC (RCCE_ERROR_BASE + 25)
#define RCCE_ERROR_COMM_INITIALIZED (RCCE_ERROR_BASE + 26)
#define RCCE_ERROR_CORE_NOT_IN_HOSTFILE (RCCE_ERROR_BASE + 27)

#ifdef __cplusplus
extern "C" {
#endif

typedef volatile unsigned char* t_vcharp;
#ifdef SINGLEBITFLAGS
typedef struct RCCE_FLAG_BIT* RCCE_FLAG; /* A handle. */
#else
typedef t_vcharp RCCE_FLAG; /* The flag's byte in this core's MPB. */
#endif
typedef int RCCE_FLAG_STATUS;

/* Any copy is as good as the original. */
typedef struct {
  int size;
  int my_rank;
  int initialized;
  int* member; /* World ranks, in rising order. */
  void* team;  /* The library's. */
} RCCE_COMM;

typedef struct {
  int serial; /* The library's. */
  int old_voltage_level;
  int new_voltage_level;
  int old_frequency_divider;
  int new_frequency_divider;
} RCCE_REQUEST;

extern RCCE_COMM RCCE_COMM_WORLD;
extern RCCE_COMM RCCE_P_COMM; /* The cores of this one's power domain. */

int RCCE_finalize(void);
int RCCE_ue(void);
int RCCE_num_ues(void);
double RCCE_wtime(void);
int RCCE_error_string(int code, char* text, int* length);
int RCCE_debug_set(int topic);
int RCCE_debug_unset(int topic);

int RCCE_comm_split(int (*color)(int rank, void* aux), void* aux, RCCE_COMM* comm);
int RCCE_comm_free(RCCE_COMM* comm);
int RCCE_comm_size(RCCE_COMM comm, int* size);
int RCCE_comm_rank(RCCE_COMM comm, int* rank);
int RCCE_barrier(RCCE_COMM* comm);
/* A root is a rank in `comm`. */
int RCCE_bcast(char* data, size_t size, int root, RCCE_COMM comm);
int RCCE_reduce(char* in, char* out, int count, int type, int op, int root, RCCE_COMM comm);
int RCCE_allreduce(char* in, char* out, int count, int type, int op, RCCE_COMM comm);

t_vcharp RCCE_shmalloc(size_t size);
void RCCE_shfree(t_vcharp memory);
void RCCE_shflush(void);
int RCCE_DCMflush(void);
void RCCE_fence(void);
int RCCE_acquire_lock(int ue);
int RCCE_release_lock(int ue);

/* A program names a place in any core's MPB by its own pointer and that core. */
t_vcharp RCCE_malloc(size_t size);
t_vcharp RCCE_malloc_request(size_t size, size_t* got);
void RCCE_free(t_vcharp memory);
int RCCE_put(t_vcharp target, t_vcharp source, int size, int ue);
int RCCE_get(t_vcharp target, t_vcharp source, int size, int ue);
int RCCE_put_char(t_vcharp target, t_vcharp source, int ue);
int RCCE_get_char(t_vcharp target, t_vcharp source, int ue);
int RCCE_flag_alloc(RCCE_FLAG* flag);
int RCCE_flag_free(RCCE_FLAG* flag);
int RCCE_flag_write(RCCE_FLAG* flag, RCCE_FLAG_STATUS status, int ue);
/* `flag` is an RCCE_FLAG of either kind, or a pointer to any byte that the program has allocated.
 */
int RCCE_flag_read(const volatile void* flag, RCCE_FLAG_STATUS* status, int ue);
int RCCE_wait_until(const volatile void* flag, RCCE_FLAG_STATUS status);

int RCCE_power_domain(void);
int RCCE_power_domain_master(void);
int RCCE_power_domain_size(void);
int RCCE_iset_power(int divider, RCCE_REQUEST* request, int* new_divider, int* new_level);
int RCCE_wait_power(RCCE_REQUEST* request);
int RCCE_set_frequency_divider(int divider, int* new_divider);

/* Four calls differ with -DGORY. One library has both forms. */
int RCCE_init(int* argc, char*** argv);
int RCCE_send(char* data, size_t size, int dest);
int RCCE_recv(char* data, size_t size, int source);
int RCCE_recv_test(char* data, size_t size, int source, int* done);

int RCCE_gory_init(int* argc, char*** argv);
int RCCE_gory_send(char* data, t_vcharp combuf, size_t chunk, RCCE_FLAG* ready, RCCE_FLAG* sent,
                   size_t size, int dest);
int RCCE_gory_recv(char* data, t_vcharp combuf, size_t chunk, RCCE_FLAG* ready, RCCE_FLAG* sent,
                   size_t size, int source);
int RCCE_gory_recv_test(char* data, t_vcharp combuf, size_t chunk, RCCE_FLAG* ready,
                        RCCE_FLAG* sent, size_t size, int source, int* done);

#ifdef GORY
#define RCCE_init RCCE_gory_init
#define RCCE_send RCCE_gory_send
#define RCCE_recv RCCE_gory_recv
#define RCCE_recv_test RCCE_gory_recv_test
#endif

/* With -DSINGLEBITFLAGS a flag is a bit, not a byte. One library has both kinds. */
int RCCE_bit_flag_alloc(RCCE_FLAG* flag);

#ifdef SINGLEBITFLAGS
#define RCCE_flag_alloc RCCE_bit_flag_alloc
#endif

/* Internal in the original, so programs declare them too. These declarations make one of another
   type an error, where the linker would accept it. */
extern int RC_COREID[]; /* By rank, for all cores of the job, even beyond RCCE_MAXNP. */
int RCCE_qsort(char* base, size_t count, size_t size, int (*compare)(const void*, const void*));

#ifdef __cplusplus
}
#endif

#endif
