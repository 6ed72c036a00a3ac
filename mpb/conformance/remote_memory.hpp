// Requirements on remote memory, atomics and zero-copy, for a port that declares them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "mpb/conformance/fixture.hpp"

namespace tilecast::mpb::conformance {

constexpr Address remote(int core, std::size_t offset) { return {core, offset, Space::remote}; }

/// The reserved bytes start as zeros, and a flag write there changes one word.
template <Port P>
void check_reserved_memory(Fixture<P>& test) {
  const std::size_t end = test->chip().reserved_remote_bytes();
  test.require(test->commit(end, 1).empty(), "remote memory ends within its reserved part");
  test->decommit(end, 1);
  const Address area = remote(test.next(), end - area_bytes);
  if constexpr (PopulatesOnDemand<P>) {
    test.require(test->populate(area, area_bytes).empty(), "populate refuses");
  }
  test.require_holds(area, Area{}, "reserved memory");
  Area expected = test.data_of(test.self(), 0);
  test.put(expected, area);
  const FlagValue value = 0x8765432100000002;
  test->write_flag({area + flag_bytes, value});
  test.wait({area + flag_bytes, value, Until::equal});
  __builtin_memcpy(&expected[flag_bytes], &value, sizeof value);
  test.require_holds(area, expected, "around a flag");
  test.barrier();
}

/// Committed bytes are zeros, every kind of move reaches them, and a core can wait on a word.
template <Port P>
void check_remote_memory(Fixture<P>& test) {
  if constexpr (P::capabilities.remote_memory) {
    constexpr std::size_t word = 2 * area_bytes + flag_bytes;
    constexpr std::size_t bytes = word + flag_bytes;
    test.require(!test->commit(0, SIZE_MAX / 2).empty(), "commit grants any length");
    check_reserved_memory(test);
    for (std::size_t round = 0; round < 2; ++round) {
      test.require(test->commit(0, bytes).empty(), "commit refuses ", bytes, " bytes");
      test.require_holds(remote(test.self(), 1), Area{}, "newly committed memory");
      test.barrier();

      const Area sent = test.data_of(test.self(), round);
      const FlagValue done = 0x8765432100000001;
      test.put(sent, remote(test.next(), 1));
      test.move({.from_private = reinterpret_cast<const std::byte*>(&done),
                 .to_address = remote(test.next(), word),
                 .bytes = sizeof done});
      test.require(test.wait({remote(test.self(), word), 0, Until::different}) == done,
                   "a word was seen in part");
      const Area expected = test.data_of(test.previous(), round);
      test.require_same({test->own_remote_memory() + 1, area_bytes}, expected,
                        "through the pointer");
      test.require_holds(remote(test.next(), 1), sent, "a get");

      test.move({.from_address = remote(test.self(), 1),
                 .to_address = {test.self(), first_area},
                 .bytes = area_bytes});
      test.move({.from_address = {test.self(), first_area},
                 .to_address = remote(test.self(), area_bytes + 1),
                 .bytes = area_bytes});
      test.require_holds(remote(test.self(), area_bytes + 1), expected, "a move through the MPB");
      test.barrier();
      test->decommit(0, bytes);
    }
  }
}

/// No update is lost, and one of 4 bytes leaves its neighbours alone.
template <Port P>
void check_atomics(Fixture<P>& test) {
  if constexpr (P::capabilities.atomics) {
    if (!test->chip().capabilities.atomics) return;
    using Op = Atomic::Op;
    constexpr std::uint64_t turns = 100;
    test.require(test->commit(0, max_line_bytes).empty(), "commit refuses a line");
    test.barrier();
    for (std::uint64_t turn = 0; turn < turns; ++turn) {
      test->atomic({remote(0, 0), 8, Op::add, 1});
      test->atomic({remote(0, 8), 4, Op::add, UINT32_MAX});
    }
    const Address own = remote(test.next(), 16);
    test.require(test->atomic({own, 8, Op::exchange, 5}) == 0 &&
                     test->atomic({own, 8, Op::compare_exchange, 6, 4}) == 5 &&
                     test->atomic({own, 8, Op::compare_exchange, 6, 5}) == 5 &&
                     test->atomic({own, 8, Op::bit_xor, 3}) == 6 && test->read_flag(own) == 5,
                 "an exchange gave a wrong value");
    test.barrier();
    const std::uint64_t total = turns * static_cast<std::uint64_t>(test.cores());
    test.require(test->read_flag(remote(0, 0)) == total &&
                     test->read_flag(remote(0, 8)) == static_cast<std::uint32_t>(0 - total),
                 "additions were lost, or carried beyond their word");
    test.barrier();
    test->decommit(0, max_line_bytes);
  }
}

/// A put to an exposed buffer is there when its signal is. A port may refuse to expose the stack.
template <Port P>
void check_zero_copy(Fixture<P>& test) {
  if constexpr (P::capabilities.zero_copy) {
    if (!test->chip().capabilities.zero_copy) return;
    Area on_stack{};
    test.require(test->commit(0, area_bytes).empty(), "commit refuses ", area_bytes, " bytes");
    std::byte* const buffer =
        test->expose(on_stack.data()) ? on_stack.data() : test->own_remote_memory();
    const Address exposed = test->expose(buffer);
    test.require(exposed.core == test.self() && exposed.in_remote_memory(),
                 "expose gave no address");
    test->write_flag({{test.self(), first_flag}, exposed.offset});
    test->write_flag({{test.self(), second_flag}, 0});
    test.barrier();

    const Area sent = test.data_of(test.self(), 0);
    const auto offset = static_cast<std::size_t>(test->read_flag({test.next(), first_flag}));
    test.move({.from_private = sent.data(),
               .to_address = remote(test.next(), offset),
               .bytes = area_bytes,
               .then = {{test.next(), second_flag}, 1}});
    test.wait({{test.self(), second_flag}, 1});
    test.require_same({buffer, area_bytes}, test.data_of(test.previous(), 0), "an exposed buffer");
    test->decommit(0, area_bytes);
  }
}

}  // namespace tilecast::mpb::conformance
