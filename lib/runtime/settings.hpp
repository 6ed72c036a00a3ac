// What a host decides for a whole job. It is the same on every core.
#pragma once

#include <string_view>

#include "base/configuration/configuration.hpp"
#include "mpb/port/move.hpp"

namespace tilecast::base {
class Memo;
}

namespace tilecast::collectives {
class Planner;
class Registry;
class Step;
}  // namespace tilecast::collectives

namespace tilecast::rma {
struct Group;
}

namespace tilecast::lib {

struct Settings {
  /// `OP=SPEC` for each `--algo`, and `OP@` with the `collectives::TunedSizes` for each collective
  /// of a tuning table, joined by semicolons. It outlives the job.
  std::string_view algorithms = {};
  /// A send returns only once it has been received, which shows up programs that rely on buffering.
  bool synchronous_sends = false;
  /// A checker observes the job, so an interface must tell it what the runtime cannot know.
  bool checked = false;
  /// A native job is profiled, so an interface must take no short path round the observer.
  bool profiled = false;
  /// Where all counters start. Tests put it just below the wrap.
  mpb::FlagValue first_count = 0;
  /// All cores, if the host has made their group already. That takes a look at every tile.
  const rma::Group* world_group = nullptr;
  /// Working space for cores that take turns in one address space, as `ChunkIterator` uses it.
  collectives::Step* shared_step = nullptr;
  /// Cores that take turns in one address space may share the world's plans, and search only once.
  collectives::Planner* world_planner = nullptr;
  base::Memo* memo = nullptr;  ///< ... and the tables of all teams' schedules.
#if !TILECAST_SMALL
  /// The library's algorithms and the user's, if the host has any. It outlives the job.
  const collectives::Registry* registry = nullptr;
#endif
};

/// What the job's specs name and its planners choose from. A small configuration has none.
const collectives::Registry& registry_of(const Settings& settings);

}  // namespace tilecast::lib
