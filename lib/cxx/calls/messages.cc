// Checks a send or a receive, and passes it on in terms of cores and bytes.
#include <cstdint>
#include <optional>

#include "collectives/schedule/task.hpp"
#include "lib/cxx/calls/arguments.hpp"

namespace tilecast {
namespace lib {

Received received_of(const TeamState& team, const Arrival& arrival, std::size_t element_bytes) {
  static_assert(from_nobody.core == null_rank && Arrival{}.core == any_rank);
  if (arrival.core < 0) return {.from = arrival.core, .tag = arrival.tag};
  if (arrival.bytes % element_bytes != 0) {
    team.backend->fail("the message from core ", arrival.core, " has ", arrival.bytes,
                       " bytes, which is no whole number of ", element_bytes, "-byte elements");
  }
  const int rank = team.group.rank_of(arrival.core);
  return {.from = rank, .tag = arrival.tag, .count = arrival.bytes / element_bytes};
}

}  // namespace lib

namespace detail {
namespace {

mpb::Call call_of(const TeamState& team, mpb::CallKind kind, const char* name,
                  const Message& message, std::size_t count, Site site) {
  mpb::Call call = lib::call_of(team, kind, name, site);
  call.peer = lib::core_or_none(team, message.peer);
  call.tag = message.options.tag;
  if (kind == mpb::CallKind::send) call.sends_to = call.peer;
  call.bytes = count * message.type.bytes;
  call.type = message.type.name;
  return call;
}

lib::Envelope destination(const TeamState& team, const Message& to) {
  lib::require_rank(team, "the destination", to.peer);
  if (to.options.tag < 0) team.backend->fail("the tag ", to.options.tag, " is negative");
  return {.context = team.id, .core = team.group.core(to.peer), .tag = to.options.tag};
}

lib::Envelope origin(const TeamState& team, const Message& from) {
  if (from.peer != any_rank) lib::require_rank(team, "the source", from.peer);
  if (from.options.tag < any_tag) team.backend->fail("the tag ", from.options.tag, " is negative");
  return {.context = team.id,
          .core = lib::core_or_none(team, from.peer),
          .tag = from.options.tag,
          .exact = !from.options.up_to};
}

}  // namespace

[[gnu::flatten]] void send(TeamState& team, Input data, const Message& to, Site site) {
  const lib::Observed observed(*team.backend,
                               call_of(team, mpb::CallKind::send, "send", to, data.count, site));
  if (to.peer == null_rank) return;
  team.backend->messages().send(destination(team, to), lib::bytes_of(team, data, to.type.bytes));
}

[[gnu::flatten]] Received receive(TeamState& team, Output data, const Message& from, Site site) {
  const lib::Observed observed(
      *team.backend, call_of(team, mpb::CallKind::receive, "recv", from, data.count, site));
  if (from.peer == null_rank) return lib::received_of(team, lib::from_nobody, 1);
  const lib::Arrival arrival = team.backend->messages().receive(
      origin(team, from), lib::bytes_of(team, data, from.type.bytes));
  return lib::received_of(team, arrival, from.type.bytes);
}

Received exchange(TeamState& team, Input out, const Message& to, Output in, const Message& from,
                  Site site) {
  mpb::Call call = from.peer == null_rank
                       ? call_of(team, mpb::CallKind::send, "sendrecv", to, out.count, site)
                       : call_of(team, mpb::CallKind::receive, "sendrecv", from, in.count, site);
  call.sends_to = lib::core_or_none(team, to.peer);
  const lib::Observed observed(*team.backend, call);
  const std::span<const std::byte> sent = lib::bytes_of(team, out, to.type.bytes);
  const std::span<std::byte> target = lib::bytes_of(team, in, from.type.bytes);
  lib::Messages& messages = team.backend->messages();
  if (from.peer == null_rank) {
    if (to.peer != null_rank) messages.send(destination(team, to), sent);
    return lib::received_of(team, lib::from_nobody, 1);
  }
  if (to.peer == null_rank) {
    return lib::received_of(team, messages.receive(origin(team, from), target), from.type.bytes);
  }
  if (collectives::overlap(sent.data(), sent.size(), target.data(), target.size())) {
    team.backend->fail("the data to send overlaps the place for the data to receive");
  }
  const lib::Arrival arrival =
      messages.exchange(destination(team, to), sent, origin(team, from), target);
  return lib::received_of(team, arrival, from.type.bytes);
}

Received probe(TeamState& team, const Message& from, Site site) {
  const lib::Observed observed(*team.backend,
                               call_of(team, mpb::CallKind::receive, "probe", from, 0, site));
  const lib::Arrival arrival = from.peer == null_rank
                                   ? lib::from_nobody
                                   : team.backend->messages().await_message(origin(team, from));
  return lib::received_of(team, arrival, from.type.bytes);
}

bool try_probe(TeamState& team, const Message& from, Received& found, Site site) {
  lib::Backend& backend = *team.backend;
  const lib::Observed observed(backend,
                               call_of(team, mpb::CallKind::receive, "try_probe", from, 0, site));
  const std::optional<lib::Arrival> arrival =
      from.peer == null_rank ? lib::from_nobody : backend.messages().probe(origin(team, from));
  if (arrival) {
    found = lib::received_of(team, *arrival, from.type.bytes);
  } else {
    backend.progress().relax();
  }
  return arrival.has_value();
}

Pending* begin_send(TeamState& team, Input data, const Message& to, Site site) {
  const lib::Observed observed(*team.backend,
                               call_of(team, mpb::CallKind::send, "send", to, data.count, site));
  if (to.peer == null_rank) return lib::make_empty_request(team, observed.call());
  const std::span<const std::byte> bytes = lib::bytes_of(team, data, to.type.bytes);
  Pending* pending = team.backend->messages().begin_send(team, destination(team, to), bytes);
  return lib::make_request(pending, observed.call(), bytes, {});
}

Pending* begin_receive(TeamState& team, Output data, const Message& from, Site site) {
  const lib::Observed observed(
      *team.backend, call_of(team, mpb::CallKind::receive, "recv", from, data.count, site));
  if (from.peer == null_rank)
    return lib::make_empty_request(team, observed.call(), lib::from_nobody);
  const std::span<std::byte> bytes = lib::bytes_of(team, data, from.type.bytes);
  Pending* pending = team.backend->messages().begin_receive(team, origin(team, from), bytes);
  pending->element_bytes = from.type.bytes;
  return lib::make_request(pending, observed.call(), {}, bytes);
}

}  // namespace detail
}  // namespace tilecast
