// On bare metal there is one team and one context. A call that would make another returns an error,
// as the standard allows.
#include "lib/shmem/calls/teams.hpp"

namespace tilecast::shmem {
namespace {

constinit Team world_team;
constinit Context world_context;

[[noreturn]] void refuse(Site site) {
  const Entry entry(site, world(site), mpb::CallKind::access);
  process.backend->fail("on bare metal the only team or active set is that of all PEs");
}

}  // namespace

constinit Context* default_context = nullptr;

void make_world_team() {
  world_team.state = &process.backend->world();
  world_context = {world_team.state, SHMEM_TEAM_WORLD};
  default_context = &world_context;
}

Team* find_team(Site site, shmem_team_t handle) {
  static_cast<void>(world(site));
  if (handle == SHMEM_TEAM_INVALID) return nullptr;
  if (handle != SHMEM_TEAM_WORLD) refuse(site);
  return &world_team;
}

lib::TeamState& members_of(Site site, shmem_team_t handle) {
  if (handle != SHMEM_TEAM_WORLD) refuse(site);
  return world(site);
}

lib::TeamState& members_of(Site site, ActiveSet set) {
  if (set.start != 0 || set.log_stride != 0 || set.size != world(site).group.size) refuse(site);
  return world(site);
}

int split_strided(Site /*site*/, shmem_team_t /*parent*/, const Child& child) {
  *child.result = SHMEM_TEAM_INVALID;
  return 1;
}

int split_2d(Site /*site*/, shmem_team_t /*parent*/, int /*columns*/, Child row, Child column) {
  *row.result = *column.result = SHMEM_TEAM_INVALID;
  return 1;
}

void destroy_team(Site site, shmem_team_t handle) {
  if (handle != SHMEM_TEAM_INVALID) refuse(site);
}

int translate_pe(Site site, shmem_team_t from, int pe, shmem_team_t to) {
  const bool valid = find_team(site, from) != nullptr && find_team(site, to) != nullptr;
  return valid && pe >= 0 && pe < world(site).group.size ? pe : -1;
}

int create_context(Site /*site*/, shmem_team_t /*team*/, shmem_ctx_t* result) {
  *result = SHMEM_CTX_INVALID;
  return 1;
}

void destroy_context(Site site, shmem_ctx_t handle, CallPart /*part*/) {
  if (handle == SHMEM_CTX_INVALID) return;
  const Entry entry(site, world(site), mpb::CallKind::access);
  process.backend->fail("SHMEM_CTX_DEFAULT cannot be destroyed");
}

}  // namespace tilecast::shmem
