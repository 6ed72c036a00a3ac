// Requirements on flags and locks.
#pragma once

#include <array>
#include <cstdint>

#include "mpb/conformance/fixture.hpp"

namespace tilecast::mpb::conformance {

/// A flag holds 64 bits, and any core may write or read it. This polls, and gives up after a
/// minute; later requirements trust flags, and wait.
template <Port P>
void check_flags(Probe<P>& probe) {
  const auto await = [&probe](Address flag, FlagValue value) {
    const Picoseconds deadline = probe->now() + 60'000'000'000'000;
    for (; probe->read_flag(flag) != value; probe->relax()) {
      probe.require(probe->now() < deadline, "a flag of core ", flag.core, " never showed ", value);
    }
  };
  const auto value_of = [](int core) { return 0x8765432100000000 + static_cast<FlagValue>(core); };

  probe->write_flag({{probe.self(), first_flag}, value_of(probe.self())});
  for (int core = 0; core < probe.cores(); ++core) await({core, first_flag}, value_of(core));
  probe->write_flag({{probe.next(), second_flag}, value_of(probe.self())});
  await({probe.self(), second_flag}, value_of(probe.previous()));
}

/// `wait_any` names the watch that is met, by each kind of condition and across the wrap.
template <Port P>
void check_waits(Probe<P>& probe) {
  const Address quiet{probe.next(), first_flag};
  const Address inbox{probe.self(), second_flag};
  constexpr FlagValue last = UINT64_MAX;
  const std::array conditions = {Watch{inbox, 0, Until::reached}, Watch{inbox, 2, Until::equal},
                                 Watch{inbox, last, Until::different}};
  for (const Watch& condition : conditions) {
    probe->write_flag({{probe.self(), first_flag}, last});
    probe->write_flag({inbox, last});
    probe.barrier();
    probe->write_flag({{probe.next(), second_flag}, 2});
    const std::array watches = {Watch{quiet, 0, Until::reached}, Watch{quiet, 2, Until::equal},
                                Watch{quiet, last, Until::different}, condition};
    const Woken woken = probe->wait_any(watches);
    probe.require(woken.index == 3 && woken.value == 2, "woken by watch ", woken.index, " with ",
                  woken.value, ", and not by watch 3 with 2");
    probe.barrier();
  }
}

/// A held lock cannot be taken, and each core's lock is its own.
template <Port P>
void check_locks(Probe<P>& probe) {
  probe.require(probe->try_lock(probe.next()), "the free lock of core ", probe.next(), " refused");
  probe.barrier();
  probe.require(!probe->try_lock(probe.self()), "a lock that another core holds was granted");
  probe->write_flag({{probe.self(), first_flag}, 0});
  probe.barrier();
  probe->unlock(probe.next());

  constexpr FlagValue turns = 8;
  const Address counter{0, first_flag};
  for (FlagValue turn = 0; turn < turns; ++turn) {
    probe->lock(0);
    const FlagValue count = probe->read_flag(counter);
    probe->relax();
    probe->write_flag({counter, count + 1});
    probe->unlock(0);
  }
  probe.barrier();
  const FlagValue total = probe->read_flag(counter);
  probe.require(total == turns * static_cast<FlagValue>(probe.cores()), "the cores took ", turns,
                " turns each under a lock, and counted ", total);
}

}  // namespace tilecast::mpb::conformance
