// Requirements that only a chip without coherence can miss. A flag access may drain or invalidate
// as a side effect, and so hide the fault: here cores 0 and 1 synchronise through locks.
#pragma once

#include "mpb/conformance/fixture.hpp"

namespace tilecast::mpb::conformance {

inline constexpr Address contested{0, first_area};

/// Core 0 does `before`, core 1 `between`, and core 0 `after`, with no flag written meanwhile.
template <Port P>
void take_turns(Fixture<P>& fixture, auto before, auto between, auto after) {
  const Address over{0, first_flag};
  if (fixture.self() == 0) {
    fixture.put(pattern(0), contested);
    fixture->write_flag({over, 0});
  }
  if (fixture.self() < 2) fixture->lock(fixture.self());
  fixture.barrier();
  if (fixture.self() == 0) {
    before();
    fixture->unlock(0);
    fixture->lock(1);
    after();
    fixture->unlock(1);
    fixture->write_flag({over, 1});
  } else if (fixture.self() == 1) {
    fixture->lock(0);
    between();
    fixture->unlock(1);
    fixture.wait({over, 1});
    fixture->unlock(0);
  }
}

/// After `drain`, other cores see a write that ended in the middle of a line.
template <Port P>
void check_drain(Fixture<P>& fixture) {
  constexpr std::size_t bytes = 12;
  take_turns(
      fixture, [] {}, [&] { fixture.put(pattern(1), contested, bytes); },
      [&] { fixture.require_holds(contested, pattern(1), "part of a line, after drain()", bytes); });
}

/// After `invalidate`, a core reads what has been written since it last read the same lines.
template <Port P>
void check_invalidation(Fixture<P>& fixture) {
  take_turns(
      fixture, [&] { fixture.require_holds(contested, pattern(0), "the first read"); },
      [&] { fixture.put(pattern(1), contested); },
      [&] { fixture.require_holds(contested, pattern(1), "a second read, after invalidate()"); });
  fixture.barrier();

  // A write to lines that the writer has read must leave its cache too.
  take_turns(
      fixture, [] {},
      [&] {
        fixture.require_holds(contested, pattern(0), "the first read");
        fixture.put(pattern(2), contested);
      },
      [&] { fixture.require_holds(contested, pattern(2), "a write, after invalidate()"); });
}

}  // namespace tilecast::mpb::conformance
