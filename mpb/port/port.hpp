// The port: all that a chip must supply. Everything above it is written against this concept, and
// assumes the SCC: no cache coherence, and no remote atomics but one lock for each core.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/text/text.hpp"
#include "mpb/port/atomic.hpp"
#include "mpb/port/call.hpp"
#include "mpb/port/chip.hpp"
#include "mpb/port/move.hpp"
#include "mpb/port/multicast.hpp"

namespace tilecast::mpb {

/// True if a counter is at or past `goal`, across a wrap too.
constexpr bool reached(FlagValue counter, FlagValue goal) {
  return static_cast<std::int64_t>(counter - goal) >= 0;
}

/// For the last two, a watch names a byte, and its value selects bits of that byte.
enum class Until : std::uint8_t { reached, equal, different, bits_set, bits_clear };

/// A condition on a flag, which may lie in any core's MPB, or on a word of remote memory.
struct Watch {
  Address flag;
  FlagValue value = 0;
  Until until = Until::reached;

  [[nodiscard]] constexpr bool met_by(FlagValue seen) const {
    if (until == Until::reached) return reached(seen, value);
    if (until >= Until::bits_set) [[unlikely]] {
      return ((byte_in(seen, flag) & value) != 0) == (until == Until::bits_set);
    }
    return (seen == value) == (until == Until::equal);
  }
};

/// Which watch ended a wait, and what its flag held.
struct Woken {
  std::size_t index = 0;
  FlagValue value = 0;
};

/// What joins an emulated chip to the others of a cluster.
struct ClusterLink {
  Picoseconds latency = 0;
  Picoseconds per_kib = 0;

  [[nodiscard]] Picoseconds time_for(std::size_t bytes) const {
    return static_cast<Picoseconds>(bytes) * per_kib / 1024;
  }
};

/// The longest write that is worth prefetching with `expect_write`. Longer ones measured slower.
inline constexpr std::size_t max_prefetch_bytes = 2048;

/// When the program starts, every lock is free, and every core's MPB holds zeros. So do the
/// `Chip::reserved_remote_bytes` at the start of its remote memory, which need no `commit`.
///
/// Each capability that a port declares needs these functions too:
///
///   coherent       expect_write(first, bytes): a hint that these lines will be written soon.
///                  write_flag_byte(byte, value): as `write_flag`, but it changes one byte only.
///                  Optionally pointer_to(address), for programs that use plain pointers.
///   shared_memory  shared_memory(bytes): the start of that memory, the same in each call, or null
///                  if it has fewer bytes.
///   remote_memory  own_remote_memory(): as `own_mpb`.
///                  commit(offset, bytes): makes these bytes of this core's remote memory ready for
///                  use, as zeros. It returns a `base::Text` with the reason if it cannot.
///                  decommit(offset, bytes): undoes that.
///                  Moves may then name remote memory, and any aligned word of it may be a flag,
///                  whose write changes that word only. It needs no `invalidate` or `drain`, and a
///                  move of an aligned 4 or 8 bytes is never seen in part.
///   atomics        atomic(operation): returns the old value. It follows this core's completed
///                  moves, and later moves follow it. With `multicast`, its word may be a flag.
///   multicast      multicast(puts): as `start` of each of its moves for each receiver. It counts
///                  as so many started moves. Remote memory behind a controller is no target.
///   zero_copy      expose(pointer): the address in remote memory of a private buffer, or nowhere.
///                  Where writes are posted, other cores may only write there.
///   clock_control  set_clock_divider(core, divider)
///   virtual_time   cluster_link(), in_call(), and idle_until(time), which lets time pass; and
///                  compute_work(flops, bytes) and charge_program(), as on the runtime's clock.
///   offload        offload(task, context, queue): runs `task` on the offload engine, after the
///                  earlier tasks of `queue`. The task uses this same port and reports its end
///                  through a flag. While it waits, tasks of other queues run.
///
/// The runtime also calls these if a port has them: put(target, source, bytes), a faster form of
/// that move, and for profiles resume_call(), begin_region(name) and end_region().
template <class P>
concept Port = requires(P& port, const Move& move, Signal signal, Address flag, int core,
                        std::span<const Watch> watches, std::size_t count, const Call& call,
                        const Event& event, std::string_view message) {
  { P::capabilities } -> std::convertible_to<Capabilities>;
  { port.core() } -> std::same_as<int>;
  { port.chip() } -> std::same_as<const Chip&>;
  // This core's MPB, for programs that use plain pointers.
  { port.own_mpb() } -> std::same_as<std::byte*>;

  // Returns when the move is complete. It may read stale lines unless `invalidate` came first, and
  // a partial last line may stay invisible until `drain`, or until the move's own signal.
  port.move(move);
  // The same, but a chip with DMA returns at once. Started moves may finish in any order. One
  // that travels in its flag's line has read its source by the time this returns.
  port.start(move);
  // Returns when all started moves but the latest `count` are complete.
  port.await_all_but(count);
  port.invalidate();
  port.drain();

  // Flags need neither `invalidate` nor `drain`. A write follows this core's completed moves and
  // its earlier flag writes to that core, and leaves the rest of the flag's line unspecified. Moves
  // after a read follow that read. The line that was read last stays cached, so moving its payload
  // without `invalidate` needs no second access.
  port.write_flag(signal);
  { port.read_flag(flag) } -> std::same_as<FlagValue>;
  { port.wait_any(watches) } -> std::same_as<Woken>;
  // Says that a poll found nothing to do, so that a core which shares a processor may give way.
  port.relax();

  { port.try_lock(core) } -> std::same_as<bool>;
  port.lock(core);
  port.unlock(core);

  { port.now() } -> std::same_as<Picoseconds>;
  // The program declares that it computed for so many core cycles. Only an emulator cares.
  port.compute(std::uint64_t{});

  // Ends the job and never returns. The port adds the core, and the call that it is in.
  port.fail(message);
  // The observer. Calls may nest, and `call` lives until its `leave`. In the small configuration
  // a call has only its name, and only that lives on.
  port.enter(call);
  port.leave();
  port.note(event);
};

/// A port whose reserved remote memory may be missing until it is needed. `populate` makes some of
/// it, at any core, ready for use without changing it, or returns the reason why it cannot.
template <class P>
concept PopulatesOnDemand = requires(P& port, Address first, std::size_t bytes) {
  { port.populate(first, bytes) } -> std::same_as<base::Text>;
};

/// The private memory of one call, and what its folds use.
struct CallBuffers {
  std::array<std::span<const std::byte>, 3> used;  ///< They may overlap, or be empty.
  std::span<std::byte> result;                     ///< What the caller needs of them afterwards.
  const Combiner* combiner = nullptr;              ///< Null if no move folds.
};

/// A simulator's port, which can let a core issue a whole call before any of it has happened. If
/// `begin_run_ahead` agrees, then until `end_run_ahead` only moves may touch the buffers, and they
/// write no other private memory.
template <class P>
concept RunsAhead = requires(P& port, const CallBuffers& buffers) {
  { port.begin_run_ahead(buffers) } -> std::same_as<bool>;
  port.end_run_ahead(buffers);
};

/// Whether this job's chip has a capability. It is a constant if the port never has it.
template <auto capability, Port P>
constexpr bool has(P& port) {
  return static_cast<bool>(P::capabilities.*capability) &&
         static_cast<bool>(port.chip().capabilities.*capability);
}

}  // namespace tilecast::mpb
