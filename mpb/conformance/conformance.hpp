// Checks a port against mpb/port/port.hpp, with nothing of the library above it. It is
// freestanding, so it is the first program to run on a new chip.
#pragma once

#include <array>
#include <string_view>

#include "mpb/conformance/flags.hpp"
#include "mpb/conformance/moves.hpp"
#include "mpb/conformance/fixture.hpp"
#include "mpb/conformance/visibility.hpp"

namespace tilecast::mpb::conformance {

template <Port P>
void check_description(Probe<P>& probe) {
  const Chip& chip = probe->chip();
  probe.require(chip.cores >= 2, "conformance needs 2 cores or more");
  probe.require(probe.self() >= 0 && probe.self() < chip.cores, "core() is ", probe.self());
  probe.require(chip.line_bytes == 32 || chip.line_bytes == 64, "lines have ", chip.line_bytes,
                " bytes");
  probe.require(chip.mpb_bytes % chip.line_bytes == 0 && chip.mpb_bytes >= least_mpb_bytes,
                "an MPB must be whole lines and at least ", least_mpb_bytes, " bytes");
  probe.require(chip.tiles.size() == static_cast<std::size_t>(chip.cores),
                "each core needs a tile");
  probe.require(chip.processors >= 1, "there must be a processor");
}

template <Port P>
void check_clean_start(Probe<P>& probe) {
  for (std::uint32_t offset = 0; offset < probe->chip().mpb_bytes; offset += area_bytes) {
    const std::size_t bytes = std::min(area_bytes, probe->chip().mpb_bytes - offset);
    probe.require_holds({probe.self(), offset}, Area{}, base::Text("the MPB from ", offset).view(),
                        bytes);
  }
  probe.require(probe->try_lock(probe.self()), "this core's lock is held");
  probe->unlock(probe.self());
}

template <Port P>
void check_clock(Probe<P>& probe) {
  const Picoseconds first = probe->now();
  Picoseconds last = first;
  for (int poll = 0; poll < 1'000'000 && last == first; ++poll) {
    static_cast<void>(probe->read_flag({probe.next(), first_flag}));
    last = probe->now();
  }
  probe.require(last > first, "now() went from ", first, " to ", last);
}

/// `own_mpb` points at what the core's addresses name.
template <Port P>
void check_own_mpb(Probe<P>& probe) {
  probe.put(probe.data_of(probe.self(), 0), {probe.next(), first_area});
  probe.barrier();
  probe->invalidate();
  probe.require_same({probe->own_mpb() + first_area, area_bytes},
                     probe.data_of(probe.previous(), 0), "through the pointer");
}

/// Every core of a new job calls this. Core 0 hands `print` each requirement's name before it is
/// checked, so that a hang is named too. A requirement that is not met ends the job through `fail`.
template <Port P>
void check(P& port, auto print) {
  struct Requirement {
    const char* name;
    void (*check)(Probe<P>&);
    bool meets = true;  ///< A barrier follows; there can be none until flags are known to work.
  };
  // Each relies only on those before it.
  static constexpr std::array<Requirement, 15> requirements = {{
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
      {"own MPB", check_own_mpb},
  }};
  Probe<P> probe(port);
  for (const Requirement& requirement : requirements) {
    if (port.core() == 0) print(base::Text("checking ", requirement.name, '\n').view());
    probe.begin(requirement.name);
    requirement.check(probe);
    if (requirement.meets) probe.barrier();
  }
  if (port.core() == 0) print(base::Text(port.chip().cores, " cores conform\n").view());
}

}  // namespace tilecast::mpb::conformance
