#include "mpb/report/wait_report.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace tilecast::mpb {
namespace {

std::string name_peer(int peer) { return peer < 0 ? "any core" : "core " + std::to_string(peer); }

std::string with_tag(int tag) {
  if (tag == no_tag) return "";
  return tag < 0 ? " with any tag" : " with tag " + std::to_string(tag);
}

std::string count_bytes(std::size_t bytes) {
  return std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes");
}

/// A stream's messages have the complement of their team's id as their context.
bool on_team(const Message& message, std::uint64_t team) {
  return message.context == team || message.context == ~team;
}

/// RCCE's calls name the world as their team, but their messages have a context of their own.
bool same_message(const Message& one, const Message& other) {
  return one.send == other.send && one.peer == other.peer && one.tag == other.tag &&
         (one.context == other.context || one.tag == no_tag);
}

/// What was last sent to `core`, by the first few senders whose last message `receive` refuses.
std::string refused_sends(const JobLogs& logs, int core, const Message& receive) {
  constexpr int senders_shown = 3;
  std::string text;
  int shown = 0;
  for (int sender = 0; sender < logs.cores && shown < senders_shown; ++sender) {
    if (receive.peer >= 0 && sender != receive.peer) continue;
    const auto& sends = logs.of(sender).last_sends;
    const CallLog::LastSend& last = sends[static_cast<std::size_t>(core) % sends.size()];
    if (last.team.load() == 0 || last.peer.load() != core) continue;
    const bool same_team = on_team(receive, last.team.load());
    if (same_team && (receive.tag < 0 || receive.tag == last.tag.load())) continue;
    text += "; " + name_peer(sender) + "'s last send to it was" + with_tag(last.tag.load()) +
            (same_team ? "" : ", on another team");
    ++shown;
  }
  return text;
}

std::string describe_awaited(const JobLogs& logs, int core, std::span<const Message> messages) {
  std::string text;
  std::string refused;
  for (const Message& message : messages) {
    text += (text.empty() ? "" : ", and for ") + name_peer(message.peer) +
            (message.send ? " to receive " + count_bytes(message.bytes) : " to send a message") +
            with_tag(message.tag);
    if (!message.send && refused.empty()) refused = refused_sends(logs, core, message);
  }
  return text + refused;
}

std::string describe_pending(std::span<const Message> messages, bool more) {
  std::string text;
  for (const Message& message : messages) {
    text += text.empty() ? "; it has also begun " : ", and ";
    text += message.send ? "a send of " + count_bytes(message.bytes) + " to " : "a receive from ";
    text += name_peer(message.peer) + with_tag(message.tag);
  }
  return more ? text + (text.empty() ? "; it has begun more" : ", and more") : text;
}

std::optional<std::uint64_t> calls_on(const CallLog& log, std::uint64_t team) {
  for (const CallLog::TeamCount& count : log.teams) {
    if (count.team.load() == team) return count.calls.load();
  }
  return std::nullopt;
}

/// The members that have begun fewer of the team's collectives than `core`.
std::vector<int> absent_cores(const JobLogs& logs, int core) {
  const CallLog& log = logs.of(core);
  const std::uint64_t team = log.own.context.load();
  const std::uint64_t own = calls_on(log, team).value_or(0);
  std::vector<int> absent;
  for (int other = 0; other < logs.cores; ++other) {
    const std::optional<std::uint64_t> calls = calls_on(logs.of(other), team);
    const bool member = calls || log.team_size.load() == logs.cores;
    if (member && calls.value_or(0) < own) absent.push_back(other);
  }
  return absent;
}

std::string describe_collective(const JobLogs& logs, int core) {
  const std::vector<int> absent = absent_cores(logs, core);
  if (absent.empty()) {
    // A log forgets a team that its core has not used for long.
    const CallLog& log = logs.of(core);
    int unknown = log.team_size.load();
    for (int other = 0; other < logs.cores; ++other) {
      if (calls_on(logs.of(other), log.own.context.load())) --unknown;
    }
    if (unknown > 0) return std::to_string(unknown) + " of its team's cores to come";
    return "its team, whose cores have all begun a collective call; --check tells if they differ";
  }
  return name_cores(absent) + (absent.size() == 1 ? ", which has" : ", which have") + " not come";
}

}  // namespace

std::string name_cores(std::span<const int> cores) {
  constexpr std::size_t longest = 80;
  std::string text = cores.size() == 1 ? "core " : "cores ";
  for (std::size_t first = 0, last = 0; first < cores.size(); first = ++last) {
    if (text.size() > longest) {
      return text + " and " + std::to_string(cores.size() - first) + " more";
    }
    while (last + 1 < cores.size() && cores[last + 1] == cores[last] + 1) ++last;
    text += (first == 0 ? "" : ", ") + std::to_string(cores[first]);
    if (last != first) text += '-' + std::to_string(cores[last]);
  }
  return text;
}

std::string describe_wait(const JobLogs& logs, int core, const std::string& flags) {
  const CallLog& log = logs.of(core);
  const CallKind kind = log.kind.load();
  const Message own = log.own.load();
  const std::size_t count = log.unmatched_count.load();
  const bool is_message = kind == CallKind::send || kind == CallKind::receive;

  // Of a sendrecv's two halves, either may be done already.
  std::vector<Message> awaited;
  if (is_message && (!log.exchanges.load() || count == 0)) awaited.push_back(own);
  std::vector<Message> pending;
  for (const auto& shared : std::span(log.unmatched).first(std::min(count, log.unmatched.size()))) {
    const Message message = shared.load();
    const bool exchanged =
        log.exchanges.load() && message.context == own.context && message.tag == own.tag;
    const bool behind_wait =
        kind == CallKind::wait && (message.context == ~own.context || message.tag == no_tag);
    if (exchanged || behind_wait) {
      awaited.push_back(message);
    } else if (!is_message || !same_message(message, own)) {
      pending.push_back(message);
    }
  }
  if (is_message && awaited.empty()) awaited.push_back(own);

  const std::string others = describe_pending(pending, count > log.unmatched.size());
  if (kind <= CallKind::release) return describe_collective(logs, core) + others;
  return (awaited.empty() ? flags : describe_awaited(logs, core, awaited)) + others;
}

}  // namespace tilecast::mpb
