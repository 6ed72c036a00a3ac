// What the runtime offers to the interfaces, one abstract class for each job. They hide the port's
// type, so that an interface is compiled once and reaches any port through one virtual call.
// Arguments arrive here already checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "collectives/schedule/task.hpp"
#include "lib/runtime/state.hpp"
#include "mpb/port/port.hpp"
#include "rma/access/access.hpp"
#include "rma/messages/message_op.hpp"

namespace tilecast::lib {

using rma::Arrival;
using rma::Envelope;

class BlockHeaders;

/// What a receive from the null rank finds.
inline constexpr Arrival from_nobody = {.core = -2, .tag = rma::any_tag};

/// The port's observer, as mpb/port/port.hpp describes it, and the two ways in which a job ends.
class Lifecycle {
 public:
  virtual void enter(const mpb::Call& call) = 0;
  virtual void leave() = 0;
  virtual void note(const mpb::Event& event) = 0;
  // Only profiles and traces use these three, and a port need not have them.
  /// The call just entered is a further part of one call of the program, and is not counted.
  virtual void resume_call() {}
  virtual void begin_region(std::string_view /*name*/) {}
  /// Ends the innermost region.
  virtual void end_region() {}
  /// Checks that nothing is still under way, and completes this core's last writes.
  virtual void finish() = 0;
  virtual void end_job(std::string_view message) = 0;

 protected:
  ~Lifecycle() = default;
};

/// The port's time, as mpb/port/port.hpp describes it.
class Clock {
 public:
  [[nodiscard]] virtual mpb::Picoseconds now() = 0;
  /// On an emulated chip: a call is under way, so a signal's handler must not make another.
  [[nodiscard]] virtual bool in_call() const = 0;
  virtual void compute(std::uint64_t cycles) = 0;
  virtual void compute_work(std::uint64_t flops, std::uint64_t bytes) = 0;
  /// An emulated chip charges for a program's counted instructions whenever the port is used. An
  /// interface calls this where that is to begin, and where the program ends without using it.
  virtual void charge_program() = 0;
  /// Does nothing on a chip without `clock_control`.
  virtual void set_divider(int core, int divider) = 0;
  /// Empty on a chip without `virtual_time`, where `idle_until` does nothing.
  [[nodiscard]] virtual std::optional<mpb::ClusterLink> emulated_link() = 0;
  virtual void idle_until(mpb::Picoseconds time) = 0;

 protected:
  ~Clock() = default;
};

/// Puts, gets, atomics, flags and locks. Pending operations advance during the waits.
class Access {
 public:
  /// The start of one of this core's spaces, for plain pointers.
  [[nodiscard]] virtual std::byte* own(mpb::Space space) = 0;
  /// Null until `own` has been called, because the emulator is faster until then.
  [[nodiscard]] virtual const std::byte* own_if_known(mpb::Space space) const = 0;
  /// Null unless this core can reach those bytes with plain loads and stores.
  [[nodiscard]] virtual std::byte* pointer_to(mpb::Address address) = 0;
  /// Null if the chip has none, or fewer bytes.
  [[nodiscard]] virtual std::byte* shared_memory(std::size_t bytes) = 0;

  virtual void move(const mpb::Move& move) = 0;
  /// The commonest move, with its arguments in registers. A copy of a `Move` would wait for the
  /// stores of the put before it, so that their cache misses could not overlap.
  virtual void put(mpb::Address target, const std::byte* source, std::size_t bytes) = 0;
  /// It is complete after `quiet`.
  virtual void start(const mpb::Move& move) = 0;
  [[nodiscard]] virtual Pending* begin_move(TeamState& team, const mpb::Move& move) = 0;
  /// Puts to each of these distinct ranks, in place of the move's own target core.
  virtual void multicast(const TeamState& team, std::span<const int> ranks,
                         const mpb::Move& move) = 0;
  /// Completes the puts and gets that this core has begun.
  virtual void quiet() = 0;
  /// It follows those puts and gets, and returns what the word held.
  virtual std::uint64_t atomic(const mpb::Atomic& atomic) = 0;
  virtual void write_flag(mpb::Signal signal) = 0;
  virtual void write_flag_byte(mpb::Address byte, std::byte value) = 0;
  [[nodiscard]] virtual mpb::FlagValue read_flag(mpb::Address flag) = 0;
  virtual mpb::FlagValue wait(const mpb::Watch& watch) = 0;
  /// Returns when one of them is met, or sooner if other operations are pending.
  virtual void wait_any(std::span<const mpb::Watch> watches) = 0;
  [[nodiscard]] virtual bool try_lock(int core) = 0;
  virtual void lock(int core) = 0;
  virtual void unlock(int core) = 0;

