// Requirements on moves. In each, a core writes to the next core's MPB and checks its own.
#pragma once

#include <algorithm>

#include "mpb/conformance/fixture.hpp"

namespace tilecast::mpb::conformance {

/// `background`, with the first `bytes` of `data` at `offset`.
constexpr Area overlaid(Area background, const Area& data, std::size_t offset, std::size_t bytes) {
  std::copy_n(data.begin(), bytes, background.begin() + static_cast<std::ptrdiff_t>(offset));
  return background;
}

/// Puts and gets of any length and alignment write their own bytes and no others.
template <Port P>
void check_copies(Fixture<P>& test) {
  struct Case {
    std::size_t offset, bytes;
  };
  const Address there{test.next(), first_area};
  std::size_t round = 0;
  for (const auto [offset, bytes] :
       {Case{0, area_bytes}, Case{5, 0}, Case{63, 2}, Case{3, 7}, Case{1, 127}, Case{30, 131}}) {
    const Area data = test.data_of(test.self(), ++round);
    test.put(pattern(0), there);
    test.move({.from_private = data.data(), .to_address = there + offset, .bytes = bytes});
    Area back = pattern(0);
    test.move(
        {.from_address = there + offset, .to_private = back.data() + offset % 4, .bytes = bytes});
    test.require_same(back, overlaid(pattern(0), data, offset % 4, bytes), "a get");
    test.barrier();
    const Area sent = test.data_of(test.previous(), round);
    test.require_holds({test.self(), first_area}, overlaid(pattern(0), sent, offset, bytes),
                       "a put");
    test.barrier();
  }
}

/// A move may go from one MPB to another, or within one line, and to private memory as well.
template <Port P>
void check_forwarding(Fixture<P>& test) {
  const Address source{test.self(), first_area};
  const Area data = test.data_of(test.self(), 0);
  test.put(data, source);
  Area kept{};
  test.move({.from_address = source,
             .to_private = kept.data(),
             .to_address = {test.next(), second_area},
             .bytes = area_bytes});
  test.require_same(kept, data, "the private one of two targets");
  test.move({.from_address = source, .to_address = source + 16, .bytes = 8});
  test.barrier();
  test.require_holds({test.self(), second_area}, test.data_of(test.previous(), 0), "MPB to MPB");
  test.require_holds({test.next(), first_area},
                     overlaid(test.data_of(test.next(), 0), test.data_of(test.next(), 0), 16, 8),
                     "a move within one line");
}

/// A fold keeps its operands in order, hands the kernel whole elements, and works in place.
template <Port P>
void check_folds(Fixture<P>& test) {
  // Elements of 3 bytes straddle lines. The result is left's first byte and right's other two.
  const Combiner splice{.kernel =
                            [](std::byte* out, const std::byte* left, const std::byte* right,
                               std::size_t count, const void* /*context*/) {
                              for (std::size_t i = 0; i < 3 * count; ++i) {
                                out[i] = i % 3 == 0 ? left[i] : right[i];
                              }
                            },
                        .element_bytes = 3,
                        .commutative = false};
  const auto spliced = [](const Area& left, Area right) {
    for (std::size_t i = 0; i < right.size(); i += 3) right[i] = left[i];
    return right;
  };
  const Address there{test.next(), first_area};
  test.put(pattern(1), there);

  Area operand = pattern(2);
  test.move({.from_address = there,
             .to_address = {test.next(), second_area},
             .bytes = area_bytes,
             .fold = {&splice, operand.data(), false}});
  test.move({.from_address = there,
             .to_private = operand.data(),
             .bytes = area_bytes,
             .fold = {&splice, operand.data(), true}});
  test.require_same(operand, spliced(pattern(2), pattern(1)), "a fold in place");
  test.barrier();
  test.require_holds({test.self(), second_area}, spliced(pattern(1), pattern(2)),
                     "a fold to an MPB");

  // A pipelined reduction forwards a chunk like this.
  constexpr FlagValue folded = 2000;
  operand = pattern(3);
  test.barrier();
  test->invalidate();
  test->start({.from_address = {test.self(), first_area},
               .to_address = {test.next(), second_area},
               .bytes = area_bytes,
               .fold = {&splice, operand.data(), true},
               .then = {{test.next(), first_flag}, folded}});
  test.wait({{test.self(), first_flag}, folded, Until::equal});
  test.require_holds({test.self(), second_area}, spliced(pattern(3), pattern(1)),
                     "a started fold, after its signal");
  test->await_all_but(0);
}

/// Passes data to the next core round after round, with nothing but flags to order it.
template <Port P>
void pass_round_ring(Fixture<P>& test, auto send, auto check) {
  test->write_flag({{test.self(), first_flag}, 0});
  test->write_flag({{test.self(), second_flag}, 0});
  test.barrier();
  for (std::size_t round = 1; round <= 8; ++round) {
    send(test.data_of(test.self(), round), Signal{{test.next(), first_flag}, round});
    test.wait({{test.self(), first_flag}, round});
    check(test.data_of(test.previous(), round));
    test->write_flag({{test.previous(), second_flag}, round});
    test.wait({{test.self(), second_flag}, round});
  }
}

/// A move's signal never arrives before its data, and needs no drain.
template <Port P>
void check_signals(Fixture<P>& test) {
  constexpr std::size_t bytes = area_bytes - 5;
  pass_round_ring(
      test,
      [&](const Area& data, Signal signal) {
        const Address to{test.next(), first_area};
        test.move({.from_private = data.data(), .to_address = to, .bytes = bytes, .then = signal});
      },
      [&](const Area& data) {
        test.require_holds({test.self(), first_area}, data, "data before a signal", bytes);
      });
}

/// The rest of a flag's line arrives with the flag, and is read without `invalidate`.
template <Port P>
void check_payloads(Fixture<P>& test) {
  const std::size_t bytes = test->chip().line_bytes - flag_bytes;
  pass_round_ring(
      test,
      [&](const Area& data, Signal signal) {
        const Address to = signal.flag + flag_bytes;
        test.move({.from_private = data.data(), .to_address = to, .bytes = bytes, .then = signal});
      },
      [&](const Area& data) {
        Area seen{};
        const Address from{test.self(), first_flag + flag_bytes};
        test->move({.from_address = from, .to_private = seen.data(), .bytes = bytes});
        test.require_same(std::span(seen).first(bytes), data, "a flag's payload");
      });
}

/// Started moves are complete once they have been awaited.
template <Port P>
void check_started_moves(Fixture<P>& test) {
  pass_round_ring(
      test,
      [&](const Area& data, Signal signal) {
        const Address there{test.next(), first_area};
        Area back{};
        test->invalidate();
        test->start({.from_private = data.data(), .to_address = there, .bytes = area_bytes});
        test->start(
            {.from_private = data.data(), .to_address = there + area_bytes, .bytes = area_bytes});
        test->await_all_but(1);
        test->start({.from_address = there, .to_private = back.data(), .bytes = area_bytes});
        test->await_all_but(0);
        test.require_same(back, data, "a started get of an awaited put");
        test->write_flag(signal);
      },
      [&](const Area& data) {
        test.require_holds({test.self(), second_area}, data, "a started put");
      });
}

/// A multicast and its signal reach the cores of its rectangle, and no others.
template <Port P>
void check_multicast(Fixture<P>& test) {
  if constexpr (P::capabilities.multicast) {
    const Chip& chip = test->chip();
    if (!chip.capabilities.multicast) return;
    for (const bool to_self : {false, true}) {
      const Address own{test.self(), first_area};
      const Area data = test.data_of(0, to_self ? 1 : 0);
      const FlagValue value = 1000 + (to_self ? 1 : 0);
      const Move put{.from_private = data.data(),
                     .to_address = own,
                     .bytes = area_bytes,
                     .then = {{test.self(), first_flag}, value}};
      const Multicast puts{{&put, 1}, {chip.tiles[0], chip.tiles[1]}, to_self};
      test.put(pattern(0), own);
      test.barrier();
      if (test.self() == 0) test->multicast(puts);
      const bool reached = puts.reaches(chip, 0, test.self());
      if (reached) test.wait({put.then.flag, value, Until::equal});
      if (reached) test.require_holds(own, data, "after the signal");
      test->await_all_but(0);
      test.barrier();
      if (!reached) test.require_holds(own, pattern(0), "outside the rectangle");
    }
  }
}

}  // namespace tilecast::mpb::conformance
