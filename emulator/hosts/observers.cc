// Creates a job's observers: the tracer, the profiler and the checkers.
#include "emulator/check/checker.hpp"
#include "emulator/job/observer.hpp"
#include "emulator/profile/profiler.hpp"
#include "emulator/trace/tracer.hpp"

namespace tilecast::emulator {

Observers make_observers(const Job& job) {
  const Floorplan& floorplan = job.floorplan;
  Observers observers;
  // The tracer goes first, so that a trace shows the access at which a checker ended the job.
  if (!job.trace.empty()) observers.push_back(trace::make_tracer(job));
  if (job.conditions.profile) observers.push_back(make_profiler(floorplan.cores()));
  if (job.conditions.check) {
    observers.push_back(check::make_collective_checker(floorplan));
    observers.push_back(check::make_buffer_checker(floorplan));
    observers.push_back(check::make_mpb_checker(floorplan));
  }
  return observers;
}

}  // namespace tilecast::emulator
