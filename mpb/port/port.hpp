// The port: all that a chip must supply. Everything above it is written against this concept, and
// assumes the SCC: no cache coherence, and no remote atomics but one lock for each core.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "mpb/port/call.hpp"
#include "mpb/port/chip.hpp"
#include "mpb/port/move.hpp"

namespace tilecast::mpb {

/// True if a counter is at or past `goal`, across a wrap too.
constexpr bool reached(FlagValue counter, FlagValue goal) {
  return static_cast<std::int64_t>(counter - goal) >= 0;
}

enum class Until : std::uint8_t { reached, equal, different };

/// A condition on a flag, which may lie in any core's MPB.
struct Watch {
  Address flag;
  FlagValue value = 0;
  Until until = Until::reached;

  [[nodiscard]] constexpr bool met_by(FlagValue seen) const {
    if (until == Until::reached) return reached(seen, value);
    return (seen == value) == (until == Until::equal);
  }
};

/// Which watch ended a wait, and what its flag held.
struct Woken {
  std::size_t index = 0;
  FlagValue value = 0;
};

/// When the program starts, every core's MPB holds zeros and every lock is free.
template <class P>
concept Port = requires(P& port, const Move& move, Signal signal, Address flag, int core,
                        std::span<const Watch> watches, std::size_t count, const Call& call,
                        const Event& event, std::string_view message) {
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
  // its earlier flag writes to that MPB, and leaves the rest of the flag's line unspecified. Moves
  // after a read follow that read. The line read last is at hand: moving its payload, without
  // `invalidate`, costs no second trip.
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
  // The observer. Calls may nest, and `call` lives until its `leave`.
  port.enter(call);
  port.leave();
  port.note(event);
};

/// A port whose cores share memory off the chip, mapped for plain pointers.
template <class P>
concept SharesMemory = requires(P& port, std::size_t bytes) {
  // Its first `bytes`, at the same address in each call; null if there are not so many.
  { port.shared_memory(bytes) } -> std::same_as<std::byte*>;
};

/// A port over coherent caches. It has neither DMA nor posted writes, and a write is faster if it
/// is told beforehand which lines that will go to.
template <class P>
concept Coherent =
    requires(P& port, Address first, std::size_t bytes) { port.expect_write(first, bytes); };

/// The longest write that is worth expecting. Longer ones measured slower.
inline constexpr std::size_t longest_expected = 2048;

/// A port that can change the clock of a core's tile.
template <class P>
concept ScalesClock =
    requires(P& port, int core, int divider) { port.set_clock_divider(core, divider); };

/// What joins an emulated chip to the others of a cluster.
struct ClusterLink {
  Picoseconds latency = 0;
  Picoseconds per_kib = 0;

  [[nodiscard]] Picoseconds time_for(std::size_t bytes) const {
    return static_cast<Picoseconds>(bytes) * per_kib / 1024;
  }
};

/// A port whose time is virtual, so that waiting for another chip takes none unless it is told.
template <class P>
concept EmulatesLink = requires(P& port, Picoseconds time) {
  { port.cluster_link() } -> std::same_as<ClusterLink>;
  port.idle_until(time);
};

/// A port whose tiles may have a second processor that shares the core's address space.
template <class P>
concept Offloads = requires(P& port, void (*task)(void*), void* context, std::uint64_t queue) {
  // True if this job wants its collectives run there.
  { port.offloading() } -> std::same_as<bool>;
  // Runs `task` there, after the earlier tasks of `queue`. The task uses this same port, and while
  // it waits, tasks of other queues run. It reports its end through a flag.
  port.offload(task, context, queue);
};

}  // namespace tilecast::mpb
