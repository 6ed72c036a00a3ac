// Finds private buffers that are used while a request holds them, and names both ends of a message
// whose size differs from its receive's.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <string_view>
#include <tuple>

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

/// The uses of buffers by requests, which are all reads or all writes.
class HeldRanges {
 public:
  void add(const mpb::Event& event, const Use& use) { uses_[key_of(event)].push_back(use); }

  /// The oldest use of exactly the event's buffer; null if there is none.
  [[nodiscard]] const Use* oldest(const mpb::Event& event) const {
    const auto found = uses_.find(key_of(event));
    return found == uses_.end() ? nullptr : &found->second.front();
  }

  void remove_oldest(const mpb::Event& event) {
    const auto found = uses_.find(key_of(event));
    found->second.pop_front();
    if (found->second.empty()) uses_.erase(found);
  }

  /// Visits the oldest use of each range that overlaps the event's buffer.
  template <class Visit>
  void for_each_overlap(const mpb::Event& event, Visit visit) {
    const std::uintptr_t begin = begin_of(event);
    for (auto next = uses_.begin(); next != uses_.end();) {
      const int size_class = std::get<0>(next->first);
      const std::uintptr_t reach = std::min(begin, std::uintptr_t{1} << size_class);
      const auto end = uses_.lower_bound({size_class, begin + event.buffer.size(), 0});
      for (next = uses_.lower_bound({size_class, begin - reach, 0}); next != end; ++next) {
        Use& use = next->second.front();
        if (std::get<1>(next->first) + use.bytes > begin) visit(use);
      }
      next = uses_.lower_bound({size_class + 1, 0, 0});
    }
  }

 private:
  /// The bits in the length, the first byte, and the length. Among ranges of about one length,
  /// those that overlap a buffer begin close to it.
  using Key = std::tuple<int, std::uintptr_t, std::size_t>;

  static Key key_of(const mpb::Event& event) {
    return {static_cast<int>(std::bit_width(event.buffer.size())), begin_of(event),
            event.buffer.size()};
  }

  std::map<Key, std::list<Use>> uses_;
};

class BufferChecker final : public Checker {
 public:
  explicit BufferChecker(const Floorplan& floorplan)
      : Checker(floorplan), cores_(floorplan.tiles().size()) {}

  void noted(ActorTime at, const mpb::Event& event, std::uint64_t digest) override {
    if (event.kind == Kind::size_mismatch) report_size_mismatch(at.core, event);
    if (event.kind == Kind::stored)
      report_change(*holder(at.core, event), "after ", site_of(at.core));
    if (event.buffer.empty()) return;
    if (event.kind == Kind::finished) return finish(at.core, event, digest);

    Core& core = cores_[index(at.core)];
    const bool writes = event.kind == Kind::request_writes || event.kind == Kind::writes;
    const Use use = {
        site_of(at.core), calls_of(at.core), event.buffer.size(), writes, digest, writes};
    require_free(core.written, event, use);
    if (writes) require_free(core.read, event, use);
    if (event.kind == Kind::request_reads) core.read.add(event, use);
    if (event.kind == Kind::request_writes) core.written.add(event, use);
  }

 private:
  /// Enough to find a send among those in flight, in all but the rarest programs.
  static constexpr std::size_t remembered_sends = 256;

  struct Core {
    HeldRanges read;
    HeldRanges written;
    std::deque<Send> sends;  ///< The latest first.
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

  static void require_free(HeldRanges& ranges, const mpb::Event& event, const Use& use) {
    ranges.for_each_overlap(event, [&](Use& held) {
      // An in-place call writes some of what it reads.
      held.may_change = true;
      if (held.call == use.call) return;
      report("buffer in use: " + use.site.who() +
             " passes memory to a call while a request still holds it\n  " + held.text() +
             " until it is waited for\n  " + use.text() + " that overlap them");
    });
  }

  /// The oldest request that holds the event's buffer, or null.
  [[nodiscard]] const Use* holder(int core, const mpb::Event& event) const {
    const Use* const writer = cores_[index(core)].written.oldest(event);
    return writer != nullptr ? writer : cores_[index(core)].read.oldest(event);
  }

  void finish(int core, const mpb::Event& event, std::uint64_t digest) {
    const Use* const use = holder(core, event);
    if (use == nullptr) return;
    if (!use->may_change && use->digest != digest) {
      report_change(*use, "before ", {core, "that wait", site_of(core).where});
    }
    (use->writes ? cores_[index(core)].written : cores_[index(core)].read).remove_oldest(event);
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
    const Use* const request = holder(receiver, event);
    const CallSite& to = request != nullptr ? request->site : site_of(receiver);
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
