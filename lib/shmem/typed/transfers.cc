// The puts and gets, for each type.
#include "lib/shmem/calls/transfers.hpp"
#include "lib/shmem/typed/define.hpp"

using namespace tilecast;
using namespace tilecast::shmem;

namespace {

template <class T>
[[gnu::noinline]] T element(Site site, shmem_ctx_t context, const T* source, int pe) {
  T value{};
  get_element(site, context, {&value, source, 1, sizeof value}, pe);
  return value;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
#define BLOCK(BEFORE, AFTER, T, EACH)                                                             \
  DEFINE_WITH_CTX(void, BEFORE##put##AFTER, (T * dest, const T* source, size_t nelems, int pe),   \
                  put(site, ctx, {dest, source, nelems, EACH}, pe, Mode::blocking))               \
  DEFINE_WITH_CTX(void, BEFORE##put##AFTER##_nbi,                                                 \
                  (T * dest, const T* source, size_t nelems, int pe),                             \
                  put(site, ctx, {dest, source, nelems, EACH}, pe, Mode::non_blocking))           \
  DEFINE_WITH_CTX(void, BEFORE##get##AFTER, (T * dest, const T* source, size_t nelems, int pe),   \
                  get(site, ctx, {dest, source, nelems, EACH}, pe, Mode::blocking))               \
  DEFINE_WITH_CTX(void, BEFORE##get##AFTER##_nbi,                                                 \
                  (T * dest, const T* source, size_t nelems, int pe),                             \
                  get(site, ctx, {dest, source, nelems, EACH}, pe, Mode::non_blocking))           \
  DEFINE_WITH_CTX(void, BEFORE##put##AFTER##_signal,                                              \
                  (T * dest, const T* source, size_t nelems, uint64_t* sig_addr, uint64_t signal, \
                   int sig_op, int pe),                                                           \
                  put_signal(site, ctx, {dest, source, nelems, EACH}, {sig_addr, signal, sig_op}, \
                             pe, Mode::blocking))                                                 \
  DEFINE_WITH_CTX(void, BEFORE##put##AFTER##_signal_nbi,                                          \
                  (T * dest, const T* source, size_t nelems, uint64_t* sig_addr, uint64_t signal, \
                   int sig_op, int pe),                                                           \
                  put_signal(site, ctx, {dest, source, nelems, EACH}, {sig_addr, signal, sig_op}, \
                             pe, Mode::non_blocking))

#define STRIDED(BEFORE, AFTER, T, EACH)                                                         \
  DEFINE_WITH_CTX(                                                                              \
      void, BEFORE##iput##AFTER,                                                                \
      (T * dest, const T* source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems, int pe),         \
      put_strided(site, ctx, {dest, source, nelems, EACH}, {dst, sst}, pe))                     \
  DEFINE_WITH_CTX(                                                                              \
      void, BEFORE##iget##AFTER,                                                                \
      (T * dest, const T* source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems, int pe),         \
      get_strided(site, ctx, {dest, source, nelems, EACH}, {dst, sst}, pe))                     \
  DEFINE_WITH_CTX(void, BEFORE##ibput##AFTER,                                                   \
                  (T * dest, const T* source, ptrdiff_t dst, ptrdiff_t sst, size_t bsize,       \
                   size_t nblocks, int pe),                                                     \
                  put_strided(site, ctx, {dest, source, nblocks, EACH}, {dst, sst, bsize}, pe)) \
  DEFINE_WITH_CTX(void, BEFORE##ibget##AFTER,                                                   \
                  (T * dest, const T* source, ptrdiff_t dst, ptrdiff_t sst, size_t bsize,       \
                   size_t nblocks, int pe),                                                     \
                  get_strided(site, ctx, {dest, source, nblocks, EACH}, {dst, sst, bsize}, pe))

#define TYPED(N, T, A)                                                                 \
  BLOCK(N##_, , T, sizeof(T))                                                          \
  STRIDED(N##_, , T, sizeof(T))                                                        \
  DEFINE_WITH_CTX(void, N##_p, (T * dest, T value, int pe),                            \
                  put(site, ctx, {dest, &value, 1, sizeof value}, pe, Mode::blocking)) \
  DEFINE_WITH_CTX(T, N##_g, (const T* source, int pe), element(site, ctx, source, pe))

#define SIZED(BITS) BLOCK(, BITS, void, BITS / 8) STRIDED(, BITS, void, BITS / 8)

SHMEMI_RMA(TYPED, )
SHMEMI_SIZES(SIZED)
BLOCK(, mem, void, 1)
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