 protected:
  ~Access() = default;
};

/// Says that a core has finished with another's block of remote memory. It is above any count.
inline constexpr mpb::FlagValue last_use = mpb::FlagValue{1} << 62U;

/// What a new team takes from its parent's MPB.
struct MpbClaim {
  enum class Kind : std::uint8_t {
    team,    ///< As `SplitOptions::mpb_bytes`.
    stream,  ///< As `StreamOptions::mpb_bytes`.
    none,    ///< It borrows lines while it is busy.
  };
  Kind kind = Kind::none;
  std::size_t bytes = 0;  ///< Raised to the least that a team needs, unless it is 0.
};

/// Teams and their symmetric memory. Allocations and releases are collective, and synchronise. With
/// `later`, the work is done before the program's next collective, or when it ends.
class Teams {
 public:
  [[nodiscard]] virtual std::size_t available(TeamState& team) = 0;
  /// True while a buffer, flag, request or stream that it made exists. For the world, a team or
  /// a `RuntimeHold` counts too.
  [[nodiscard]] virtual bool in_use(TeamState& team) = 0;
  /// With `flag`, the first line is made a flag of that value on every member.
  [[nodiscard]] virtual std::optional<rma::Extent> allocate(TeamState& team, std::size_t bytes,
                                                            std::optional<mpb::FlagValue> flag) = 0;
  /// The offset of so many zeros in the remote memory of every member. If one has no room, it is
  /// empty on all, and `refusal` says why.
  [[nodiscard]] virtual std::optional<std::size_t> share(TeamState& team, std::size_t bytes,
                                                         base::Text& refusal,
                                                         std::size_t alignment = 1) = 0;
  /// Undoes `allocate`, or in remote memory `share`.
  virtual void release(TeamState& team, std::size_t offset, bool later,
                       mpb::Space space = mpb::Space::mpb) = 0;

  /// As `share`, for the library's own use. It is on this core alone if `team` is null.
  [[nodiscard]] virtual std::optional<std::size_t> reserve_remote(TeamState* team,
                                                                  std::size_t bytes,
                                                                  base::Text& refusal) = 0;
  /// Undoes `reserve_remote`, and waits for no other core. The block begins with `users` flags, and
  /// stays until each has reached `last_use`.
  virtual void release_remote(std::size_t offset, std::size_t users) = 0;

  /// Collective over `parent`. `cores` are those of this core's new team, by rank, and are copied;
  /// none means all cores.
  [[nodiscard]] virtual TeamState& split(TeamState& parent, std::span<const int> cores,
                                         MpbClaim claim) = 0;
  /// Collective over `cores`, which are distinct members of `parent`. The team borrows its lines.
  [[nodiscard]] virtual TeamState& subteam(TeamState& parent, std::span<const int> cores) = 0;
  /// As `subteam`, but it waits for no other core. So only its arguments tell the team apart: a
  /// core may have only one with this parent, list and number at a time.
  [[nodiscard]] virtual TeamState& team_of(TeamState& parent, std::span<const int> cores,
                                           std::uint64_t number = 0) = 0;
  /// Collective: sets aside one part in `share` of the free lines, so that one more of the teams
  /// that borrow from this one can be busy. They come back when no core has such a team.
  virtual void extend_pool(TeamState& team, std::size_t share) = 0;
  /// It waits for no other core.
  virtual void destroy(TeamState& team, bool later) = 0;

 protected:
  ~Teams() = default;
};

/// One call of a collective. What it points to must last until it is complete.
struct Invocation {
  collectives::Problem problem;
  const std::byte* input = nullptr;
  std::byte* output = nullptr;
  mpb::Combiner combiner = {};
  std::string_view algorithm = {};        ///< Empty for the job's choice.
  std::span<const std::byte> reads = {};  ///< The program's buffers, for the observer.
  std::span<const std::byte> writes = {};

  [[nodiscard]] bool empty() const {
    return problem.bytes == 0 && problem.op != collectives::Op::barrier;
  }
};

class Collectives {
 public:
  [[nodiscard]] virtual collectives::BufferBudget budget(TeamState& team) = 0;
  virtual void perform(TeamState& team, const Invocation& invocation) = 0;
  /// The fast path for a call in place: if the replay cache has it, this enters the call, runs it
  /// and leaves it. Otherwise it returns false.
  virtual bool replay(TeamState& team, const mpb::Call& call, collectives::Signature signature,
                      std::span<std::byte> data, const mpb::Combiner& combiner,
                      std::string_view algorithm) = 0;
  [[nodiscard]] virtual Pending* begin(TeamState& team, const Invocation& invocation) = 0;
  /// Begins the exchange of the headers, and then the call as they complete it.
  [[nodiscard]] virtual Pending* begin(TeamState& team, const Invocation& invocation,
                                       BlockHeaders& headers) = 0;

