/* The type-generic names of C11. Each selects a typed function by its first data pointer. */
#ifndef TILECAST_SHMEM_GENERIC_H
#define TILECAST_SHMEM_GENERIC_H

#include "functions.h"

/* NOLINTBEGIN: this is C, and the standard fixes the names. */
/* A call whose pointer has no typed function selects this one, and so does not compile. */
void shmemi_no_function_for_this_type(void);

/* clang-format off */
#define SHMEMI_FIRST(FIRST, ...) (FIRST)
#define SHMEMI_SECOND(FIRST, SECOND, ...) (SECOND)
#define SHMEMI_CASES(T, FUNCTION) T*: FUNCTION, const T*: FUNCTION, volatile T*: FUNCTION,
#define SHMEMI_CASE(N, T, NAME) SHMEMI_CASES(T, shmem_##N##NAME)
#define SHMEMI_CTX_CASE(N, T, NAME) SHMEMI_CASES(T, shmem_ctx_##N##NAME)

/* The function NAME for a POINTER to one of TYPES. */
#define SHMEMI_SELECT(POINTER, TYPES, CASE, NAME) \
  _Generic(POINTER, TYPES(CASE, NAME) default: shmemi_no_function_for_this_type)

/* The pointer comes first, or after a team, or after an optional context. */
#define SHMEMI_PLAIN(TYPES, NAME, ...) \
  SHMEMI_SELECT(SHMEMI_FIRST(__VA_ARGS__, 0), TYPES, SHMEMI_CASE, NAME)(__VA_ARGS__)
#define SHMEMI_ON_TEAM(TYPES, NAME, ...) \
  SHMEMI_SELECT(SHMEMI_SECOND(__VA_ARGS__, 0), TYPES, SHMEMI_CASE, NAME)(__VA_ARGS__)
#define SHMEMI_ON_CTX(TYPES, NAME, ...) \
  _Generic(SHMEMI_FIRST(__VA_ARGS__, 0), \
    shmem_ctx_t: SHMEMI_SELECT(SHMEMI_SECOND(__VA_ARGS__, 0), TYPES, SHMEMI_CTX_CASE, NAME), \
    TYPES(SHMEMI_CASE, NAME) default: shmemi_no_function_for_this_type)(__VA_ARGS__)

#define shmem_put(...) SHMEMI_ON_CTX(SHMEMI_RMA_BASIC, _put, __VA_ARGS__)
#define shmem_put_nbi(...) SHMEMI_ON_CTX(SHMEMI_RMA_BASIC, _put_nbi, __VA_ARGS__)
#define shmem_get(...) SHMEMI_ON_CTX(SHMEMI_RMA_BASIC, _get, __VA_ARGS__)
#define shmem_get_nbi(...) SHMEMI_ON_CTX(SHMEMI_RMA_BASIC, _get_nbi, __VA_ARGS__)
#define shmem_p(...) SHMEMI_ON_CTX(SHMEMI_RMA_BASIC, _p, __VA_ARGS__)
#define shmem_g(...) SHMEMI_ON_CTX(SHMEMI_RMA_BASIC, _g, __VA_ARGS__)
#define shmem_iput(...) SHMEMI_ON_CTX(SHMEMI_RMA_BASIC, _iput, __VA_ARGS__)
#define shmem_iget(...) SHMEMI_ON_CTX(SHMEMI_RMA_BASIC, _iget, __VA_ARGS__)
#define shmem_ibput(...) SHMEMI_ON_CTX(SHMEMI_RMA_BASIC, _ibput, __VA_ARGS__)
#define shmem_ibget(...) SHMEMI_ON_CTX(SHMEMI_RMA_BASIC, _ibget, __VA_ARGS__)
#define shmem_put_signal(...) SHMEMI_ON_CTX(SHMEMI_RMA_BASIC, _put_signal, __VA_ARGS__)
#define shmem_put_signal_nbi(...) SHMEMI_ON_CTX(SHMEMI_RMA_BASIC, _put_signal_nbi, __VA_ARGS__)

