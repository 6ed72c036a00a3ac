// What a call of OpenSHMEM or MPI does on its way into the runtime: it excludes the program's other
// threads, and tells the observer its name and place.
#pragma once

#include <cstdint>

#include "lib/runtime/agreement.hpp"
#include "lib/runtime/backend.hpp"

#if __STDC_HOSTED__
#include "lib/start/callers/callers.hpp"
#endif

namespace tilecast::entry {

/// A public function, and where it will return to.
struct Site {
  const char* name;
  const void* return_address;
};

/// A public function may enter the runtime several times. A profile counts only its main part.
enum class CallPart : std::uint8_t { main, extra };

struct Threads {
  /// Set once, if several threads may call at once. A call that waits then lets the others in.
  bool multiple = false;
};

#if __STDC_HOSTED__
extern Threads threads;
using hosted::caller_at;
#else
inline constexpr Threads threads;
constexpr mpb::SourceLocation caller_at(const void* /*return_address*/) { return {}; }
#endif

/// Excludes the other threads while it lasts. A thread may have several at once. With one thread it
/// stores nothing outside the stack, which would spoil the proof that a loop polls for ever.
class Exclusive {
 public:
  Exclusive() { acquire(); }
  Exclusive(const Exclusive&) = delete;
  Exclusive& operator=(const Exclusive&) = delete;
  ~Exclusive() { release(); }

  /// The mutex is not fair, so a thread that polls must make way when it leaves.
  static void yield_on_leaving();
  /// Lets the other threads in for a moment.
  static void make_way();

 private:
  static void acquire() {
    if (threads.multiple) [[unlikely]]
      lock();
  }
  static void release() {
    if (threads.multiple) [[unlikely]]
      unlock();
  }
  static void lock();
  static void unlock();
};

/// The caller must exclude the other threads.
inline mpb::Call call_at(Site site, const lib::TeamState& team, mpb::CallKind kind, int peer = -1) {
  return {.kind = kind,
          .name = site.name,
          .where = caller_at(site.return_address),
          .team = team.id,
          .team_size = team.group.size,
          .peer = peer};
}

/// One call, for as long as it lasts.
class Entry {
 public:
  /// `describe()` returns the `mpb::Call`, once the other threads are excluded.
  template <class Describe>
  Entry(lib::Backend& backend, const Describe& describe) : backend_(backend), call_(describe()) {
    backend_.enter(call_);
  }
  Entry(Site site, const lib::TeamState& team, mpb::CallKind kind, int peer = -1)
      : Entry(*team.backend, [&] { return call_at(site, team, kind, peer); }) {}
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
  ~Entry() { backend_.leave(); }

  [[nodiscard]] const mpb::Call& call() const { return call_; }

  void mark_as(CallPart part) const {
    if (part == CallPart::extra) backend_.resume_call();
  }

  /// Ends the job for a rule that the program breaks. Under --check it is a finding of that kind.
  template <class... Parts>
  [[noreturn, gnu::cold, gnu::noinline]] void report(const char* kind,
                                                     const Parts&... parts) const {
    report_text(kind, base::Text(parts...));
  }

  /// A poll has found nothing: other cores and threads get a turn.
  void relax() {
    backend_.progress().relax();
    Exclusive::yield_on_leaving();
  }
  /// The same, in a loop of the library's own. To the observer it begins a new call.
  void pause();

  /// A collective that stops only this thread.
  void perform(lib::TeamState& team, const lib::Invocation& invocation) {
    if (threads.multiple) return perform_among_threads(team, invocation);
    lib::perform(team, invocation);
  }

 private:
  [[noreturn]] void report_text(const char* kind, const base::Text& text) const;
  void perform_among_threads(lib::TeamState& team, const lib::Invocation& invocation);

  Exclusive exclusive_;
  lib::Backend& backend_;
  mpb::Call call_;
};

}  // namespace tilecast::entry
