#include "tilecast/detail/handles.hpp"

#include "collectives/schedule/task.hpp"
#include "lib/runtime/backend.hpp"

namespace tilecast::detail {

void fail_moved(lib::Backend& backend, const char* type, const char* call, Site site) {
  const lib::Observed observed(backend, {.name = call, .where = {site.file, site.line}});
  backend.fail("the ", type, " has been moved from");
}

void fail_outlived(lib::Backend& backend, const char* type, const char* call, Site site) {
  const lib::Observed observed(backend, {.name = call, .where = {site.file, site.line}});
  backend.fail("the ", type, " has outlived its Team");
}

TeamRef::TeamRef(TeamState& team) : state(&team), backend(team.backend), id(team.id) {}

TeamState& TeamRef::get_if_alive(const char* call, Site site) const {
  if (get(call, site).id != id) fail_outlived(*backend, "result of async()", call, site);
  return *state;
}

TeamState& TeamRef::get_if_alive(Op call, Site site) const {
  return get_if_alive(collectives::operation(call).call, site);
}

void TeamRef::fail(const char* call, Site site) const { fail_moved(*backend, "Team", call, site); }

void TeamRef::fail(Op call, Site site) const { fail(collectives::operation(call).call, site); }

}  // namespace tilecast::detail