#define shmem_atomic_fetch(...) SHMEMI_ON_CTX(SHMEMI_EXTENDED_BASIC, _atomic_fetch, __VA_ARGS__)
#define shmem_atomic_fetch_nbi(...) SHMEMI_ON_CTX(SHMEMI_EXTENDED_BASIC, _atomic_fetch_nbi, __VA_ARGS__)
#define shmem_atomic_set(...) SHMEMI_ON_CTX(SHMEMI_EXTENDED_BASIC, _atomic_set, __VA_ARGS__)
#define shmem_atomic_swap(...) SHMEMI_ON_CTX(SHMEMI_EXTENDED_BASIC, _atomic_swap, __VA_ARGS__)
#define shmem_atomic_swap_nbi(...) SHMEMI_ON_CTX(SHMEMI_EXTENDED_BASIC, _atomic_swap_nbi, __VA_ARGS__)
#define shmem_atomic_compare_swap(...) SHMEMI_ON_CTX(SHMEMI_AMO_BASIC, _atomic_compare_swap, __VA_ARGS__)
#define shmem_atomic_compare_swap_nbi(...) SHMEMI_ON_CTX(SHMEMI_AMO_BASIC, _atomic_compare_swap_nbi, __VA_ARGS__)
#define shmem_atomic_inc(...) SHMEMI_ON_CTX(SHMEMI_AMO_BASIC, _atomic_inc, __VA_ARGS__)
#define shmem_atomic_fetch_inc(...) SHMEMI_ON_CTX(SHMEMI_AMO_BASIC, _atomic_fetch_inc, __VA_ARGS__)
#define shmem_atomic_fetch_inc_nbi(...) SHMEMI_ON_CTX(SHMEMI_AMO_BASIC, _atomic_fetch_inc_nbi, __VA_ARGS__)
#define shmem_atomic_add(...) SHMEMI_ON_CTX(SHMEMI_AMO_BASIC, _atomic_add, __VA_ARGS__)
#define shmem_atomic_fetch_add(...) SHMEMI_ON_CTX(SHMEMI_AMO_BASIC, _atomic_fetch_add, __VA_ARGS__)
#define shmem_atomic_fetch_add_nbi(...) SHMEMI_ON_CTX(SHMEMI_AMO_BASIC, _atomic_fetch_add_nbi, __VA_ARGS__)
#define shmem_atomic_and(...) SHMEMI_ON_CTX(SHMEMI_BITWISE_BASIC, _atomic_and, __VA_ARGS__)
#define shmem_atomic_fetch_and(...) SHMEMI_ON_CTX(SHMEMI_BITWISE_BASIC, _atomic_fetch_and, __VA_ARGS__)
#define shmem_atomic_fetch_and_nbi(...) SHMEMI_ON_CTX(SHMEMI_BITWISE_BASIC, _atomic_fetch_and_nbi, __VA_ARGS__)
#define shmem_atomic_or(...) SHMEMI_ON_CTX(SHMEMI_BITWISE_BASIC, _atomic_or, __VA_ARGS__)
#define shmem_atomic_fetch_or(...) SHMEMI_ON_CTX(SHMEMI_BITWISE_BASIC, _atomic_fetch_or, __VA_ARGS__)
#define shmem_atomic_fetch_or_nbi(...) SHMEMI_ON_CTX(SHMEMI_BITWISE_BASIC, _atomic_fetch_or_nbi, __VA_ARGS__)
#define shmem_atomic_xor(...) SHMEMI_ON_CTX(SHMEMI_BITWISE_BASIC, _atomic_xor, __VA_ARGS__)
#define shmem_atomic_fetch_xor(...) SHMEMI_ON_CTX(SHMEMI_BITWISE_BASIC, _atomic_fetch_xor, __VA_ARGS__)
#define shmem_atomic_fetch_xor_nbi(...) SHMEMI_ON_CTX(SHMEMI_BITWISE_BASIC, _atomic_fetch_xor_nbi, __VA_ARGS__)

#define shmem_fetch(...) SHMEMI_PLAIN(SHMEMI_OLD_EXTENDED, _fetch, __VA_ARGS__)
#define shmem_set(...) SHMEMI_PLAIN(SHMEMI_OLD_EXTENDED, _set, __VA_ARGS__)
#define shmem_swap(...) SHMEMI_PLAIN(SHMEMI_OLD_EXTENDED, _swap, __VA_ARGS__)
#define shmem_cswap(...) SHMEMI_PLAIN(SHMEMI_SIGNED, _cswap, __VA_ARGS__)
#define shmem_inc(...) SHMEMI_PLAIN(SHMEMI_SIGNED, _inc, __VA_ARGS__)
#define shmem_finc(...) SHMEMI_PLAIN(SHMEMI_SIGNED, _finc, __VA_ARGS__)
#define shmem_add(...) SHMEMI_PLAIN(SHMEMI_SIGNED, _add, __VA_ARGS__)
#define shmem_fadd(...) SHMEMI_PLAIN(SHMEMI_SIGNED, _fadd, __VA_ARGS__)

