// The functions that have no type: start and end, queries, the heap, teams, contexts and order.
#include <cstdint>
#include <cstring>

#include "lib/shmem/calls/heap.hpp"
#include "lib/shmem/calls/lifetime.hpp"
#include "lib/shmem/calls/transfers.hpp"
#include "lib/shmem/typed/define.hpp"
#include "shmemx.h"

using namespace tilecast;
using namespace tilecast::shmem;

namespace {

/// Programs ask for their PE before the start and after the end too.
const lib::TeamState& job() {
  return (process.backend != nullptr ? *process.backend : attach()).world();
}

bool is_pe(int pe) { return pe >= 0 && pe < job().group.size; }

void give(int* result, int value) {
  if (result != nullptr) *result = value;
}

int init_thread(Site site, int requested, int* provided) {
  if (requested < SHMEM_THREAD_SINGLE || requested > SHMEM_THREAD_MULTIPLE) return 1;
  init(site, requested);
  give(provided, process.thread_level);
  return 0;
}

std::size_t saturated_product(std::size_t count, std::size_t size) {
  std::size_t bytes = 0;
  return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

int get_config(const Team* team, long mask, shmem_team_config_t* config) {
  if (team == nullptr || (mask != 0 && config == nullptr)) return 1;
  if ((mask & SHMEM_TEAM_NUM_CONTEXTS) != 0) config->num_contexts = team->num_contexts;
  return 0;
}

int get_team(const Context* context, shmem_team_t* team) {
  *team = context != nullptr ? context->team : SHMEM_TEAM_INVALID;
  return context != nullptr ? 0 : 1;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
DEFINE(void, init, (), init(site, SHMEM_THREAD_SINGLE))
DEFINE(int, init_thread, (int requested, int* provided), init_thread(site, requested, provided))
DEFINE(void, query_thread, (int* provided), give(provided, process.thread_level))
DEFINE(void, query_initialized, (int* initialized), give(initialized, process.starts > 0 ? 1 : 0))
DEFINE(void, finalize, (), finalize(site))
void pshmem_global_exit(int status) { global_exit(status); }
[[gnu::weak, gnu::alias("pshmem_global_exit")]] void shmem_global_exit(int status);
DEFINE_NAMED(void, start_pes, (int /*npes*/),
             process.starts == 0 ? init(site, SHMEM_THREAD_SINGLE) : void())

DEFINE(int, my_pe, (), job().rank)
DEFINE(int, n_pes, (), job().group.size)
DEFINE_NAMED(int, _my_pe, (), job().rank)
DEFINE_NAMED(int, _num_pes, (), job().group.size)
DEFINE(int, pe_accessible, (int pe), is_pe(pe) ? 1 : 0)
DEFINE(int, addr_accessible, (const void* addr, int pe),
       is_pe(pe) && pointer_to(site, addr, job().rank) != nullptr ? 1 : 0)
DEFINE(void*, ptr, (const void* dest, int pe), pointer_to(site, dest, pe))
DEFINE(void*, team_ptr, (shmem_team_t team, const void* dest, int pe),
       pointer_to(site, dest, translate_pe(site, team, pe, SHMEM_TEAM_WORLD)))
DEFINE(void, info_get_version, (int* major, int* minor),
       (give(major, SHMEM_MAJOR_VERSION), give(minor, SHMEM_MINOR_VERSION)))
DEFINE(void, info_get_name, (char* name),
       static_cast<void>(std::memcpy(name, SHMEM_VENDOR_STRING, sizeof SHMEM_VENDOR_STRING)))

DEFINE(void*, malloc, (size_t size), allocate(site, {size}))
DEFINE(void*, calloc, (size_t count, size_t size), allocate(site, {saturated_product(count, size)}))
DEFINE(void*, align, (size_t alignment, size_t size), allocate(site, {size, alignment}))
DEFINE(void*, realloc, (void* ptr, size_t size), reallocate(site, ptr, size))
DEFINE(void*, malloc_with_hints, (size_t size, long hints),
       allocate(site, {.bytes = size, .in_mpb = (hints & SHMEMX_MALLOC_MPB) != 0}))
DEFINE(void, free, (void* ptr), release(site, ptr))
DEFINE_NAMED(void*, shmalloc, (size_t size), allocate(site, {size}))
DEFINE_NAMED(void*, shmemalign, (size_t alignment, size_t size), allocate(site, {size, alignment}))
DEFINE_NAMED(void*, shrealloc, (void* ptr, size_t size), reallocate(site, ptr, size))
DEFINE_NAMED(void, shfree, (void* ptr), release(site, ptr))

DEFINE(int, team_my_pe, (shmem_team_t team),
       team != SHMEM_TEAM_INVALID ? members_of(site, team).rank : -1)
DEFINE(int, team_n_pes, (shmem_team_t team),
       team != SHMEM_TEAM_INVALID ? members_of(site, team).group.size : -1)
DEFINE(int, team_translate_pe, (shmem_team_t src_team, int src_pe, shmem_team_t dest_team),
       translate_pe(site, src_team, src_pe, dest_team))
DEFINE(int, team_get_config, (shmem_team_t team, long config_mask, shmem_team_config_t* config),
       get_config(find_team(site, team), config_mask, config))
DEFINE(int, team_split_strided,
       (shmem_team_t parent_team, int start, int stride, int size,
        const shmem_team_config_t* config, long config_mask, shmem_team_t* new_team),
       split_strided(site, parent_team, {start, stride, size, config, config_mask, new_team}))
DEFINE(int, team_split_2d,
       (shmem_team_t parent_team, int xrange, const shmem_team_config_t* xaxis_config,
        long xaxis_mask, shmem_team_t* xaxis_team, const shmem_team_config_t* yaxis_config,
        long yaxis_mask, shmem_team_t* yaxis_team),
       split_2d(site, parent_team, xrange, {0, 0, 0, xaxis_config, xaxis_mask, xaxis_team},
                {0, 0, 0, yaxis_config, yaxis_mask, yaxis_team}))
DEFINE(void, team_destroy, (shmem_team_t team), destroy_team(site, team))

DEFINE(int, ctx_create, (long /*options*/, shmem_ctx_t* ctx),
       create_context(site, SHMEM_TEAM_WORLD, ctx))
DEFINE(int, team_create_ctx, (shmem_team_t team, long /*options*/, shmem_ctx_t* ctx),
       create_context(site, team, ctx))
DEFINE(void, ctx_destroy, (shmem_ctx_t ctx), destroy_context(site, ctx))
DEFINE(int, ctx_get_team, (shmem_ctx_t ctx, shmem_team_t* team), get_team(find_context(ctx), team))

DEFINE(void, fence, (), fence(site, ctx))
DEFINE(void, quiet, (), quiet(site, ctx))
DEFINE(void, ctx_fence, (shmem_ctx_t ctx), fence(site, ctx))
DEFINE(void, ctx_quiet, (shmem_ctx_t ctx), quiet(site, ctx))
DEFINE_WITH_CTX(void, pe_quiet, (const int* /*target_pes*/, size_t /*npes*/), quiet(site, ctx))

// These are hints, and do nothing.
DEFINE(void, ctx_session_start,
       (shmem_ctx_t /*ctx*/, long /*options*/, const shmem_ctx_session_config_t* /*config*/,
        long /*config_mask*/),
       void())
DEFINE(void, ctx_session_stop, (shmem_ctx_t /*ctx*/), void())
DEFINE(void, pcontrol, (int /*level*/, ...), void())
DEFINE(void, clear_cache_inv, (), void())
DEFINE(void, set_cache_inv, (), void())
DEFINE(void, udcflush, (), void())
DEFINE(void, clear_cache_line_inv, (void* /*dest*/), void())
DEFINE(void, set_cache_line_inv, (void* /*dest*/), void())
DEFINE(void, udcflush_line, (void* /*dest*/), void())
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
