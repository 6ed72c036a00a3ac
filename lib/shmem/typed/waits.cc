// The waits and tests, for each type.
#include <cstdint>
#include <type_traits>

#include "lib/shmem/calls/waits.hpp"
#include "lib/shmem/typed/define.hpp"

using namespace tilecast;
using namespace tilecast::shmem;

namespace {

template <class T>
Comparison comparison(int cmp) {
  return {sizeof(T), std::is_signed_v<T>, cmp};
}

template <class T>
void wait_for(Site site, const T* variable, int cmp, T value) {
  wait_until(site, variable, comparison<T>(cmp), static_cast<std::uint64_t>(value));
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
/// The last arguments are the last members of `Variables`.
#define ON_ARRAYS(BEFORE, AFTER, T, PARAMETER, ...)                                                \
  DEFINE(void, BEFORE##wait_until_all##AFTER,                                                      \
         (T * ivars, size_t nelems, const int* status, int cmp, PARAMETER),                        \
         static_cast<void>(find_all(                                                               \
             site, {ivars, nelems, status, comparison<T>(cmp), __VA_ARGS__}, Mode::blocking)))     \
  DEFINE(size_t, BEFORE##wait_until_any##AFTER,                                                    \
         (T * ivars, size_t nelems, const int* status, int cmp, PARAMETER),                        \
         find_any(site, {ivars, nelems, status, comparison<T>(cmp), __VA_ARGS__}, Mode::blocking)) \
  DEFINE(size_t, BEFORE##wait_until_some##AFTER,                                                   \
         (T * ivars, size_t nelems, size_t* indices, const int* status, int cmp, PARAMETER),       \
         find_some(site, {ivars, nelems, status, comparison<T>(cmp), __VA_ARGS__}, Mode::blocking, \
                   indices))                                                                       \
  DEFINE(int, BEFORE##test_all##AFTER,                                                             \
         (T * ivars, size_t nelems, const int* status, int cmp, PARAMETER),                        \
         find_all(site, {ivars, nelems, status, comparison<T>(cmp), __VA_ARGS__},                  \
                  Mode::non_blocking))                                                             \
  DEFINE(size_t, BEFORE##test_any##AFTER,                                                          \
         (T * ivars, size_t nelems, const int* status, int cmp, PARAMETER),                        \
         find_any(site, {ivars, nelems, status, comparison<T>(cmp), __VA_ARGS__},                  \
                  Mode::non_blocking))                                                             \
  DEFINE(size_t, BEFORE##test_some##AFTER,                                                         \
         (T * ivars, size_t nelems, size_t* indices, const int* status, int cmp, PARAMETER),       \
         find_some(site, {ivars, nelems, status, comparison<T>(cmp), __VA_ARGS__},                 \
                   Mode::non_blocking, indices))

#define WAITS(N, T, A)                                                                           \
  DEFINE(void, N##_wait_until, (T * ivar, int cmp, T cmp_value),                                 \
         wait_for(site, ivar, cmp, cmp_value))                                                   \
  DEFINE(int, N##_test, (T * ivar, int cmp, T cmp_value),                                        \
         find_all(site, {ivar, 1, nullptr, comparison<T>(cmp), &cmp_value}, Mode::non_blocking)) \
  ON_ARRAYS(N##_, , T, T cmp_value, &cmp_value)                                                  \
  ON_ARRAYS(N##_, _vector, T, const T* cmp_values, cmp_values, true)

#define OLD_WAIT(N, T, A) \
  DEFINE(void, N##_wait, (T * ivar, T cmp_value), wait_for(site, ivar, SHMEM_CMP_NE, cmp_value))

SHMEMI_SYNC(WAITS, )
SHMEMI_OLD_SYNC(OLD_WAIT, )
DEFINE(void, wait, (long* ivar, long cmp_value), wait_for(site, ivar, SHMEM_CMP_NE, cmp_value))
DEFINE(void, wait_until, (long* ivar, int cmp, long cmp_value),
       wait_for(site, ivar, cmp, cmp_value))
DEFINE(uint64_t, signal_wait_until, (uint64_t* sig_addr, int cmp, uint64_t cmp_value),
       wait_until(site, sig_addr, comparison<uint64_t>(cmp), cmp_value))
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