 protected:
  ~Collectives() = default;
};

class Messages {
 public:
  virtual void send(const Envelope& to, std::span<const std::byte> data) = 0;
  virtual Arrival receive(const Envelope& from, std::span<std::byte> data) = 0;
  virtual Arrival exchange(const Envelope& to, std::span<const std::byte> out, const Envelope& from,
                           std::span<std::byte> in) = 0;
  [[nodiscard]] virtual Pending* begin_send(TeamState& team, const Envelope& to,
                                            std::span<const std::byte> data) = 0;
  /// Sends eagerly. False, with nothing done, if that would have to wait.
  [[nodiscard]] virtual bool try_send(const Envelope& to, std::span<const std::byte> data) = 0;
  /// For a short message to another core. The data is copied to `offset` in this core's remote
  /// memory, and the receiver gets it from there. Those bytes are in use until it is complete.
  [[nodiscard]] virtual Pending* begin_buffered_send(TeamState& team, const Envelope& to,
                                                     std::span<const std::byte> data,
                                                     std::size_t offset) = 0;
  [[nodiscard]] virtual Pending* begin_receive(TeamState& team, const Envelope& from,
                                               std::span<std::byte> data) = 0;
  /// The message that such a receive would match, if its send has begun.
  [[nodiscard]] virtual std::optional<Arrival> probe(const Envelope& from) = 0;
  /// The same, but it waits for one.
  virtual Arrival await_message(const Envelope& from) = 0;
  /// Moves the message that a probe has just found to `context`, so that only a receive which names
  /// that can match it.
  virtual void set_aside(const Envelope& from, std::uint64_t context) = 0;
  /// Withdraws a message that has not started, which then counts as complete.
  virtual bool cancel(Pending& pending) = 0;

 protected:
  ~Messages() = default;
};

/// Something above the runtime, such as a stream, that must advance whenever the core waits.
class ProgressHook {
 public:
  /// Never waits. `stalled` says that the core is about to. True if anything happened.
  virtual bool advance(bool stalled) = 0;

  // NOLINTBEGIN(misc-non-private-member-variables-in-classes)
  ProgressHook* next = nullptr;
  /// A flag of its own that it waits for, if any. When a stalled core finds it met, the progress
  /// engine clears this and leaves the flag's value in `seen`.
  mpb::Watch awaited = {};
  mpb::FlagValue seen = 0;
  // NOLINTEND(misc-non-private-member-variables-in-classes)

 protected:
  ~ProgressHook() = default;
};

/// The progress engine.
class Progress {
 public:
  /// Advances every operation as far as it goes without waiting.
  virtual void poll() = 0;
  /// For a poll that found nothing: advances the operations, and lets other cores run.
  virtual void relax() = 0;
  /// Advances them, and waits, until `done(context)`.
  virtual void wait_until(bool (*done)(void* context), void* context) = 0;
  virtual void attach(ProgressHook& hook) = 0;
  virtual void detach(ProgressHook& hook) = 0;

 protected:
  ~Progress() = default;
};

class Requests {
 public:
  /// A request that is complete already, such as a message for the null rank.
  [[nodiscard]] virtual Pending* begin_nothing(TeamState& team, const Arrival& arrival) = 0;
  /// True if `retire` would wait for no other core. Otherwise the request will `report` that.
  [[nodiscard]] virtual bool report_completion(Pending& pending) = 0;
  /// It does not advance the operation: `Progress` does.
  [[nodiscard]] virtual bool complete(Pending& pending) = 0;
  /// Waits for the operation, and destroys it.
  virtual Arrival retire(Pending& pending) = 0;

 protected:
  ~Requests() = default;
};

/// Runs the collectives of a team that spans chips, in the runtime's place.
class Bridge {
 public:
  virtual void perform(const Invocation& invocation) = 0;
  /// As `Teams::split`, with the same members.
  [[nodiscard]] virtual TeamState& duplicate(std::size_t mpb_bytes) = 0;
  virtual void destroy(bool unwinding) = 0;

 protected:
  ~Bridge() = default;
};

}  // namespace tilecast::lib
