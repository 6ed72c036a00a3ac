// Teams, active sets and contexts. Each team and each set is a team of the runtime.
#pragma once

#include <cstdint>

#include "lib/shmem/calls/process.hpp"
#include "shmem.h"

// A handle points to one of these. Their memory is reused but never freed, so a handle that has
// been destroyed can be recognised. NOLINTBEGIN(readability-identifier-naming): shmem.h names them.
struct tilecast_shmem_team {
  tilecast::lib::TeamState* state = nullptr;  ///< Null once it is destroyed.
  int num_contexts = 0;
  std::uint64_t splits = 0;
};

struct tilecast_shmem_context {
  const tilecast::lib::TeamState* state = nullptr;  ///< Its team's. Null once it is destroyed.
  shmem_team_t team = nullptr;
};
// NOLINTEND(readability-identifier-naming)

namespace tilecast::shmem {

using Team = tilecast_shmem_team;
using Context = tilecast_shmem_context;

/// That of SHMEM_CTX_DEFAULT. It is never destroyed, since the exit may need it.
extern Context* default_context;

/// Null for SHMEM_CTX_INVALID, and for one that has been destroyed.
inline Context* find_context(shmem_ctx_t handle) {
  if (handle == SHMEM_CTX_DEFAULT) return default_context;
  return handle != nullptr && handle->state != nullptr ? handle : nullptr;
}

/// Null for SHMEM_TEAM_INVALID. One that has been destroyed ends the job.
Team* find_team(Site site, shmem_team_t handle);

struct ActiveSet {
  int start;
  int log_stride;
  int size;
};

/// For a collective. These end the job unless this PE is a member.
lib::TeamState& members_of(Site site, shmem_team_t handle);
lib::TeamState& members_of(Site site, ActiveSet set);

/// Which of a parent's ranks a new team has, how it is configured, and where its handle goes.
struct Child {
  int start;
  int stride;
  int size;
  const shmem_team_config_t* config;
  long mask;
  shmem_team_t* result;
};

// These return what OpenSHMEM's calls do.
int split_strided(Site site, shmem_team_t parent, const Child& child);
/// Only the configurations and the results of `row` and `column` count.
int split_2d(Site site, shmem_team_t parent, int columns, Child row, Child column);
void destroy_team(Site site, shmem_team_t handle);
int translate_pe(Site site, shmem_team_t from, int pe, shmem_team_t to);
int create_context(Site site, shmem_team_t team, shmem_ctx_t* result);
void destroy_context(Site site, shmem_ctx_t handle, CallPart part = CallPart::main);

void make_world_team();
void quiet_all_contexts(Site site);
void destroy_all_teams(Site site);

}  // namespace tilecast::shmem
