// One core's runtime, as the interfaces see it: its services, its observer, and how to end the job.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/memory/arena.hpp"
#include "base/text/packed_parts.hpp"
#include "lib/runtime/services.hpp"
#include "lib/runtime/settings.hpp"
#include "mpb/port/call.hpp"

namespace tilecast::lib {

class Backend {
 public:
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;

  [[nodiscard]] const mpb::Chip& chip() const { return chip_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] base::Arena& arena() { return arena_; }
  [[nodiscard]] TeamState& world() const { return *services_.world; }

  [[nodiscard]] Clock& clock() const { return *services_.clock; }
  [[nodiscard]] Access& access() const { return *services_.access; }
  [[nodiscard]] Teams& teams() const { return *services_.teams; }
  [[nodiscard]] Collectives& collectives() const { return *services_.collectives; }
  [[nodiscard]] Messages& messages() const {
    require_full("messages");
    return *services_.messages;
  }
  [[nodiscard]] Progress& progress() const { return *services_.progress; }
  [[nodiscard]] Requests& requests() const {
    require_full("requests");
    return *services_.requests;
  }

  [[nodiscard]] std::uint64_t next_request_serial() { return ++requests_begun_; }

  void enter(const mpb::Call& call) { lifecycle_->enter(call); }
  void leave() { lifecycle_->leave(); }
  void note(const mpb::Event& event) { lifecycle_->note(event); }
  void resume_call() { lifecycle_->resume_call(); }
  void begin_region(std::string_view name) { lifecycle_->begin_region(name); }
  void end_region() { lifecycle_->end_region(); }
  void finish() { lifecycle_->finish(); }

  /// For a runtime that is kept after its port has gone.
  void replace(Lifecycle& lifecycle) { lifecycle_ = &lifecycle; }

  template <class... Parts>
  [[noreturn, gnu::always_inline]] void fail(const Parts&... parts) const {
    fail_packed(base::kinds_of<Parts...>, base::word_of(parts)...);
  }

  /// For what the small configuration leaves out. `features` is a plural.
  [[noreturn]] void fail_small(const char* features) const {
    fail(features, " are not in the small configuration");
  }
  void require_full(const char* features) const {
    if constexpr (configuration::small) fail_small(features);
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

  Backend(Lifecycle& lifecycle, const mpb::Chip& chip, std::span<std::byte> memory,
          const Settings& settings)
      : lifecycle_(&lifecycle), chip_(chip), settings_(settings), arena_(memory) {}
  ~Backend() = default;

  void provide(const Services& services) { services_ = services; }

 private:
  template <class... Words>
  [[noreturn, gnu::cold, gnu::noinline]] void fail_packed(std::uint64_t kinds,
                                                          Words... words) const {
    fail_with(kinds, std::array{words...});
  }
  [[noreturn, gnu::cold, gnu::noinline]] void fail_with(
      std::uint64_t kinds, std::span<const std::uint64_t> words) const {
    lifecycle_->end_job(base::unpack(kinds, words).view());
    __builtin_trap();
  }

  Lifecycle* lifecycle_;
  Services services_{};
  const char* deferred_failure_ = nullptr;
  std::uint64_t requests_begun_ = 0;
  const mpb::Chip& chip_;
  /// The small configuration's are constants.
  std::conditional_t<configuration::small, const Settings&, Settings> settings_;
  base::Arena arena_;
};

[[gnu::always_inline]] inline mpb::Call call_of(const TeamState& team, mpb::CallKind kind,
                                                const char* name) {
  return {.kind = kind,
          .name = name,
          .team = team.id,
          .team_size = team.bridge != nullptr ? team.group.chip->cores : team.group.size};
}

inline mpb::Call destruction_of(const TeamState& team) {
  return call_of(team, mpb::CallKind::wait, "~Team");
}

inline void begin_c_region(Backend& backend, const char* name) {
  if (name == nullptr) backend.fail("the name in tilecast_region_begin is a null pointer");
  backend.begin_region(name);
}

/// Allocates from the arena, and ends the job if that is full.
inline void* reserve_private(Backend& backend, std::size_t bytes) {
  backend.require_full("teams, requests, streams and calls with counts");
  void* memory = backend.arena().allocate(bytes);
  if (memory == nullptr) {
    backend.fail(
        "the library's private memory (", backend.arena().capacity(), " bytes) has no room for ",
        bytes, " more: there are too many teams, streams, requests or unmatched messages at once");
  }
  return memory;
}

/// A member of whatever a handle keeps in the arena without keeping a team. The handle may outlive
/// the core's function, and the host then keeps the runtime.
class RuntimeHold {
 public:
  explicit RuntimeHold(Backend& backend) : world_(backend.world()) { ++world_.dependants; }
  RuntimeHold(const RuntimeHold&) = delete;
  RuntimeHold& operator=(const RuntimeHold&) = delete;
  ~RuntimeHold() { --world_.dependants; }

 private:
  TeamState& world_;
};

inline constexpr std::string_view waits_for_itself =
    "it waits for something that only this core could do";

/// Tells the observer of a call for as long as it lasts.
class Observed {
 public:
#if TILECAST_SMALL
  /// Inlined, so that no other part of the call is ever computed.
  [[gnu::always_inline]] Observed(Backend& backend, const mpb::Call& call) : backend_(backend) {
    enter(backend, call.name);
  }
#else
  Observed(Backend& backend, const mpb::Call& call) : backend_(backend), call_(call) {
    backend_.enter(call_);
  }
#endif
  Observed(const Observed&) = delete;
  Observed& operator=(const Observed&) = delete;
  ~Observed() { backend_.leave(); }

  [[nodiscard]] const mpb::Call& call() const { return call_; }

 private:
  Backend& backend_;
#if TILECAST_SMALL
  [[gnu::noinline]] static void enter(Backend& backend, const char* name) {
    backend.enter({.name = name});
  }
  static constexpr mpb::Call call_{};  ///< Only a request needs it, and there are none.
#else
  mpb::Call call_;
#endif
};

}  // namespace tilecast::lib
