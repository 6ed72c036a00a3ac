// Finds mismatched collectives: it compares each core's nth collective call on a team with that of
// the first core to make it. The two ends of a point-to-point stream are compared in the same way.
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include "emulator/check/checker.hpp"

namespace tilecast::emulator::check {
namespace {

bool sizes_differ(const mpb::Call& first, const mpb::Call& second) {
  return first.bytes != second.bytes && !first.uncounted && !second.uncounted;
}

/// What two calls differ in; null if nothing.
const char* difference(const mpb::Call& first, const mpb::Call& second) {
  const auto same = [](std::string_view one, std::string_view other) { return one == other; };
  if (!same(first.name, second.name)) return "which call comes next";
  if (first.peer != second.peer) return "the root";
  // A call that names no type, as for packed data, suits any.
  const bool typed = *first.type != '\0' && *second.type != '\0';
  if (typed && !same(first.type, second.type)) return "the type";
  if (sizes_differ(first, second)) return "the count";
  if (first.counts != second.counts) {
    return std::string_view(first.name).starts_with("shmem_")
               ? "the dest, the strides or the members"
               : "the counts of the blocks";
  }
  return same(first.op, second.op) ? nullptr : "the operator";
}

/// A report's line on one call.
std::string line_for(const CallSite& site, const mpb::Call& call) {
  std::string details;
  const auto add = [&](const std::string& detail) {
    details += (details.empty() ? ": " : ", ") + detail;
  };
  if (call.peer >= 0 && call.kind == mpb::CallKind::collective)
    add("root at core " + std::to_string(call.peer));
  if (call.bytes > 0) add(std::to_string(call.bytes) + " bytes");
  if (*call.type != '\0') add(call.type);
  if (*call.op != '\0') add(call.op);
  if (call.kind == mpb::CallKind::release && call.where.file != nullptr) {
    return "\n  " + site.who() + " releases what it got from " +
           CallSite{site.core, "an allocation", call.where}.call();
  }
  return "\n  " + site.who() + " calls " + site.call() + details;
}

class CollectiveChecker final : public Checker {
 public:
  explicit CollectiveChecker(const Floorplan& floorplan)
      : Checker(floorplan), cores_(floorplan.tiles().size()), running_(cores_.size()) {}

  void noted(ActorTime at, const mpb::Event& event, std::uint64_t /*digest*/) override {
    const CoreCalls& core = cores_[index(at.core)];
    if (event.kind != mpb::Event::Kind::released || core.collective == nullptr) return;
    // Opening a stream gives back the rings of earlier ones, each core its own.
    if (std::string_view(site_of(at.core).name).starts_with("open_")) return;
    const Release own = {site_of(at.core), core.call, Range::at(event.lines, event.bytes)};
    std::optional<Release>& first = core.collective->release;
    if (!first) first = own;
    if (first->lines.begin == own.lines.begin) return;
    report("mismatch: two cores release different lines" + line_for(first->site, first->call) +
           ": " + first->lines.text() + line_for(own.site, own.call) + ": " + own.lines.text());
  }

  /// A root may finish a call that the others never make.
  void core_ended(ActorTime /*at*/) override {
    if (--running_ > 0 || open_.empty()) return;
    const auto& [key, collective] = *open_.begin();
    report("mismatch: only " + std::to_string(collective->arrived) + " of a team's " +
           std::to_string(collective->call.team_size) + " cores made its collective call number " +
           std::to_string(key.second) + line_for(collective->site, collective->call));
  }

 private:
  struct Release {
    CallSite site;
    mpb::Call call;
    Range lines;
  };
  /// One collective, with the arguments of the first core that called it.
  struct Collective {
    CallSite site;
    mpb::Call call;
    int arrived = 0;
    std::optional<Release> release = {};
  };
  struct CoreCalls {
    std::map<std::uint64_t, std::uint64_t> calls;  ///< How many it has made, by team.
    mpb::Call call;                                ///< The latest.
    std::shared_ptr<Collective> collective;
  };

  struct StreamEnd {
    CallSite site;
    mpb::Call call;
  };
  /// The team, the sender, the receiver and the tag.
  using StreamKey = std::tuple<std::uint64_t, int, int, std::uint64_t>;

  /// Streams with the same key pair up in the order of their opening.
  void open_end(const StreamEnd& own, bool sends) {
    const int core = own.site.core;
    const int peer = own.call.peer;
    const StreamKey key{own.call.team, sends ? core : peer, sends ? peer : core, own.call.counts};
    std::deque<StreamEnd>& waiting = unpaired_[key];
    if (waiting.empty() || std::string_view(waiting.front().call.name) == own.call.name) {
      return waiting.push_back(own);
    }
    const StreamEnd other = waiting.front();
    waiting.pop_front();
    if (waiting.empty()) unpaired_.erase(key);
    const bool same_type = std::string_view(other.call.type) == own.call.type;
    if (same_type && !sizes_differ(other.call, own.call)) return;
    report(std::string("mismatch: the two ends of a stream disagree on ") +
           (same_type ? "the count" : "the type") + line_for(other.site, other.call) +
           line_for(own.site, own.call));
  }

  void call_began(ActorTime at, const mpb::Call& call) override {
    if (const std::string_view name = call.name; name == "open_send" || name == "open_recv") {
      return open_end({site_of(at.core), call}, name == "open_send");
    }
    CoreCalls& core = cores_[index(at.core)];
    // What any other call releases is the core's own affair.
    if (call.kind > mpb::CallKind::release) return core.collective.reset();
    const std::uint64_t number = ++core.calls[call.team];
    const auto [entry, is_first] = open_.try_emplace({call.team, number});
    if (is_first) entry->second = std::make_shared<Collective>(Collective{site_of(at.core), call});
    core.call = call;
    core.collective = entry->second;

    Collective& collective = *core.collective;
    if (const char* what = difference(collective.call, call)) {
      report("mismatch: " + collective.site.who() + " and " + site_of(at.core).who() +
             " disagree on " + what + ", in their team's collective call number " +
             std::to_string(number) + line_for(collective.site, collective.call) +
             line_for(site_of(at.core), call));
    }
    // Later cores are compared with the first that passed a stream's count, or a type.
    if ((collective.call.uncounted && !call.uncounted) ||
        (*collective.call.type == '\0' && *call.type != '\0')) {
      collective.site = site_of(at.core);
      collective.call = call;
    }
    if (++collective.arrived == call.team_size) open_.erase(entry);
  }

  std::vector<CoreCalls> cores_;
  std::size_t running_;
  /// By team and call number: the collectives that some core has yet to call.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::shared_ptr<Collective>> open_;
  std::map<StreamKey, std::deque<StreamEnd>> unpaired_;
};

}  // namespace

std::unique_ptr<Observer> make_collective_checker(const Floorplan& floorplan) {
  return std::make_unique<CollectiveChecker>(floorplan);
}

}  // namespace tilecast::emulator::check
