// One core's library, with the port's type erased. `Team`, the streams and RCCE are written
// against this, so they are compiled once, and reach the port through one virtual call.
// Arguments arrive here already checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/memory/arena.hpp"
#include "base/text/text.hpp"
#include "collectives/schedule/task.hpp"
#include "lib/runtime/settings.hpp"
#include "mpb/port/port.hpp"
#include "rma/access/access.hpp"
#include "rma/messages/transfer.hpp"

namespace tilecast::lib {
class Backend;
class Bridge;
}  // namespace tilecast::lib

namespace tilecast::detail {

struct TeamState {
  lib::Backend* backend = nullptr;
  TeamState* parent = nullptr;    ///< Null for the world.
  lib::Bridge* bridge = nullptr;  ///< For a team that spans chips, and that the backend never sees.
  collectives::Group group;
  int rank = 0;
  std::uint64_t id = 0;  ///< As `mpb::Call::team`.
  int dependants = 0;    ///< Requests and streams that refer to it.
};

/// A non-blocking operation. The backend makes it, and `Backend::retire` destroys it.
struct Pending {
  TeamState* team = nullptr;
  mpb::Call call;                    ///< The one that began it.
  std::span<const std::byte> reads;  ///< The program's buffers, for the observer.
  std::span<const std::byte> writes;
  std::size_t element_bytes = 1;
  void* owned = nullptr;  ///< Arena memory that goes with it.
};

}  // namespace tilecast::detail

namespace tilecast::lib {

using detail::Pending;
using detail::TeamState;
using rma::Arrival;
using rma::Envelope;

struct Invocation {
  collectives::Problem problem;
  const std::byte* input = nullptr;
  std::byte* output = nullptr;
  mpb::Combiner combiner = {};
  /// Empty for the job's choice.
  std::string_view algorithm = {};
  std::span<const std::byte> reads = {};  ///< The program's buffers, for the observer.
  std::span<const std::byte> writes = {};
};

/// Stands in for the backend in the calls that a team of several chips has.
class Bridge {
 public:
  virtual void perform(const Invocation& invocation) = 0;
  /// As `Backend::divide`, with the same members.
  [[nodiscard]] virtual TeamState& duplicate(std::size_t mpb_bytes) = 0;
  virtual void destroy(bool unwinding) = 0;

 protected:
  ~Bridge() = default;
};

/// Something above the backend, such as a stream, that must move on whenever the core waits.
class Activity {
 public:
  /// Never waits. `stalled` says that the core is about to. True if anything happened.
  virtual bool advance(bool stalled) = 0;

  Activity* next = nullptr;  // NOLINT(misc-non-private-member-variables-in-classes)

 protected:
  ~Activity() = default;
};

class Backend {
 public:
  [[nodiscard]] virtual TeamState& world() = 0;
  [[nodiscard]] virtual const Settings& settings() const = 0;
  [[nodiscard]] virtual base::Arena& arena() = 0;
  /// Checks that nothing is still under way, and completes this core's last writes.
  virtual void finish() = 0;

  // The port, as mpb/port/port.hpp describes it.
  [[nodiscard]] virtual const mpb::Chip& chip() const = 0;
  [[nodiscard]] virtual mpb::Picoseconds now() = 0;
  virtual void compute(std::uint64_t cycles) = 0;
  virtual void enter(const mpb::Call& call) = 0;
  virtual void leave() = 0;
  virtual void note(const mpb::Event& event) = 0;
  [[nodiscard]] virtual std::byte* own_mpb() = 0;
  /// The same once that has been called, and null before: the emulator is faster until then.
  [[nodiscard]] virtual const std::byte* exposed_mpb() const = 0;
  /// Null if the port has none, or not so much.
  [[nodiscard]] virtual std::byte* shared_memory(std::size_t bytes) = 0;
  /// False if the port has no such control.
  virtual bool set_clock_divider(int core, int divider) = 0;
  /// Empty where time is real. Otherwise `idle_until` lets it pass.
  [[nodiscard]] virtual std::optional<mpb::ClusterLink> emulated_link() = 0;
  virtual void idle_until(mpb::Picoseconds time) = 0;

