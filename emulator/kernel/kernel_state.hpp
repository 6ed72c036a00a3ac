// The state that all parts of the simulation kernel share.
#pragma once

#include <algorithm>

#include "emulator/events/event_queue.hpp"
#include "emulator/hardware/hardware.hpp"
#include "emulator/job/observer.hpp"
#include "emulator/kernel/actor.hpp"
#include "emulator/kernel/command_reader.hpp"

namespace tilecast::emulator {

struct KernelState {
  KernelState(const Job& job, Host& host, const Observers& its_observers)
      : floorplan(job.floorplan),
        chip(job.floorplan.description()),
        cores(job.floorplan.tiles().size()),
        hardware(job.floorplan, events, job.conditions.contention),
        reader(host, job.floorplan.cores(), chip.mpb),
        observers(its_observers),
        observed(!observers.empty()),
        reports_returns(std::ranges::any_of(observers, &Observer::needs_returns)) {}

  [[nodiscard]] Picoseconds now() const { return events.now(); }
  [[nodiscard]] ActorTime actor_time(const Actor& actor) const {
    return {actor.core(), actor.context, now(), &actor.timeline.times};
  }

  /// With the flit model, an access adds its stages here. The kernel goes on with the command, and
  /// the actor then waits for them all.
  Transaction& accesses_of(Actor& actor, Actor::Kind kind) {
    if (actor.accesses == nullptr) actor.accesses = &hardware.interconnect().new_transaction();
    actor.accesses_kind = kind;
    return *actor.accesses;
  }

  /// The actor waits for a flag's line, or for the state of a lock.
  void read_line(Actor& actor, mpb::Address line) {
    if (hardware.has_flits()) [[unlikely]] {
      return hardware.read_line(accesses_of(actor, &Times::waiting), actor.core(), line);
    }
    actor.work_until(hardware.read_line(actor.core(), line, actor.time), &Times::waiting);
  }

  /// With the flit model. The actor waits for it, unless the write is posted.
  void write_line(Actor& actor, mpb::Address line, TimeCallback landed) {
    const bool posted = hardware.is_posted(actor.core(), line);
    Transaction& write =
        posted ? hardware.interconnect().new_transaction() : accesses_of(actor, &Times::copying);
    hardware.write_line(write, actor.core(), line, std::move(landed));
    if (posted) write.run(actor.time);
  }

  /// Calls a hook of each observer.
  template <class Hook, class... Arguments>
  void notify(Hook hook, const Actor& actor, const Arguments&... arguments) const {
    if (!observed) [[likely]]
      return;
    for (const auto& observer : observers) (observer.get()->*hook)(actor_time(actor), arguments...);
  }

  const Floorplan& floorplan;
  const Description& chip;
  std::size_t cores;
  EventQueue events;
  Hardware hardware;
  CommandReader reader;
  const Observers& observers;
  bool observed;
  bool reports_returns;
};

}  // namespace tilecast::emulator
