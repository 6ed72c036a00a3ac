// The state that all parts of the simulation kernel share.
#pragma once

#include "emulator/hardware/hardware.hpp"
#include "emulator/job/observer.hpp"
#include "emulator/kernel/actor.hpp"
#include "emulator/kernel/command_reader.hpp"
#include "emulator/kernel/event_queue.hpp"

namespace tilecast::emulator {

struct KernelState {
  KernelState(const Job& job, Host& host, const Observers& its_observers)
      : chip(job.floorplan.description()),
        cores(job.floorplan.tiles().size()),
        hardware(job.floorplan, events.now(), job.conditions.contention),
        reader(host, job.floorplan.cores(), chip.mpb),
        observers(its_observers),
        observed(!observers.empty()) {}

  [[nodiscard]] Picoseconds now() const { return events.now(); }
  [[nodiscard]] ActorTime actor_time(const Actor& actor) const {
    return {actor.core(), actor.context, now()};
  }

  /// Calls a hook of each observer.
  template <class Hook, class... Arguments>
  void notify(Hook hook, const Actor& actor, const Arguments&... arguments) const {
    if (!observed) [[likely]]
      return;
    for (const auto& observer : observers) (observer.get()->*hook)(actor_time(actor), arguments...);
  }

  const Description& chip;
  std::size_t cores;
  EventQueue events;
  Hardware hardware;
  CommandReader reader;
  const Observers& observers;
  bool observed;
};

}  // namespace tilecast::emulator
