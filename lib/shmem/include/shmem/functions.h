/* Declares OpenSHMEM's functions. A family is written once, for a type T with the name N, and is
 * then repeated for a set of types.h. So SHMEMI_WITH_CTX(T, N##_g, ...) declares shmem_int_g,
 * shmem_ctx_int_g, pshmem_int_g and pshmem_ctx_int_g, and the same for each other type. */
#ifndef TILECAST_SHMEM_FUNCTIONS_H
#define TILECAST_SHMEM_FUNCTIONS_H

#include "constants.h"
#include "types.h"

/* NOLINTBEGIN: this is C, and the standard fixes the names. */
#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
#define SHMEMI_FUNCTION(RESULT, NAME, ...) \
  __extension__ RESULT shmem_##NAME(__VA_ARGS__); \
  __extension__ RESULT pshmem_##NAME(__VA_ARGS__);
#define SHMEMI_WITH_CTX(RESULT, NAME, ...) \
  RESULT shmem_##NAME(__VA_ARGS__); \
  RESULT pshmem_##NAME(__VA_ARGS__); \
  SHMEMI_FUNCTION(RESULT, ctx_##NAME, shmem_ctx_t ctx, __VA_ARGS__)
#define SHMEMI_SET int PE_start, int logPE_stride, int PE_size

/* Start and end. */
SHMEMI_FUNCTION(void, init, void)
SHMEMI_FUNCTION(int, init_thread, int requested, int* provided)
SHMEMI_FUNCTION(void, query_thread, int* provided)
SHMEMI_FUNCTION(void, query_initialized, int* initialized)
SHMEMI_FUNCTION(void, finalize, void)
SHMEMI_FUNCTION(__attribute__((__noreturn__)) void, global_exit, int status)

/* Queries. */
SHMEMI_FUNCTION(int, my_pe, void)
SHMEMI_FUNCTION(int, n_pes, void)
SHMEMI_FUNCTION(int, pe_accessible, int pe)
SHMEMI_FUNCTION(int, addr_accessible, const void* addr, int pe)
SHMEMI_FUNCTION(void*, ptr, const void* dest, int pe)
SHMEMI_FUNCTION(void*, team_ptr, shmem_team_t team, const void* dest, int pe)
SHMEMI_FUNCTION(void, info_get_version, int* major, int* minor)
SHMEMI_FUNCTION(void, info_get_name, char* name)
SHMEMI_FUNCTION(void, pcontrol, int level, ...)

/* The symmetric heap. */
SHMEMI_FUNCTION(void*, malloc, size_t size)
SHMEMI_FUNCTION(void*, calloc, size_t count, size_t size)
SHMEMI_FUNCTION(void*, align, size_t alignment, size_t size)
SHMEMI_FUNCTION(void*, realloc, void* ptr, size_t size)
SHMEMI_FUNCTION(void*, malloc_with_hints, size_t size, long hints)
SHMEMI_FUNCTION(void, free, void* ptr)

/* Teams and contexts. */
SHMEMI_FUNCTION(int, team_my_pe, shmem_team_t team)
SHMEMI_FUNCTION(int, team_n_pes, shmem_team_t team)
SHMEMI_FUNCTION(int, team_translate_pe, shmem_team_t src_team, int src_pe, shmem_team_t dest_team)
SHMEMI_FUNCTION(int, team_get_config, shmem_team_t team, long config_mask, shmem_team_config_t* config)
SHMEMI_FUNCTION(int, team_split_strided, shmem_team_t parent_team, int start, int stride, int size,
                const shmem_team_config_t* config, long config_mask, shmem_team_t* new_team)
SHMEMI_FUNCTION(int, team_split_2d, shmem_team_t parent_team, int xrange,
                const shmem_team_config_t* xaxis_config, long xaxis_mask, shmem_team_t* xaxis_team,
                const shmem_team_config_t* yaxis_config, long yaxis_mask, shmem_team_t* yaxis_team)
SHMEMI_FUNCTION(void, team_destroy, shmem_team_t team)
SHMEMI_FUNCTION(int, ctx_create, long options, shmem_ctx_t* ctx)
SHMEMI_FUNCTION(int, team_create_ctx, shmem_team_t team, long options, shmem_ctx_t* ctx)
SHMEMI_FUNCTION(void, ctx_destroy, shmem_ctx_t ctx)
SHMEMI_FUNCTION(int, ctx_get_team, shmem_ctx_t ctx, shmem_team_t* team)
SHMEMI_FUNCTION(void, ctx_session_start, shmem_ctx_t ctx, long options,
                const shmem_ctx_session_config_t* config, long config_mask)
SHMEMI_FUNCTION(void, ctx_session_stop, shmem_ctx_t ctx)

/* Order, signals and locks. */
SHMEMI_FUNCTION(void, fence, void)
SHMEMI_FUNCTION(void, quiet, void)
SHMEMI_FUNCTION(void, ctx_fence, shmem_ctx_t ctx)
SHMEMI_FUNCTION(void, ctx_quiet, shmem_ctx_t ctx)
SHMEMI_WITH_CTX(void, pe_quiet, const int* target_pes, size_t npes)
SHMEMI_WITH_CTX(void, signal_set, uint64_t* sig_addr, uint64_t signal, int pe)
SHMEMI_WITH_CTX(void, signal_add, uint64_t* sig_addr, uint64_t signal, int pe)
SHMEMI_FUNCTION(uint64_t, signal_fetch, const uint64_t* sig_addr)
SHMEMI_FUNCTION(uint64_t, signal_wait_until, uint64_t* sig_addr, int cmp, uint64_t cmp_value)
SHMEMI_FUNCTION(void, set_lock, long* lock)
SHMEMI_FUNCTION(void, clear_lock, long* lock)
SHMEMI_FUNCTION(int, test_lock, long* lock)

/* Barriers. */
SHMEMI_FUNCTION(void, barrier_all, void)
SHMEMI_FUNCTION(void, sync_all, void)
SHMEMI_FUNCTION(int, team_sync, shmem_team_t team)

/* Deprecated. */
SHMEMI_FUNCTION(void, barrier, SHMEMI_SET, long* pSync)
SHMEMI_FUNCTION(void, sync, SHMEMI_SET, long* pSync)
SHMEMI_FUNCTION(void, wait, long* ivar, long cmp_value)
SHMEMI_FUNCTION(void, wait_until, long* ivar, int cmp, long cmp_value)
SHMEMI_FUNCTION(long, swap, long* dest, long value, int pe)
SHMEMI_FUNCTION(void, clear_cache_inv, void)
SHMEMI_FUNCTION(void, set_cache_inv, void)
SHMEMI_FUNCTION(void, udcflush, void)
SHMEMI_FUNCTION(void, clear_cache_line_inv, void* dest)
SHMEMI_FUNCTION(void, set_cache_line_inv, void* dest)
SHMEMI_FUNCTION(void, udcflush_line, void* dest)

void start_pes(int npes);
int _my_pe(void);
int _num_pes(void);
void* shmalloc(size_t size);
void shfree(void* ptr);
void* shrealloc(void* ptr, size_t size);
void* shmemalign(size_t alignment, size_t size);
void pstart_pes(int npes);
int p_my_pe(void);
int p_num_pes(void);
void* pshmalloc(size_t size);
void pshfree(void* ptr);
void* pshrealloc(void* ptr, size_t size);
void* pshmemalign(size_t alignment, size_t size);

/* Puts and gets. The names are made of BEFORE, the verb and AFTER, as in int_put and put64. */
#define SHMEMI_BLOCK(BEFORE, AFTER, T) \
  SHMEMI_WITH_CTX(void, BEFORE##put##AFTER, T* dest, const T* source, size_t nelems, int pe) \
  SHMEMI_WITH_CTX(void, BEFORE##put##AFTER##_nbi, T* dest, const T* source, size_t nelems, \
                  int pe) \
  SHMEMI_WITH_CTX(void, BEFORE##get##AFTER, T* dest, const T* source, size_t nelems, int pe) \
  SHMEMI_WITH_CTX(void, BEFORE##get##AFTER##_nbi, T* dest, const T* source, size_t nelems, \
                  int pe) \
  SHMEMI_WITH_CTX(void, BEFORE##put##AFTER##_signal, T* dest, const T* source, size_t nelems, \
                  uint64_t* sig_addr, uint64_t signal, int sig_op, int pe) \
  SHMEMI_WITH_CTX(void, BEFORE##put##AFTER##_signal_nbi, T* dest, const T* source, \
                  size_t nelems, uint64_t* sig_addr, uint64_t signal, int sig_op, int pe)
#define SHMEMI_STRIDED(BEFORE, AFTER, T) \
  SHMEMI_WITH_CTX(void, BEFORE##iput##AFTER, T* dest, const T* source, ptrdiff_t dst, \
                  ptrdiff_t sst, size_t nelems, int pe) \
  SHMEMI_WITH_CTX(void, BEFORE##iget##AFTER, T* dest, const T* source, ptrdiff_t dst, \
                  ptrdiff_t sst, size_t nelems, int pe) \
  SHMEMI_WITH_CTX(void, BEFORE##ibput##AFTER, T* dest, const T* source, ptrdiff_t dst, \
                  ptrdiff_t sst, size_t bsize, size_t nblocks, int pe) \
  SHMEMI_WITH_CTX(void, BEFORE##ibget##AFTER, T* dest, const T* source, ptrdiff_t dst, \
                  ptrdiff_t sst, size_t bsize, size_t nblocks, int pe)
#define SHMEMI_TYPED_RMA(N, T, A) \
  SHMEMI_BLOCK(N##_, , T) \
  SHMEMI_STRIDED(N##_, , T) \
  SHMEMI_WITH_CTX(void, N##_p, T* dest, T value, int pe) \
  SHMEMI_WITH_CTX(T, N##_g, const T* source, int pe)
#define SHMEMI_SIZED_RMA(BITS) SHMEMI_BLOCK(, BITS, void) SHMEMI_STRIDED(, BITS, void)
SHMEMI_RMA(SHMEMI_TYPED_RMA, )
SHMEMI_SIZES(SHMEMI_SIZED_RMA)
SHMEMI_BLOCK(, mem, void)

/* Atomics. One that fetches also has a non-blocking form. */
#define SHMEMI_FETCHING(T, NAME, ...) \
  SHMEMI_WITH_CTX(T, NAME, __VA_ARGS__) \
  SHMEMI_WITH_CTX(void, NAME##_nbi, T* fetch, __VA_ARGS__)
#define SHMEMI_EXTENDED_AMO(N, T, A) \
  SHMEMI_FETCHING(T, N##_atomic_fetch, const T* source, int pe) \
  SHMEMI_WITH_CTX(void, N##_atomic_set, T* dest, T value, int pe) \
  SHMEMI_FETCHING(T, N##_atomic_swap, T* dest, T value, int pe)
#define SHMEMI_STANDARD_AMO(N, T, A) \
  SHMEMI_FETCHING(T, N##_atomic_compare_swap, T* dest, T cond, T value, int pe) \
  SHMEMI_WITH_CTX(void, N##_atomic_inc, T* dest, int pe) \
  SHMEMI_FETCHING(T, N##_atomic_fetch_inc, T* dest, int pe) \
  SHMEMI_WITH_CTX(void, N##_atomic_add, T* dest, T value, int pe) \
  SHMEMI_FETCHING(T, N##_atomic_fetch_add, T* dest, T value, int pe)
#define SHMEMI_BITWISE_AMO(N, T, A) \
  SHMEMI_WITH_CTX(void, N##_atomic_and, T* dest, T value, int pe) \
  SHMEMI_FETCHING(T, N##_atomic_fetch_and, T* dest, T value, int pe) \
  SHMEMI_WITH_CTX(void, N##_atomic_or, T* dest, T value, int pe) \
  SHMEMI_FETCHING(T, N##_atomic_fetch_or, T* dest, T value, int pe) \
  SHMEMI_WITH_CTX(void, N##_atomic_xor, T* dest, T value, int pe) \
  SHMEMI_FETCHING(T, N##_atomic_fetch_xor, T* dest, T value, int pe)
SHMEMI_EXTENDED(SHMEMI_EXTENDED_AMO, )
SHMEMI_AMO(SHMEMI_STANDARD_AMO, )
SHMEMI_BITWISE(SHMEMI_BITWISE_AMO, )

/* Their deprecated names. */
#define SHMEMI_OLD_EXTENDED_AMO(N, T, A) \
  SHMEMI_FUNCTION(T, N##_fetch, const T* source, int pe) \
  SHMEMI_FUNCTION(void, N##_set, T* dest, T value, int pe) \
  SHMEMI_FUNCTION(T, N##_swap, T* dest, T value, int pe)
#define SHMEMI_OLD_STANDARD_AMO(N, T, A) \
  SHMEMI_FUNCTION(T, N##_cswap, T* dest, T cond, T value, int pe) \
  SHMEMI_FUNCTION(void, N##_inc, T* dest, int pe) \
  SHMEMI_FUNCTION(T, N##_finc, T* dest, int pe) \
  SHMEMI_FUNCTION(void, N##_add, T* dest, T value, int pe) \
  SHMEMI_FUNCTION(T, N##_fadd, T* dest, T value, int pe)
SHMEMI_OLD_EXTENDED(SHMEMI_OLD_EXTENDED_AMO, )
SHMEMI_SIGNED(SHMEMI_OLD_STANDARD_AMO, )

/* Waits and tests. */
#define SHMEMI_ON_ARRAYS(BEFORE, AFTER, T, VALUES) \
  SHMEMI_FUNCTION(void, BEFORE##wait_until_all##AFTER, T* ivars, size_t nelems, \
                  const int* status, int cmp, VALUES) \
  SHMEMI_FUNCTION(size_t, BEFORE##wait_until_any##AFTER, T* ivars, size_t nelems, \
                  const int* status, int cmp, VALUES) \
  SHMEMI_FUNCTION(size_t, BEFORE##wait_until_some##AFTER, T* ivars, size_t nelems, \
                  size_t* indices, const int* status, int cmp, VALUES) \
  SHMEMI_FUNCTION(int, BEFORE##test_all##AFTER, T* ivars, size_t nelems, const int* status, \
                  int cmp, VALUES) \
  SHMEMI_FUNCTION(size_t, BEFORE##test_any##AFTER, T* ivars, size_t nelems, const int* status, \
                  int cmp, VALUES) \
  SHMEMI_FUNCTION(size_t, BEFORE##test_some##AFTER, T* ivars, size_t nelems, size_t* indices, \
                  const int* status, int cmp, VALUES)
#define SHMEMI_WAITS(N, T, A) \
  SHMEMI_FUNCTION(void, N##_wait_until, T* ivar, int cmp, T cmp_value) \
  SHMEMI_FUNCTION(int, N##_test, T* ivar, int cmp, T cmp_value) \
  SHMEMI_ON_ARRAYS(N##_, , T, T cmp_value) \
  SHMEMI_ON_ARRAYS(N##_, _vector, T, const T* cmp_values)
#define SHMEMI_OLD_WAIT(N, T, A) SHMEMI_FUNCTION(void, N##_wait, T* ivar, T cmp_value)
SHMEMI_SYNC(SHMEMI_WAITS, )
SHMEMI_OLD_SYNC(SHMEMI_OLD_WAIT, )

/* Collectives that move data, on a team and on a deprecated active set. */
#define SHMEMI_MOVES(BEFORE, AFTER, T) \
  SHMEMI_FUNCTION(int, BEFORE##broadcast##AFTER, shmem_team_t team, T* dest, const T* source, \
                  size_t nelems, int PE_root) \
  SHMEMI_FUNCTION(int, BEFORE##collect##AFTER, shmem_team_t team, T* dest, const T* source, \
                  size_t nelems) \
  SHMEMI_FUNCTION(int, BEFORE##fcollect##AFTER, shmem_team_t team, T* dest, const T* source, \
                  size_t nelems) \
  SHMEMI_FUNCTION(int, BEFORE##alltoall##AFTER, shmem_team_t team, T* dest, const T* source, \
                  size_t nelems) \
  SHMEMI_FUNCTION(int, BEFORE##alltoalls##AFTER, shmem_team_t team, T* dest, const T* source, \
                  ptrdiff_t dst, ptrdiff_t sst, size_t nelems)
#define SHMEMI_TYPED_MOVES(N, T, A) SHMEMI_MOVES(N##_, , T)
#define SHMEMI_SET_MOVES(BITS) \
  SHMEMI_FUNCTION(void, broadcast##BITS, void* dest, const void* source, size_t nelems, \
                  int PE_root, SHMEMI_SET, long* pSync) \
  SHMEMI_FUNCTION(void, collect##BITS, void* dest, const void* source, size_t nelems, \
                  SHMEMI_SET, long* pSync) \
  SHMEMI_FUNCTION(void, fcollect##BITS, void* dest, const void* source, size_t nelems, \
                  SHMEMI_SET, long* pSync) \
  SHMEMI_FUNCTION(void, alltoall##BITS, void* dest, const void* source, size_t nelems, \
                  SHMEMI_SET, long* pSync) \
  SHMEMI_FUNCTION(void, alltoalls##BITS, void* dest, const void* source, ptrdiff_t dst, \
                  ptrdiff_t sst, size_t nelems, SHMEMI_SET, long* pSync)
SHMEMI_RMA(SHMEMI_TYPED_MOVES, )
SHMEMI_MOVES(, mem, void)
SHMEMI_SET_MOVES(32)
SHMEMI_SET_MOVES(64)

/* Reductions, likewise, and scans. OP is such as _sum. */
#define SHMEMI_REDUCTION(N, T, OP) \
  SHMEMI_FUNCTION(int, N##OP##_reduce, shmem_team_t team, T* dest, const T* source, \
                  size_t nreduce) \
  SHMEMI_FUNCTION(void, N##OP##_to_all, T* dest, const T* source, int nreduce, SHMEMI_SET, \
                  T* pWrk, long* pSync)
#define SHMEMI_SCANS(N, T, A) \
  SHMEMI_FUNCTION(int, N##_sum_inscan, shmem_team_t team, T* dest, const T* source, \
                  size_t nelems) \
  SHMEMI_FUNCTION(int, N##_sum_exscan, shmem_team_t team, T* dest, const T* source, \
                  size_t nelems)
SHMEMI_INTEGER(SHMEMI_REDUCTION, _and)
SHMEMI_INTEGER(SHMEMI_REDUCTION, _or)
SHMEMI_INTEGER(SHMEMI_REDUCTION, _xor)
SHMEMI_RMA(SHMEMI_REDUCTION, _max)
SHMEMI_RMA(SHMEMI_REDUCTION, _min)
SHMEMI_ARITHMETIC(SHMEMI_REDUCTION, _sum)
SHMEMI_ARITHMETIC(SHMEMI_REDUCTION, _prod)
SHMEMI_ARITHMETIC(SHMEMI_SCANS, )

/* clang-format on */

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
