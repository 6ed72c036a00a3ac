// The collectives, for each type.
#include <type_traits>

#include "lib/shmem/calls/collectives.hpp"
#include "lib/shmem/typed/define.hpp"

using namespace tilecast;
using namespace tilecast::shmem;

namespace {

using detail::Builtin;
using detail::Scalar;

template <Builtin>
struct Operator {
  const char* name;
};
constexpr Operator<Builtin::bit_and> op_and{"and"};
constexpr Operator<Builtin::bit_or> op_or{"or"};
constexpr Operator<Builtin::bit_xor> op_xor{"xor"};
constexpr Operator<Builtin::max> op_max{"max"};
constexpr Operator<Builtin::min> op_min{"min"};
constexpr Operator<Builtin::sum> op_sum{"sum"};
constexpr Operator<Builtin::prod> op_prod{"prod"};

template <class T>
constexpr Scalar scalar_of() {
  if constexpr (std::is_arithmetic_v<T>) return detail::scalar_of<T>();
  return sizeof(T) == 2 * sizeof(float) ? Scalar::complex_float : Scalar::complex_double;
}

template <class T, Builtin builtin>
void combine(Site site, lib::TeamState& team, T* dest, const T* source, std::size_t count, Op op,
             Operator<builtin> with) {
  reduce(site, team, {dest, source, count, sizeof(T)},
         {op, detail::builtin_kernel<builtin, ::scalar_of<T>()>(), with.name, ::scalar_of<T>()});
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
#define SET_MEMBERS members_of(site, ActiveSet{PE_start, logPE_stride, PE_size})
/// A collective on a team returns 0, or ends the job.
#define ON_TEAM(NAME, PARAMETERS, ...) \
  DEFINE(int, NAME, (shmem_team_t team, UNPARENTHESISE PARAMETERS), (__VA_ARGS__, 0))
#define ON_SET(NAME, PARAMETERS, ...) \
  DEFINE(void, NAME, (UNPARENTHESISE PARAMETERS, SHMEMI_SET, long* /*pSync*/), __VA_ARGS__)

#define MOVES(BEFORE, AFTER, T, EACH)                                                          \
  ON_TEAM(BEFORE##broadcast##AFTER, (T * dest, const T* source, size_t nelems, int PE_root),   \
          broadcast(site, members_of(site, team), {dest, source, nelems, EACH}, PE_root,       \
                    RootDest::written))                                                        \
  ON_TEAM(BEFORE##collect##AFTER, (T * dest, const T* source, size_t nelems),                  \
          collect(site, members_of(site, team), {dest, source, nelems, EACH}))                 \
  ON_TEAM(BEFORE##fcollect##AFTER, (T * dest, const T* source, size_t nelems),                 \
          exchange(site, members_of(site, team), Op::allgather, {dest, source, nelems, EACH})) \
  ON_TEAM(BEFORE##alltoall##AFTER, (T * dest, const T* source, size_t nelems),                 \
          exchange(site, members_of(site, team), Op::alltoall, {dest, source, nelems, EACH}))  \
  ON_TEAM(                                                                                     \
      BEFORE##alltoalls##AFTER,                                                                \
      (T * dest, const T* source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems),                \
      alltoall_strided(site, members_of(site, team), {dest, source, nelems, EACH}, {dst, sst}))

#define TYPED_MOVES(N, T, A) MOVES(N##_, , T, sizeof(T))

#define SET_MOVES(BITS, EACH)                                                                      \
  ON_SET(broadcast##BITS, (void* dest, const void* source, size_t nelems, int PE_root),            \
         broadcast(site, SET_MEMBERS, {dest, source, nelems, EACH}, PE_root, RootDest::untouched)) \
  ON_SET(collect##BITS, (void* dest, const void* source, size_t nelems),                           \
         collect(site, SET_MEMBERS, {dest, source, nelems, EACH}))                                 \
  ON_SET(fcollect##BITS, (void* dest, const void* source, size_t nelems),                          \
         exchange(site, SET_MEMBERS, Op::allgather, {dest, source, nelems, EACH}))                 \
  ON_SET(alltoall##BITS, (void* dest, const void* source, size_t nelems),                          \
         exchange(site, SET_MEMBERS, Op::alltoall, {dest, source, nelems, EACH}))                  \
  ON_SET(alltoalls##BITS,                                                                          \
         (void* dest, const void* source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems),            \
         alltoall_strided(site, SET_MEMBERS, {dest, source, nelems, EACH}, {dst, sst}))

#define REDUCTION(N, T, OP)                                                                    \
  ON_TEAM(N##OP##_reduce, (T * dest, const T* source, size_t nreduce),                         \
          combine(site, members_of(site, team), dest, source, nreduce, Op::allreduce, op##OP)) \
  DEFINE(void, N##OP##_to_all,                                                                 \
         (T * dest, const T* source, int nreduce, SHMEMI_SET, T* /*pWrk*/, long* /*pSync*/),   \
         combine(site, SET_MEMBERS, dest, source, static_cast<size_t>(nreduce), Op::allreduce, \
                 op##OP))

#define SCANS(N, T, A)                                                                   \
  ON_TEAM(N##_sum_inscan, (T * dest, const T* source, size_t nelems),                    \
          combine(site, members_of(site, team), dest, source, nelems, Op::scan, op_sum)) \
  ON_TEAM(N##_sum_exscan, (T * dest, const T* source, size_t nelems),                    \
          combine(site, members_of(site, team), dest, source, nelems, Op::exclusive_scan, op_sum))

SHMEMI_RMA(TYPED_MOVES, )
MOVES(, mem, void, 1)
SET_MOVES(32, 4)
SET_MOVES(64, 8)
SHMEMI_INTEGER(REDUCTION, _and)
SHMEMI_INTEGER(REDUCTION, _or)
SHMEMI_INTEGER(REDUCTION, _xor)
SHMEMI_RMA(REDUCTION, _max)
SHMEMI_RMA(REDUCTION, _min)
SHMEMI_ARITHMETIC(REDUCTION, _sum)
SHMEMI_ARITHMETIC(REDUCTION, _prod)
SHMEMI_ARITHMETIC(SCANS, )

DEFINE(void, barrier_all, (), barrier(site, world(site)))
DEFINE(void, sync_all, (), shmem::sync(site, world(site)))
DEFINE(int, team_sync, (shmem_team_t team), (shmem::sync(site, members_of(site, team)), 0))
DEFINE(void, barrier, (SHMEMI_SET, long* /*pSync*/), barrier(site, SET_MEMBERS))
DEFINE(void, sync, (SHMEMI_SET, long* /*pSync*/), shmem::sync(site, SET_MEMBERS))
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
