// The state of this rank, and a call's way into the runtime. A process is one core, and its rank in
// MPI_COMM_WORLD is that core's number.
#pragma once

#include <cstdint>

#include "lib/entry/entry.hpp"
#include "lib/mpi/objects/object.hpp"

namespace tilecast::mpi {

using entry::CallPart;
using entry::Site;

class Call;
struct Communicator;

struct Process {
  enum class Stage : std::uint8_t { before_init, running, finalized };

  Stage stage = Stage::before_init;
  bool checked = false;
  /// Neither the checker nor other threads need a call to go through a request.
  bool plain = false;
  int collectives_under_way = 0;
  lib::Backend* backend = nullptr;
  Communicator* world = nullptr;
  Communicator* self = nullptr;
  /// Each is null unless it has work to do.
  void (*before_calls)() = nullptr;
  void (*after_calls)(const Call& call) = nullptr;
};
[[gnu::visibility("hidden")]] extern Process process;

[[noreturn, gnu::cold]] void fail_not_running();

inline void require_running() {
  if (process.stage != Process::Stage::running) fail_not_running();
}

/// Tells the checker, if there is one.
inline void note(const mpb::Event& event) {
  if (process.checked) [[unlikely]]
    process.backend->note(event);
}

/// The part of a function that uses the runtime, and that the observer hears of.
class Call : public entry::Entry {
 public:
  template <class Describe>
  explicit Call(const Describe& describe) : Entry(prepare(), describe) {}
  Call(Site site, const lib::TeamState& team, mpb::CallKind kind, int peer = -1)
      : Call([&] { return entry::call_at(site, team, kind, peer); }) {}
  /// One that names no other rank.
  explicit Call(Site site) : Call(site, process.backend->world(), mpb::CallKind::access) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    if (process.after_calls != nullptr) [[unlikely]]
      process.after_calls(*this);
  }

  /// Advances all that is under way until `done()`. It stops only this thread.
  template <class Condition>
  void wait_until(Condition done) {
    wait_until([](void* erased) -> bool { return (*static_cast<Condition*>(erased))(); }, &done);
  }

  // The library's own collectives, which --algo leaves alone.
  void barrier(lib::TeamState& team);
  /// In place. `all` has `each` bytes for every member.
  void allgather(lib::TeamState& team, void* all, std::size_t each);

 private:
  static lib::Backend& prepare() {
    if (process.before_calls != nullptr) [[unlikely]]
      process.before_calls();
    return *process.backend;
  }
  void wait_until(bool (*done)(void*), void* context);
};

/// The contexts of the messages that the program's receives must not match.
enum class Traffic : std::uint8_t {
  neighbours = 1,
  matched_probes,
  epochs,
  window_headers,
  window_bodies,
  window_replies,
};

inline std::uint64_t context_of(Traffic traffic, std::uint64_t team) {
  return lib::derive_id(team ^ 0x6d70692d63747874U, static_cast<std::uint64_t>(traffic));
}

}  // namespace tilecast::mpi