  template <class... Parts>
  [[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
    end_job(base::Text(parts...).view());
    __builtin_trap();
  }

  /// Ends the job when the program next enters the library. For a destructor that an exception
  /// runs: if nothing catches it, the exception's own message is the one to show.
  virtual void poison(const char* reason) = 0;

  // One-sided access, with invalidation and draining taken care of. Flag writes and `unlock`
  // follow all of this core's moves. Pending operations move on during the waits.
  virtual void move(const mpb::Move& move) = 0;
  [[nodiscard]] virtual Pending* begin_move(TeamState& team, const mpb::Move& move) = 0;
  virtual void write_flag(mpb::Signal signal) = 0;
  [[nodiscard]] virtual mpb::FlagValue read_flag(mpb::Address flag) = 0;
  virtual mpb::FlagValue wait(const mpb::Watch& watch) = 0;
  [[nodiscard]] virtual bool try_lock(int core) = 0;
  virtual void lock(int core) = 0;
  virtual void unlock(int core) = 0;
  /// For a poll that found nothing: moves pending operations on, and lets other cores run.
  virtual void relax() = 0;

  // Symmetric allocation. All but `available` are collective over the team, and synchronise.
  [[nodiscard]] virtual std::size_t available(TeamState& team) = 0;
  /// With `flag`, the first line is made a flag of that value on every member.
  [[nodiscard]] virtual std::optional<rma::Extent> allocate(TeamState& team, std::size_t bytes,
                                                            std::optional<mpb::FlagValue> flag) = 0;
  /// With `later`, it is done when the program next enters the library.
  virtual void release(TeamState& team, std::uint32_t offset, bool later) = 0;

  /// Collective over `parent`, as is `destroy`. `cores` are those of this core's new team, by rank,
  /// and are copied; none stands for the whole world. `mpb_bytes` is as in `SplitOptions`; too
  /// little is raised to the least.
  [[nodiscard]] virtual TeamState& divide(TeamState& parent, std::span<const int> cores,
                                          std::size_t mpb_bytes) = 0;
  virtual void destroy(TeamState& team, bool later) = 0;

  // Collectives. What an invocation points to must last until it is complete.
  [[nodiscard]] virtual collectives::BufferBudget budget(TeamState& team) = 0;
  virtual void perform(TeamState& team, const Invocation& invocation) = 0;
  /// Enters, performs in place and leaves a short call like one before it. False if it knows none.
  virtual bool repeat(TeamState& team, const mpb::Call& call, collectives::Signature signature,
                      std::span<std::byte> data, const mpb::Combiner& combiner,
                      std::string_view algorithm) = 0;
  [[nodiscard]] virtual Pending* begin(TeamState& team, const Invocation& invocation) = 0;

  // Messages.
  virtual void send(const Envelope& to, std::span<const std::byte> data) = 0;
  virtual Arrival receive(const Envelope& from, std::span<std::byte> data) = 0;
  virtual Arrival exchange(const Envelope& to, std::span<const std::byte> out, const Envelope& from,
                           std::span<std::byte> in) = 0;
  [[nodiscard]] virtual Pending* begin_send(TeamState& team, const Envelope& to,
                                            std::span<const std::byte> data) = 0;
  [[nodiscard]] virtual Pending* begin_receive(TeamState& team, const Envelope& from,
                                               std::span<std::byte> data) = 0;
  /// The message that such a receive would take, if its send has begun.
  [[nodiscard]] virtual std::optional<Arrival> probe(const Envelope& from) = 0;
  /// Withdraws a message that has not started; it then counts as complete.
  virtual bool cancel(Pending& pending) = 0;

  // Progress.
  /// Only looks: `poll` and the waits are what move operations on.
  [[nodiscard]] virtual bool complete(Pending& pending) = 0;
  /// Moves everything on as far as it goes without waiting.
  virtual void poll() = 0;
  /// Moves everything on, and waits, until `done(context)`.
  virtual void wait_until(bool (*done)(void* context), void* context) = 0;
  /// Waits for the operation, and destroys it.
  virtual Arrival retire(Pending& pending) = 0;
  virtual void attach(Activity& activity) = 0;
  virtual void detach(Activity& activity) = 0;

 protected:
  ~Backend() = default;
  virtual void end_job(std::string_view message) = 0;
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

/// Arena memory, or the end of the job.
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
