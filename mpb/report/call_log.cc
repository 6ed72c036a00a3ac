#include "mpb/report/call_log.hpp"

#include <algorithm>

namespace tilecast::mpb {

void CallLog::SharedMessage::store(const Message& message) {
  context.store(message.context);
  bytes.store(message.bytes);
  peer.store(message.peer);
  tag.store(message.tag);
  send.store(message.send);
}

Message CallLog::SharedMessage::load() const {
  return {context.load(), bytes.load(), peer.load(), tag.load(), send.load()};
}

void CallLog::use_team(std::uint64_t id) {
  std::size_t at = 0;
  while (at + 1 < teams.size() && teams[at].team.load() != id && teams[at].team.load() != 0) ++at;
  const std::uint64_t calls = teams[at].team.load() == id ? teams[at].calls.load() : 0;
  for (; at > 0; --at) {
    teams[at].team.store(teams[at - 1].team.load());
    teams[at].calls.store(teams[at - 1].calls.load());
  }
  teams.front().team.store(id);
  teams.front().calls.store(calls);
}

void CallLog::blocks(const Call* call, const UnmatchedMessages* messages) {
  static constexpr Call none = {};
  const Call& awaited = call == nullptr ? none : call->request != nullptr ? *call->request : *call;
  kind.store(awaited.kind);
  exchanges.store(awaited.kind == CallKind::receive && awaited.sends_to >= 0);
  team_size.store(awaited.team_size);
  own.store(
      {awaited.team, awaited.bytes, awaited.peer, awaited.tag, awaited.kind == CallKind::send});

  std::array<Message, most_unmatched + 1> found;
  const std::size_t count = messages == nullptr ? 0 : messages->list_unmatched(found);
  unmatched_count.store(count);
  for (std::size_t i = 0; i < std::min(count, most_unmatched); ++i) unmatched[i].store(found[i]);
}

}  // namespace tilecast::mpb
