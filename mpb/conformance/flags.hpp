// Requirements on flags and locks.
#pragma once

#include <array>
#include <cstdint>

#include "mpb/conformance/fixture.hpp"

namespace tilecast::mpb::conformance {

/// A flag holds 64 bits, and any core may write or read it. This polls, and gives up after a
/// minute; later requirements trust flags, and wait.
template <Port P>
void check_flags(Fixture<P>& test) {
  const auto await = [&test](Address flag, FlagValue value) {
    const Picoseconds deadline = test->now() + 60'000'000'000'000;
    for (; test->read_flag(flag) != value; test->relax()) {
      test.require(test->now() < deadline, "a flag of core ", flag.core, " never showed ", value);
    }
  };
  const auto value_of = [](int core) { return 0x8765432100000000 + static_cast<FlagValue>(core); };

  test->write_flag({{test.self(), first_flag}, value_of(test.self())});
  for (int core = 0; core < test.cores(); ++core) await({core, first_flag}, value_of(core));
  test->write_flag({{test.next(), second_flag}, value_of(test.self())});
  await({test.self(), second_flag}, value_of(test.previous()));
  test.require(test->read_flag({test.self(), second_flag + 5}) == value_of(test.previous()),
               "a read that names a byte of a flag must return the whole flag");
}

/// `wait_any` names the watch that is met, by each kind of condition and across the wrap.
template <Port P>
void check_waits(Fixture<P>& test) {
  const Address quiet{test.next(), first_flag};
  const Address inbox{test.self(), second_flag};
  constexpr FlagValue last = UINT64_MAX;
  const std::array conditions = {Watch{inbox, 0, Until::reached}, Watch{inbox, 2, Until::equal},
                                 Watch{inbox, last, Until::different}};
  for (const Watch& condition : conditions) {
    test->write_flag({{test.self(), first_flag}, last});
    test->write_flag({inbox, last});
    test.barrier();
    test->write_flag({{test.next(), second_flag}, 2});
    const std::array watches = {Watch{quiet, 0, Until::reached}, Watch{quiet, 2, Until::equal},
                                Watch{quiet, last, Until::different}, condition};
    const Woken woken = test->wait_any(watches);
    test.require(woken.index == 3 && woken.value == 2, "woken by watch ", woken.index, " with ",
                 woken.value, ", and not by watch 3 with 2");
    test.barrier();
  }
}

/// A held lock cannot be taken, and each core's lock is its own.
template <Port P>
void check_locks(Fixture<P>& test) {
  test.require(test->try_lock(test.next()), "the free lock of core ", test.next(), " refused");
  test.barrier();
  test.require(!test->try_lock(test.self()), "a lock that another core holds was granted");
  test->write_flag({{test.self(), first_flag}, 0});
  test.barrier();
  test->unlock(test.next());

  constexpr FlagValue turns = 8;
  const Address counter{0, first_flag};
  for (FlagValue turn = 0; turn < turns; ++turn) {
    test->lock(0);
    const FlagValue count = test->read_flag(counter);
    test->relax();
    test->write_flag({counter, count + 1});
    test->unlock(0);
  }
  test.barrier();
  const FlagValue total = test->read_flag(counter);
  test.require(total == turns * static_cast<FlagValue>(test.cores()), "the cores took ", turns,
               " turns each under a lock, and counted ", total);
}

}  // namespace tilecast::mpb::conformance
