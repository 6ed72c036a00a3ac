// The atomics for each type, the signals and the locks.
#include <bit>
#include <cstdint>
#include <type_traits>

#include "lib/shmem/calls/atomics.hpp"
#include "lib/shmem/calls/transfers.hpp"
#include "lib/shmem/typed/define.hpp"

using namespace tilecast;
using namespace tilecast::shmem;

namespace {

template <class T>
T apply(Site site, shmem_ctx_t context, const T* variable, int pe, T* fetch, AtomicOp op, T operand,
        T expected = 0) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const Update update{
      variable, sizeof(T), op, std::bit_cast<Bits>(operand), std::bit_cast<Bits>(expected), fetch};
  return std::bit_cast<T>(static_cast<Bits>(atomic(site, context, update, pe)));
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
/// The last arguments are the `AtomicOp`, then its operand, and what a comparison expects.
#define FETCHING(T, NAME, PARAMETERS, ...)                                                  \
  DEFINE_WITH_CTX(T, NAME, PARAMETERS, apply<T>(site, ctx, dest, pe, nullptr, __VA_ARGS__)) \
  DEFINE_WITH_CTX(void, NAME##_nbi, (T * fetch, UNPARENTHESISE PARAMETERS),                 \
                  static_cast<void>(apply<T>(site, ctx, dest, pe, fetch, __VA_ARGS__)))
#define NON_FETCHING(T, NAME, PARAMETERS, ...) \
  DEFINE_WITH_CTX(void, NAME, PARAMETERS,      \
                  static_cast<void>(apply<T>(site, ctx, dest, pe, nullptr, __VA_ARGS__)))

#define EXTENDED(N, T, A)                                                                 \
  FETCHING(T, N##_atomic_fetch, (const T* dest, int pe), AtomicOp::bit_or, 0)             \
  NON_FETCHING(T, N##_atomic_set, (T * dest, T value, int pe), AtomicOp::exchange, value) \
  FETCHING(T, N##_atomic_swap, (T * dest, T value, int pe), AtomicOp::exchange, value)

#define STANDARD(N, T, A)                                                            \
  FETCHING(T, N##_atomic_compare_swap, (T * dest, T cond, T value, int pe),          \
           AtomicOp::compare_exchange, value, cond)                                  \
  NON_FETCHING(T, N##_atomic_inc, (T * dest, int pe), AtomicOp::add, 1)              \
  FETCHING(T, N##_atomic_fetch_inc, (T * dest, int pe), AtomicOp::add, 1)            \
  NON_FETCHING(T, N##_atomic_add, (T * dest, T value, int pe), AtomicOp::add, value) \
  FETCHING(T, N##_atomic_fetch_add, (T * dest, T value, int pe), AtomicOp::add, value)

#define BITWISE(N, T, A)                                                                   \
  NON_FETCHING(T, N##_atomic_and, (T * dest, T value, int pe), AtomicOp::bit_and, value)   \
  FETCHING(T, N##_atomic_fetch_and, (T * dest, T value, int pe), AtomicOp::bit_and, value) \
  NON_FETCHING(T, N##_atomic_or, (T * dest, T value, int pe), AtomicOp::bit_or, value)     \
  FETCHING(T, N##_atomic_fetch_or, (T * dest, T value, int pe), AtomicOp::bit_or, value)   \
  NON_FETCHING(T, N##_atomic_xor, (T * dest, T value, int pe), AtomicOp::bit_xor, value)   \
  FETCHING(T, N##_atomic_fetch_xor, (T * dest, T value, int pe), AtomicOp::bit_xor, value)

/// A deprecated name has no context.
#define OLD(RESULT, T, NAME, PARAMETERS, ...) \
  DEFINE(RESULT, NAME, PARAMETERS,            \
         static_cast<RESULT>(apply<T>(site, ctx, dest, pe, nullptr, __VA_ARGS__)))

#define OLD_EXTENDED(N, T, A)                                                   \
  OLD(T, T, N##_fetch, (const T* dest, int pe), AtomicOp::bit_or, 0)            \
  OLD(void, T, N##_set, (T * dest, T value, int pe), AtomicOp::exchange, value) \
  OLD(T, T, N##_swap, (T * dest, T value, int pe), AtomicOp::exchange, value)

#define OLD_STANDARD(N, T, A)                                                                  \
  OLD(T, T, N##_cswap, (T * dest, T cond, T value, int pe), AtomicOp::compare_exchange, value, \
      cond)                                                                                    \
  OLD(void, T, N##_inc, (T * dest, int pe), AtomicOp::add, 1)                                  \
  OLD(T, T, N##_finc, (T * dest, int pe), AtomicOp::add, 1)                                    \
  OLD(void, T, N##_add, (T * dest, T value, int pe), AtomicOp::add, value)                     \
  OLD(T, T, N##_fadd, (T * dest, T value, int pe), AtomicOp::add, value)

SHMEMI_EXTENDED(EXTENDED, )
SHMEMI_AMO(STANDARD, )
SHMEMI_BITWISE(BITWISE, )
SHMEMI_OLD_EXTENDED(OLD_EXTENDED, )
SHMEMI_SIGNED(OLD_STANDARD, )
OLD(long, long, swap, (long* dest, long value, int pe), AtomicOp::exchange, value)

DEFINE_WITH_CTX(void, signal_set, (uint64_t* sig_addr, uint64_t signal, int pe),
                put_signal(site, ctx, {}, {sig_addr, signal, SHMEM_SIGNAL_SET}, pe, Mode::blocking))
DEFINE_WITH_CTX(void, signal_add, (uint64_t* sig_addr, uint64_t signal, int pe),
                put_signal(site, ctx, {}, {sig_addr, signal, SHMEM_SIGNAL_ADD}, pe, Mode::blocking))
DEFINE(uint64_t, signal_fetch, (const uint64_t* sig_addr),
       apply<uint64_t>(site, ctx, sig_addr, world(site).rank, nullptr, AtomicOp::bit_or, 0))

DEFINE(void, set_lock, (long* lock), set_lock(site, lock))
DEFINE(void, clear_lock, (long* lock), clear_lock(site, lock))
DEFINE(int, test_lock, (long* lock), try_lock(site, lock) ? 0 : 1)
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
