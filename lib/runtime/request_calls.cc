#include "lib/runtime/request_calls.hpp"

namespace tilecast::lib {

Pending* make_request(Pending* pending, const mpb::Call& call, std::span<const std::byte> reads,
                      std::span<const std::byte> writes) {
  pending->call = call;
  pending->reads = reads.data() == writes.data() ? reads.first(0) : reads;
  pending->writes = writes;
  Backend& backend = *pending->team->backend;
  using Kind = mpb::Event::Kind;
  if (!pending->reads.empty()) backend.note({.kind = Kind::request_reads, .buffer = reads});
  if (!writes.empty()) backend.note({.kind = Kind::request_writes, .buffer = writes});
  return pending;
}

mpb::Call waiting_for(const mpb::Call& begun, const char* name, mpb::SourceLocation where) {
  return {.kind = mpb::CallKind::wait,
          .name = name,
          .where = where.file != nullptr ? where : begun.where,
          .team = begun.team,
          .team_size = begun.team_size,
          .peer = begun.peer,
          .bytes = begun.bytes,
          .request = &begun};
}

Arrival finish_request(Pending& pending) {
  Backend& backend = *pending.team->backend;
  const auto buffers = {pending.reads, pending.writes};
  const Arrival arrival = backend.requests().retire(pending);
  for (const std::span<const std::byte> buffer : buffers) {
    if (!buffer.empty()) backend.note({.kind = mpb::Event::Kind::finished, .buffer = buffer});
  }
  return arrival;
}

bool cancel_request(Pending& pending) {
  Backend& backend = *pending.team->backend;
  if (pending.call.kind != mpb::CallKind::receive) return backend.messages().cancel(pending);
  // A receive that is being matched may yet find nothing, and would then never complete.
  bool cancelled = false;
  auto settled = [&] {
    cancelled = cancelled || backend.messages().cancel(pending);
    return backend.requests().complete(pending);
  };
  backend.progress().wait_until(
      [](void* erased) { return (*static_cast<decltype(settled)*>(erased))(); }, &settled);
  return cancelled;
}

}  // namespace tilecast::lib
