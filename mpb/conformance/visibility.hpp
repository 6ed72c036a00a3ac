// Requirements that only a chip without coherence can miss. A flag access may drain or invalidate
// as a side effect, and so hide the fault: here cores 0 and 1 synchronise through locks.
#pragma once

#include "mpb/conformance/fixture.hpp"

namespace tilecast::mpb::conformance {

inline constexpr Address contested{0, first_area};

/// Core 0 does `before`, core 1 `between`, and core 0 `after`, with no flag written meanwhile.
template <Port P>
void take_turns(Fixture<P>& test, auto before, auto between, auto after) {
  const Address over{0, first_flag};
  if (test.self() == 0) {
    test.put(pattern(0), contested);
    test->write_flag({over, 0});
  }
  if (test.self() < 2) test->lock(test.self());
  test.barrier();
  if (test.self() == 0) {
    before();
    test->unlock(0);
    test->lock(1);
    after();
    test->unlock(1);
    test->write_flag({over, 1});
  } else if (test.self() == 1) {
    test->lock(0);
    between();
    test->unlock(1);
    test.wait({over, 1});
    test->unlock(0);
  }
}

/// After `drain`, other cores see a write that ended in the middle of a line.
template <Port P>
void check_drain(Fixture<P>& test) {
  constexpr std::size_t bytes = 12;
  take_turns(
      test, [] {}, [&] { test.put(pattern(1), contested, bytes); },
      [&] { test.require_holds(contested, pattern(1), "part of a line, after drain()", bytes); });
}

/// After `invalidate`, a core reads what has been written since it last read the same lines.
template <Port P>
void check_invalidation(Fixture<P>& test) {
  take_turns(
      test, [&] { test.require_holds(contested, pattern(0), "the first read"); },
      [&] { test.put(pattern(1), contested); },
      [&] { test.require_holds(contested, pattern(1), "a second read, after invalidate()"); });
  test.barrier();

  // A write to lines that the writer has read must leave its cache too.
  take_turns(
      test, [] {},
      [&] {
        test.require_holds(contested, pattern(0), "the first read");
        test.put(pattern(2), contested);
      },
      [&] { test.require_holds(contested, pattern(2), "a write, after invalidate()"); });
}

}  // namespace tilecast::mpb::conformance