#define shmem_wait_until(...) SHMEMI_PLAIN(SHMEMI_SYNC_BASIC, _wait_until, __VA_ARGS__)
#define shmem_wait_until_all(...) SHMEMI_PLAIN(SHMEMI_SYNC_BASIC, _wait_until_all, __VA_ARGS__)
#define shmem_wait_until_all_vector(...) SHMEMI_PLAIN(SHMEMI_SYNC_BASIC, _wait_until_all_vector, __VA_ARGS__)
#define shmem_wait_until_any(...) SHMEMI_PLAIN(SHMEMI_SYNC_BASIC, _wait_until_any, __VA_ARGS__)
#define shmem_wait_until_any_vector(...) SHMEMI_PLAIN(SHMEMI_SYNC_BASIC, _wait_until_any_vector, __VA_ARGS__)
#define shmem_wait_until_some(...) SHMEMI_PLAIN(SHMEMI_SYNC_BASIC, _wait_until_some, __VA_ARGS__)
#define shmem_wait_until_some_vector(...) SHMEMI_PLAIN(SHMEMI_SYNC_BASIC, _wait_until_some_vector, __VA_ARGS__)
#define shmem_test(...) SHMEMI_PLAIN(SHMEMI_SYNC_BASIC, _test, __VA_ARGS__)
#define shmem_test_all(...) SHMEMI_PLAIN(SHMEMI_SYNC_BASIC, _test_all, __VA_ARGS__)
#define shmem_test_all_vector(...) SHMEMI_PLAIN(SHMEMI_SYNC_BASIC, _test_all_vector, __VA_ARGS__)
#define shmem_test_any(...) SHMEMI_PLAIN(SHMEMI_SYNC_BASIC, _test_any, __VA_ARGS__)
#define shmem_test_any_vector(...) SHMEMI_PLAIN(SHMEMI_SYNC_BASIC, _test_any_vector, __VA_ARGS__)
#define shmem_test_some(...) SHMEMI_PLAIN(SHMEMI_SYNC_BASIC, _test_some, __VA_ARGS__)
#define shmem_test_some_vector(...) SHMEMI_PLAIN(SHMEMI_SYNC_BASIC, _test_some_vector, __VA_ARGS__)

#define shmem_broadcast(...) SHMEMI_ON_TEAM(SHMEMI_RMA_BASIC, _broadcast, __VA_ARGS__)
#define shmem_collect(...) SHMEMI_ON_TEAM(SHMEMI_RMA_BASIC, _collect, __VA_ARGS__)
#define shmem_fcollect(...) SHMEMI_ON_TEAM(SHMEMI_RMA_BASIC, _fcollect, __VA_ARGS__)
#define shmem_alltoall(...) SHMEMI_ON_TEAM(SHMEMI_RMA_BASIC, _alltoall, __VA_ARGS__)
#define shmem_alltoalls(...) SHMEMI_ON_TEAM(SHMEMI_RMA_BASIC, _alltoalls, __VA_ARGS__)
#define shmem_max_reduce(...) SHMEMI_ON_TEAM(SHMEMI_RMA_BASIC, _max_reduce, __VA_ARGS__)
#define shmem_min_reduce(...) SHMEMI_ON_TEAM(SHMEMI_RMA_BASIC, _min_reduce, __VA_ARGS__)
#define shmem_and_reduce(...) SHMEMI_ON_TEAM(SHMEMI_INTEGER_BASIC, _and_reduce, __VA_ARGS__)
#define shmem_or_reduce(...) SHMEMI_ON_TEAM(SHMEMI_INTEGER_BASIC, _or_reduce, __VA_ARGS__)
#define shmem_xor_reduce(...) SHMEMI_ON_TEAM(SHMEMI_INTEGER_BASIC, _xor_reduce, __VA_ARGS__)
#define shmem_sum_reduce(...) SHMEMI_ON_TEAM(SHMEMI_ARITHMETIC_BASIC, _sum_reduce, __VA_ARGS__)
#define shmem_prod_reduce(...) SHMEMI_ON_TEAM(SHMEMI_ARITHMETIC_BASIC, _prod_reduce, __VA_ARGS__)
#define shmem_sum_inscan(...) SHMEMI_ON_TEAM(SHMEMI_ARITHMETIC_BASIC, _sum_inscan, __VA_ARGS__)
#define shmem_sum_exscan(...) SHMEMI_ON_TEAM(SHMEMI_ARITHMETIC_BASIC, _sum_exscan, __VA_ARGS__)

/* These choose between two functions by their first argument. */
#define SHMEMI_EITHER(HANDLE, WITH, WITHOUT, ...) \
  _Generic(SHMEMI_FIRST(__VA_ARGS__, 0), HANDLE: WITH, default: WITHOUT)(__VA_ARGS__)
#define shmem_sync(...) SHMEMI_EITHER(shmem_team_t, shmem_team_sync, shmem_sync, __VA_ARGS__)
#define shmem_signal_set(...) SHMEMI_EITHER(shmem_ctx_t, shmem_ctx_signal_set, shmem_signal_set, __VA_ARGS__)
#define shmem_signal_add(...) SHMEMI_EITHER(shmem_ctx_t, shmem_ctx_signal_add, shmem_signal_add, __VA_ARGS__)
/* clang-format on */
/* NOLINTEND */

#endif
