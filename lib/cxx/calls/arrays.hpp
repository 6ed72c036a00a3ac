// What the calls on a symmetric array share.
#pragma once

#include "lib/cxx/calls/arguments.hpp"
#include "tilecast/one_sided.hpp"

namespace tilecast::detail {

[[gnu::always_inline]] inline mpb::Call access_call(const TeamState& team, const char* name,
                                                    int core, Site site) {
  mpb::Call call = lib::call_of(team, mpb::CallKind::access, name, site);
  call.peer = core;
  return call;
}

inline void require_team(const SymmetricArray& array, const char* call, Site site) {
  if (array.team == nullptr) {
    fail_moved(*array.backend, array.remote ? "Shared" : "Buffer", call, site);
  }
  if (array.team->id != array.team_id) fail_outlived(*array.backend, "Slice", call, site);
}

inline mpb::Space space_of(const SymmetricArray& array) {
  return array.remote ? mpb::Space::remote : mpb::Space::mpb;
}

inline mpb::Address address_of(const SymmetricArray& array, int rank) {
  return {array.team->group.core(rank), array.offset, space_of(array)};
}

}  // namespace tilecast::detail
