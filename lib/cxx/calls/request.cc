#include "tilecast/request.hpp"

#include "lib/cxx/calls/arguments.hpp"

namespace tilecast {
namespace lib {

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

}  // namespace lib

namespace {

/// `begun` must outlive the result. A destructor has no site, so it cites that call's.
mpb::Call waiting_for(const mpb::Call& begun, const char* name, detail::Site site) {
  mpb::Call call = {.kind = mpb::CallKind::wait,
                    .name = name,
                    .where = begun.where,
                    .team = begun.team,
                    .team_size = begun.team_size,
                    .peer = begun.peer,
                    .bytes = begun.bytes,
                    .request = &begun};
  if (site.file != nullptr) call.where = {site.file, site.line};
  return call;
}

Received finish_request(detail::Pending& pending) {
  const detail::Pending facts = pending;
  lib::Backend& backend = *facts.team->backend;
  const lib::Arrival arrival = backend.requests().retire(pending);
  for (const std::span<const std::byte> buffer : {facts.reads, facts.writes}) {
    if (!buffer.empty()) backend.note({.kind = mpb::Event::Kind::finished, .buffer = buffer});
  }
  return lib::received_of(*facts.team, arrival, facts.element_bytes);
}

}  // namespace

bool Request::test(detail::Site site) {
  if (pending_ == nullptr) return true;
  lib::Backend& backend = *pending_->team->backend;
  const mpb::Call begun = pending_->call;
  const lib::Observed observed(backend, waiting_for(begun, "Request::test", site));
  backend.progress().poll();
  if (!backend.requests().complete(*pending_)) {
    backend.progress().relax();
    return false;
  }
  received_ = finish_request(*std::exchange(pending_, nullptr));
  return true;
}

Received Request::wait(detail::Site site) {
  if (pending_ != nullptr) {
    const mpb::Call begun = pending_->call;
    const char* const name = site.file != nullptr ? "Request::wait" : "~Request";
    const lib::Observed observed(*pending_->team->backend, waiting_for(begun, name, site));
    received_ = finish_request(*std::exchange(pending_, nullptr));
  }
  return received_;
}

void Request::abandon() {
  lib::Backend& backend = *pending_->team->backend;
  if (backend.requests().complete(*pending_) || backend.messages().cancel(*pending_)) {
    finish_request(*pending_);
  } else {
    backend.fail_later("an exception destroyed a request that was still under way");
  }
}

}  // namespace tilecast
