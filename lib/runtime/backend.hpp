// One core's runtime, as the interfaces see it: its services, its observer, and how to end the job.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/memory/arena.hpp"
#include "base/text/text.hpp"
#include "lib/runtime/services.hpp"
#include "lib/runtime/settings.hpp"
#include "mpb/port/call.hpp"

namespace tilecast::lib {

/// A serial number for each of the first buffers that exist at once, and 0 in the unused entries.
/// A slice that no longer finds its buffer's number has outlived it.
struct BufferSerials {
  std::uint64_t latest = 0;
  std::array<std::uint64_t, 256> entries{};
};

class Backend {
 public:
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;

  [[nodiscard]] const mpb::Chip& chip() const { return chip_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] base::Arena& arena() { return arena_; }
  [[nodiscard]] BufferSerials& buffer_serials() { return buffer_serials_; }
  [[nodiscard]] TeamState& world() const { return *services_.world; }

  [[nodiscard]] Clock& clock() const { return *services_.clock; }
  [[nodiscard]] Access& access() const { return *services_.access; }
  [[nodiscard]] Teams& teams() const { return *services_.teams; }
  [[nodiscard]] Collectives& collectives() const { return *services_.collectives; }
  [[nodiscard]] Messages& messages() const { return *services_.messages; }
  [[nodiscard]] Progress& progress() const { return *services_.progress; }
  [[nodiscard]] Requests& requests() const { return *services_.requests; }

  // The port's observer, as mpb/port/port.hpp describes it.
  virtual void enter(const mpb::Call& call) = 0;
  virtual void leave() = 0;
  virtual void note(const mpb::Event& event) = 0;

  /// Checks that nothing is still under way, and completes this core's last writes.
  virtual void finish() = 0;

  template <class... Parts>
  [[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
    end_job(base::Text(parts...).view());
    __builtin_trap();
  }

  /// Ends the job when the program next enters the library. It is for a destructor that runs
  /// during an exception: if nothing catches that, its own message is the one to show.
  void fail_later(const char* reason) { deferred_failure_ = reason; }
  [[nodiscard]] const char* deferred_failure() const { return deferred_failure_; }

 protected:
  struct Services {
    TeamState* world;
    Clock* clock;
    Access* access;
    Teams* teams;
    Collectives* collectives;
    Messages* messages;
    Progress* progress;
    Requests* requests;
  };

  Backend(const mpb::Chip& chip, std::span<std::byte> memory, const Settings& settings)
      : chip_(chip), settings_(settings), arena_(memory) {}
  ~Backend() = default;

  void provide(const Services& services) { services_ = services; }
  virtual void end_job(std::string_view message) = 0;

 private:
  Services services_{};
  const char* deferred_failure_ = nullptr;
  const mpb::Chip& chip_;
  Settings settings_;
  base::Arena arena_;
  BufferSerials buffer_serials_;
};

inline mpb::Call call_of(const TeamState& team, mpb::CallKind kind, const char* name) {
  return {.kind = kind,
          .name = name,
          .team = team.id,
          .team_size = team.bridge != nullptr ? team.group.chip->cores : team.group.size};
}

inline mpb::Call destruction_of(const TeamState& team) {
  return call_of(*team.parent, mpb::CallKind::collective, "~Team");
}

/// Allocates from the arena, and ends the job if that is full.
inline void* reserve_private(Backend& backend, std::size_t bytes) {
  void* memory = backend.arena().allocate(bytes);
  if (memory == nullptr) {
    backend.fail("the library's private memory (", backend.arena().capacity(),
                 " bytes) has no room for ", bytes,
                 " more: there are too many teams, streams or requests at once");
  }
  return memory;
}

inline constexpr std::string_view waits_for_itself =
    "it waits for something that only this core could do";

/// Tells the observer of a call for as long as it lasts.
class Observed {
 public:
  Observed(Backend& backend, const mpb::Call& call) : backend_(backend), call_(call) {
    backend_.enter(call_);
  }
  Observed(const Observed&) = delete;
  Observed& operator=(const Observed&) = delete;
  ~Observed() { backend_.leave(); }

  [[nodiscard]] const mpb::Call& call() const { return call_; }

 private:
  Backend& backend_;
  mpb::Call call_;
};

}  // namespace tilecast::lib
