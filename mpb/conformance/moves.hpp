// Requirements on moves. In each, a core writes to the next core's MPB and checks its own.
#pragma once

#include <algorithm>
#include <array>

#include "mpb/conformance/fixture.hpp"

namespace tilecast::mpb::conformance {

/// `background`, with the first `bytes` of `data` at `offset`.
constexpr Area overlaid(Area background, const Area& data, std::size_t offset, std::size_t bytes) {
  std::copy_n(data.begin(), bytes, background.begin() + static_cast<std::ptrdiff_t>(offset));
  return background;
}

/// Puts and gets of any length and alignment write their own bytes and no others.
template <Port P>
void check_copies(Probe<P>& probe) {
  struct Case {
    std::size_t offset, bytes;
  };
  const Address there{probe.next(), first_area};
  std::size_t round = 0;
  for (const auto [offset, bytes] :
       {Case{0, area_bytes}, Case{5, 0}, Case{63, 2}, Case{3, 7}, Case{1, 127}, Case{30, 131}}) {
    const Area data = probe.data_of(probe.self(), ++round);
    probe.put(pattern(0), there);
    probe.move({.from_private = data.data(), .to_mpb = there + offset, .bytes = bytes});
    Area back = pattern(0);
    probe.move(
        {.from_mpb = there + offset, .to_private = back.data() + offset % 4, .bytes = bytes});
    probe.require_same(back, overlaid(pattern(0), data, offset % 4, bytes), "a get");
    probe.barrier();
    const Area sent = probe.data_of(probe.previous(), round);
    probe.require_holds({probe.self(), first_area}, overlaid(pattern(0), sent, offset, bytes),
                        "a put");
    probe.barrier();
  }
}

/// A move may go from one MPB to another, or within one line, and to private memory as well.
template <Port P>
void check_forwarding(Probe<P>& probe) {
  const Address source{probe.self(), first_area};
  const Area data = probe.data_of(probe.self(), 0);
  probe.put(data, source);
  Area kept{};
  probe.move({.from_mpb = source,
              .to_private = kept.data(),
              .to_mpb = {probe.next(), second_area},
              .bytes = area_bytes});
  probe.require_same(kept, data, "the private one of two targets");
  probe.move({.from_mpb = source, .to_mpb = source + 16, .bytes = 8});
  probe.barrier();
  probe.require_holds({probe.self(), second_area}, probe.data_of(probe.previous(), 0),
                      "MPB to MPB");
  probe.require_holds(
      {probe.next(), first_area},
      overlaid(probe.data_of(probe.next(), 0), probe.data_of(probe.next(), 0), 16, 8),
      "a move within one line");
}

/// A fold keeps its operands in order, hands the kernel whole elements, and works in place.
template <Port P>
void check_folds(Probe<P>& probe) {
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
  const Address there{probe.next(), first_area};
  probe.put(pattern(1), there);

  Area operand = pattern(2);
  probe.move({.from_mpb = there,
              .to_mpb = {probe.next(), second_area},
              .bytes = area_bytes,
              .fold = {&splice, operand.data(), false}});
  probe.move({.from_mpb = there,
              .to_private = operand.data(),
              .bytes = area_bytes,
              .fold = {&splice, operand.data(), true}});
  probe.require_same(operand, spliced(pattern(2), pattern(1)), "a fold in place");
  probe.barrier();
  probe.require_holds({probe.self(), second_area}, spliced(pattern(1), pattern(2)),
                      "a fold to an MPB");
}

/// Passes data to the next core round after round, with nothing but flags to order it.
template <Port P>
void hand_over(Probe<P>& probe, auto send, auto check) {
  probe->write_flag({{probe.self(), first_flag}, 0});
  probe->write_flag({{probe.self(), second_flag}, 0});
  probe.barrier();
  for (std::size_t round = 1; round <= 8; ++round) {
    send(probe.data_of(probe.self(), round), Signal{{probe.next(), first_flag}, round});
    probe.wait({{probe.self(), first_flag}, round});
    check(probe.data_of(probe.previous(), round));
    probe->write_flag({{probe.previous(), second_flag}, round});
    probe.wait({{probe.self(), second_flag}, round});
  }
}

/// A move's signal never arrives before its data, and needs no drain.
template <Port P>
void check_signals(Probe<P>& probe) {
  constexpr std::size_t bytes = area_bytes - 5;
  hand_over(
      probe,
      [&](const Area& data, Signal signal) {
        const Address to{probe.next(), first_area};
        probe.move({.from_private = data.data(), .to_mpb = to, .bytes = bytes, .then = signal});
      },
      [&](const Area& data) {
        probe.require_holds({probe.self(), first_area}, data, "data before a signal", bytes);
      });
}

/// The rest of a flag's line arrives with the flag, and is read without `invalidate`.
template <Port P>
void check_payloads(Probe<P>& probe) {
  const std::size_t bytes = probe->chip().line_bytes - flag_bytes;
  hand_over(
      probe,
      [&](const Area& data, Signal signal) {
        const Address to = signal.flag + flag_bytes;
        probe.move({.from_private = data.data(), .to_mpb = to, .bytes = bytes, .then = signal});
      },
      [&](const Area& data) {
        Area seen{};
        const Address from{probe.self(), first_flag + flag_bytes};
        probe->move({.from_mpb = from, .to_private = seen.data(), .bytes = bytes});
        probe.require_same(std::span(seen).first(bytes), data, "a flag's payload");
      });
}

/// Started moves are complete once they have been awaited.
template <Port P>
void check_started_moves(Probe<P>& probe) {
  hand_over(
      probe,
      [&](const Area& data, Signal signal) {
        const Address there{probe.next(), first_area};
        Area back{};
        probe->invalidate();
        probe->start({.from_private = data.data(), .to_mpb = there, .bytes = area_bytes});
        probe->start(
            {.from_private = data.data(), .to_mpb = there + area_bytes, .bytes = area_bytes});
        probe->await_all_but(1);
        probe->start({.from_mpb = there, .to_private = back.data(), .bytes = area_bytes});
        probe->await_all_but(0);
        probe.require_same(back, data, "a started get of an awaited put");
        probe->write_flag(signal);
      },
      [&](const Area& data) {
        probe.require_holds({probe.self(), second_area}, data, "a started put");
      });
}

}  // namespace tilecast::mpb::conformance
