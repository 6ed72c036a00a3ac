// Checks a port against mpb/port/port.hpp, with nothing of the library above it. It is
// freestanding, so it is the first program to run on a new chip.
#pragma once

#include <array>
#include <cstdint>

#include "mpb/conformance/fixture.hpp"
#include "mpb/conformance/flags.hpp"
#include "mpb/conformance/moves.hpp"
#include "mpb/conformance/remote_memory.hpp"
#include "mpb/conformance/visibility.hpp"

namespace tilecast::mpb::conformance {

template <Port P>
void check_description(Fixture<P>& test) {
  const Chip& chip = test->chip();
  test.require(chip.cores >= 2, "conformance needs 2 cores or more");
  test.require(test.self() >= 0 && test.self() < chip.cores, "core() is ", test.self());
  test.require(chip.line_bytes == 32 || chip.line_bytes == 64, "lines have ", chip.line_bytes,
               " bytes");
  test.require(chip.mpb_bytes % chip.line_bytes == 0 && chip.mpb_bytes >= least_mpb_bytes,
               "an MPB must be whole lines and at least ", least_mpb_bytes, " bytes");
  test.require(chip.tiles.size() == static_cast<std::size_t>(chip.cores), "each core needs a tile");
  test.require(chip.processors >= 1, "there must be a processor");
}

template <Port P>
void check_clean_start(Fixture<P>& test) {
  for (std::uint32_t offset = 0; offset < test->chip().mpb_bytes; offset += area_bytes) {
    const std::size_t bytes = std::min(area_bytes, test->chip().mpb_bytes - offset);
    test.require_holds({test.self(), offset}, Area{}, base::Text("the MPB from ", offset).view(),
                       bytes);
  }
  test.require(test->try_lock(test.self()), "this core's lock is held");
  test->unlock(test.self());
}

template <Port P>
void check_clock(Fixture<P>& test) {
  const Picoseconds first = test->now();
  Picoseconds last = first;
  for (int poll = 0; poll < 1'000'000 && last == first; ++poll) {
    static_cast<void>(test->read_flag({test.next(), first_flag}));
    last = test->now();
  }
  test.require(last > first, "now() went from ", first, " to ", last);
}

/// `own_mpb` points at what the core's addresses name.
template <Port P>
void check_own_mpb(Fixture<P>& test) {
  test.put(test.data_of(test.self(), 0), {test.next(), first_area});
  test.barrier();
  test->invalidate();
  test.require_same({test->own_mpb() + first_area, area_bytes}, test.data_of(test.previous(), 0),
                    "through the pointer");
}

/// Every core of a new job calls this. Core 0 hands `print` each requirement's name before it is
/// checked, so that a hang is named too. A requirement that is not met ends the job through `fail`.
template <Port P>
void check(P& port, auto print) {
  struct Requirement {
    const char* name;
    void (*check)(Fixture<P>&);
    /// No barrier can follow until flags are known to work.
    bool then_barrier = true;
  };
  // Each relies only on those before it.
  static constexpr std::array<Requirement, 19> requirements = {{
      {"description", check_description, false},
      {"clean start", check_clean_start, false},
      {"clock", check_clock, false},
      {"flags", check_flags},
      {"waits", check_waits},
      {"locks", check_locks},
      {"invalidation", check_invalidation},
      {"drain", check_drain},
      {"copies", check_copies},
      {"forwarding", check_forwarding},
      {"folds", check_folds},
      {"signals", check_signals},
      {"payloads", check_payloads},
      {"started moves", check_started_moves},
      {"multicast", check_multicast},
      {"own MPB", check_own_mpb},
      {"remote memory", check_remote_memory},
      {"atomics", check_atomics},
      {"zero-copy", check_zero_copy},
  }};
  Fixture<P> test(port);
  for (const Requirement& requirement : requirements) {
    if (port.core() == 0) print(base::Text("checking ", requirement.name, '\n').view());
    test.begin(requirement.name);
    requirement.check(test);
    if (requirement.then_barrier) test.barrier();
  }
  if (port.core() == 0) print(base::Text(port.chip().cores, " cores conform\n").view());
}

}  // namespace tilecast::mpb::conformance
