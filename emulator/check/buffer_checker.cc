// Finds private buffers that are used while a request holds them, and names both ends of a message
// whose size differs from its receive's.
#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <string_view>

#include "emulator/check/checker.hpp"

namespace tilecast::emulator::check {
namespace {

using Kind = mpb::Event::Kind;

std::uintptr_t begin_of(const mpb::Event& event) {
  return reinterpret_cast<std::uintptr_t>(event.buffer.data());
}

/// A call's use of one buffer.
struct Use {
  CallSite site;
  std::uint64_t call = 0;
  std::size_t bytes = 0;
  bool writes = false;
  std::uint64_t digest = 0;
  bool may_change = false;

  [[nodiscard]] std::string text() const {
    return site.call() + (writes ? " writes " : " reads ") + std::to_string(bytes) + " bytes";
  }
};

struct Send {
  CallSite site;
  int to = -1;  ///< Negative if unknown.
  std::size_t bytes = 0;
};

class BufferChecker final : public Checker {
 public:
  explicit BufferChecker(const Floorplan& floorplan)
      : Checker(floorplan), cores_(floorplan.tiles().size()) {}

  void noted(ActorTime at, const mpb::Event& event, std::uint64_t digest) override {
    if (event.kind == Kind::size_mismatch) report_size_mismatch(at.core, event);
    if (event.kind == Kind::stored)
      report_change(holder(at.core, event)->second, "after ", site_of(at.core));
    if (event.buffer.empty()) return;
    if (event.kind == Kind::finished) return finish(at.core, event, digest);

    Core& core = cores_[index(at.core)];
    const bool writes = event.kind == Kind::request_writes || event.kind == Kind::writes;
    const Use use = {
        site_of(at.core), calls_of(at.core), event.buffer.size(), writes, digest, writes};
    require_free(core, begin_of(event), use);
    if (event.kind != Kind::request_reads && event.kind != Kind::request_writes) return;
    core.longest = core.held.empty() ? use.bytes : std::max(core.longest, use.bytes);
    core.held.emplace(begin_of(event), use);
  }

 private:
  /// Enough to find a send among those in flight, in all but the rarest programs.
  static constexpr std::size_t remembered_sends = 256;

  using Held = std::multimap<std::uintptr_t, Use>;  ///< By first byte.

  struct Core {
    Held held;
    std::size_t longest = 0;  ///< An upper bound on the size of a held buffer.
    std::deque<Send> sends;   ///< The latest first.
  };

  void call_began(ActorTime at, const mpb::Call& call) override {
    std::deque<Send>& sends = cores_[index(at.core)].sends;
    if (call.kind == mpb::CallKind::send) {
      sends.push_front({site_of(at.core), call.peer, call.bytes});
    } else if (call.kind == mpb::CallKind::receive && std::string_view(call.name) == "sendrecv") {
      sends.push_front({site_of(at.core)});
    }
    if (sends.size() > remembered_sends) sends.pop_back();
  }

  static void require_free(Core& core, std::uintptr_t begin, const Use& use) {
    const auto end = core.held.lower_bound(begin + use.bytes);
    for (auto other = core.held.lower_bound(begin - std::min(begin, core.longest)); other != end;
         ++other) {
      Use& held = other->second;
      if (other->first + held.bytes <= begin || !(held.writes || use.writes)) continue;
      // An in-place call writes some of what it reads.
      held.may_change = true;
      if (held.call == use.call) continue;
      report("buffer in use: " + use.site.who() +
             " passes memory to a call while a request still holds it\n  " + held.text() +
             " until it is waited for\n  " + use.text() + " that overlap them");
    }
  }

  /// The oldest request that holds the event's buffer, or `held.end()`.
  [[nodiscard]] Held::const_iterator holder(int core, const mpb::Event& event) const {
    const Held& held = cores_[index(core)].held;
    const auto [first, end] = held.equal_range(begin_of(event));
    const auto found = std::find_if(
        first, end, [&](const auto& entry) { return entry.second.bytes == event.buffer.size(); });
    return found == end ? held.end() : found;
  }

  void finish(int core, const mpb::Event& event, std::uint64_t digest) {
    Held& held = cores_[index(core)].held;
    const auto found = holder(core, event);
    if (found == held.end()) return;
    if (!found->second.may_change && found->second.digest != digest) {
      report_change(found->second, "before ", {core, "that wait", site_of(core).where});
    }
    held.erase(found);
  }

  [[noreturn]] static void report_change(const Use& use, const char* when, const CallSite& site) {
    report("buffer in use: " + use.site.who() + " has changed memory that a request holds\n  " +
           use.text() + " until it is waited for\n  the program stores to them " + when +
           site.call());
  }

  [[noreturn]] void report_size_mismatch(int receiver, const mpb::Event& event) const {
    const int sender = event.lines.core;
    const std::deque<Send>& sends = cores_[index(sender)].sends;
    const auto send = std::find_if(sends.begin(), sends.end(), [&](const Send& one) {
      return one.to < 0 || (one.to == receiver && one.bytes == event.bytes);
    });
    const CallSite& from = send != sends.end() ? send->site : site_of(sender);
    const auto request = holder(receiver, event);
    const bool blocking = request == cores_[index(receiver)].held.end();
    const CallSite& to = blocking ? site_of(receiver) : request->second.site;
    report("mismatch: a receive differs in size from its send\n  " + from.who() + " sends " +
           std::to_string(event.bytes) + " bytes in " + from.call() + "\n  " + to.who() +
           " has a buffer of " + std::to_string(event.buffer.size()) + " bytes in " + to.call());
  }

  std::vector<Core> cores_;
};

}  // namespace

std::unique_ptr<Observer> make_buffer_checker(const Floorplan& floorplan) {
  return std::make_unique<BufferChecker>(floorplan);
}

}  // namespace tilecast::emulator::check
