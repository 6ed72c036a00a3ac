// Requirements that only a chip without coherence can miss. A flag access may drain or invalidate
// as a side effect, and so hide the fault: here cores 0 and 1 hand over through locks.
#pragma once

#include "mpb/conformance/fixture.hpp"

namespace tilecast::mpb::conformance {

inline constexpr Address contested{0, first_area};

/// Core 0 does `before`, core 1 `between`, and core 0 `after`, with no flag written meanwhile.
template <Port P>
void take_turns(Probe<P>& probe, auto before, auto between, auto after) {
  const Address over{0, first_flag};
  if (probe.self() == 0) {
    probe.put(pattern(0), contested);
    probe->write_flag({over, 0});
  }
  if (probe.self() < 2) probe->lock(probe.self());
  probe.barrier();
  if (probe.self() == 0) {
    before();
    probe->unlock(0);
    probe->lock(1);
    after();
    probe->unlock(1);
    probe->write_flag({over, 1});
  } else if (probe.self() == 1) {
    probe->lock(0);
    between();
    probe->unlock(1);
    probe.wait({over, 1});
    probe->unlock(0);
  }
}

/// After `drain`, other cores see a write that ended in the middle of a line.
template <Port P>
void check_drain(Probe<P>& probe) {
  constexpr std::size_t bytes = 12;
  take_turns(
      probe, [] {}, [&] { probe.put(pattern(1), contested, bytes); },
      [&] { probe.require_holds(contested, pattern(1), "part of a line, after drain()", bytes); });
}

/// After `invalidate`, a core reads what has been written since it last read the same lines.
template <Port P>
void check_invalidation(Probe<P>& probe) {
  take_turns(
      probe, [&] { probe.require_holds(contested, pattern(0), "the first read"); },
      [&] { probe.put(pattern(1), contested); },
      [&] { probe.require_holds(contested, pattern(1), "a second read, after invalidate()"); });
  probe.barrier();

  // A write to lines that the writer has read must leave its cache too.
  take_turns(
      probe, [] {},
      [&] {
        probe.require_holds(contested, pattern(0), "the first read");
        probe.put(pattern(2), contested);
      },
      [&] { probe.require_holds(contested, pattern(2), "a write, after invalidate()"); });
}

}  // namespace tilecast::mpb::conformance
