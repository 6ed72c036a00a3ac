// Requirements on flags and locks.
#pragma once

#include <array>
#include <cstdint>

#include "mpb/conformance/fixture.hpp"

namespace tilecast::mpb::conformance {

/// A flag holds 64 bits, and any core may write or read it. This polls, and gives up after a
/// minute; later requirements trust flags, and wait.
template <Port P>
void check_flags(Fixture<P>& fixture) {
  const auto await = [&fixture](Address flag, FlagValue value) {
    const Picoseconds deadline = fixture->now() + 60'000'000'000'000;
    for (; fixture->read_flag(flag) != value; fixture->relax()) {
      fixture.require(fixture->now() < deadline, "a flag of core ", flag.core, " never showed ", value);
    }
  };
  const auto value_of = [](int core) { return 0x8765432100000000 + static_cast<FlagValue>(core); };

  fixture->write_flag({{fixture.self(), first_flag}, value_of(fixture.self())});
  for (int core = 0; core < fixture.cores(); ++core) await({core, first_flag}, value_of(core));
  fixture->write_flag({{fixture.next(), second_flag}, value_of(fixture.self())});
  await({fixture.self(), second_flag}, value_of(fixture.previous()));
}

/// `wait_any` names the watch that is met, by each kind of condition and across the wrap.
template <Port P>
void check_waits(Fixture<P>& fixture) {
  const Address quiet{fixture.next(), first_flag};
  const Address inbox{fixture.self(), second_flag};
  constexpr FlagValue last = UINT64_MAX;
  const std::array conditions = {Watch{inbox, 0, Until::reached}, Watch{inbox, 2, Until::equal},
                                 Watch{inbox, last, Until::different}};
  for (const Watch& condition : conditions) {
    fixture->write_flag({{fixture.self(), first_flag}, last});
    fixture->write_flag({inbox, last});
    fixture.barrier();
    fixture->write_flag({{fixture.next(), second_flag}, 2});
    const std::array watches = {Watch{quiet, 0, Until::reached}, Watch{quiet, 2, Until::equal},
                                Watch{quiet, last, Until::different}, condition};
    const Woken woken = fixture->wait_any(watches);
    fixture.require(woken.index == 3 && woken.value == 2, "woken by watch ", woken.index, " with ",
                  woken.value, ", and not by watch 3 with 2");
    fixture.barrier();
  }
}

/// A held lock cannot be taken, and each core's lock is its own.
template <Port P>
void check_locks(Fixture<P>& fixture) {
  fixture.require(fixture->try_lock(fixture.next()), "the free lock of core ", fixture.next(), " refused");
  fixture.barrier();
  fixture.require(!fixture->try_lock(fixture.self()), "a lock that another core holds was granted");
  fixture->write_flag({{fixture.self(), first_flag}, 0});
  fixture.barrier();
  fixture->unlock(fixture.next());

  constexpr FlagValue turns = 8;
  const Address counter{0, first_flag};
  for (FlagValue turn = 0; turn < turns; ++turn) {
    fixture->lock(0);
    const FlagValue count = fixture->read_flag(counter);
    fixture->relax();
    fixture->write_flag({counter, count + 1});
    fixture->unlock(0);
  }
  fixture.barrier();
  const FlagValue total = fixture->read_flag(counter);
  fixture.require(total == turns * static_cast<FlagValue>(fixture.cores()), "the cores took ", turns,
                " turns each under a lock, and counted ", total);
}

}  // namespace tilecast::mpb::conformance
