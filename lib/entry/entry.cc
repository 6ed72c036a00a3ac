#include "lib/entry/entry.hpp"

#include "lib/runtime/request_calls.hpp"

namespace tilecast::entry {

void Entry::pause() {
  relax();
  backend_.leave();
  Exclusive::make_way();
  // The observer must not count a collective twice.
  if (call_.kind != mpb::CallKind::access) call_.kind = mpb::CallKind::wait;
  backend_.enter(call_);
  mark_as(CallPart::extra);
}

void Entry::perform_among_threads(lib::TeamState& team, const lib::Invocation& invocation) {
  lib::Pending& pending = *lib::make_request(backend_.collectives().begin(team, invocation), call_,
                                             invocation.reads, invocation.writes);
  while (!backend_.requests().complete(pending)) pause();
  lib::finish_request(pending);
}

}  // namespace tilecast::entry
