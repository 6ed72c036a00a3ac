// The trailing arguments of calls, meant for designated initialisers, and what a receive reports.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tilecast {

/// For a collective. All members pass the same.
struct Options {
  /// Such as "oc:k=7". Empty means the job's `--algo`, and else "auto".
  std::string_view algorithm = {};
  /// Combines in an order that depends on the team's size alone, so that floating-point results
  /// have the same bits on every port and chip.
  bool fixed_order = false;
};

inline constexpr int any_rank = -1;
/// A message, put, get or signal with this rank at its other end does nothing.
inline constexpr int null_rank = -2;
inline constexpr int any_tag = -1;

struct MessageOptions {
  int tag = 0;  ///< Not negative; a receive also takes `any_tag`.
  /// Lets a receive take a message that is shorter than its buffer.
  bool up_to = false;
};

struct Received {
  int from = any_rank;
  int tag = 0;
  std::size_t count = 0;  ///< Elements.
};

struct SplitOptions {
  int key = 0;  ///< Orders the new team's ranks; equal keys keep the parent's order.
  /// The MPB bytes that the new team takes from its parent for as long as it lives. With 0 it takes
  /// a quarter of what is free, until there are so many teams that they must share.
  std::size_t mpb_bytes = 0;
};

/// For a strided put or get. All are counts of elements.
struct Strides {
  std::size_t blocks = 0;
  std::size_t length = 1;  ///< Of each block.
  std::size_t source = 1;  ///< From the start of one block to the start of the next.
  std::size_t target = 1;
};

/// Computation that a program declares.
struct Work {
  std::uint64_t flops = 0;
  std::uint64_t bytes = 0;  ///< Read and written, in private memory.
};

inline constexpr std::size_t until_closed = static_cast<std::size_t>(-1);

struct StreamOptions {
  /// The elements that each core contributes or receives.
  std::size_t count = until_closed;
  /// The elements that are gathered before they travel; 0 suits the chip.
  std::size_t chunk = 0;
  int tag = 0;  ///< Tells apart point-to-point streams between the same two ranks.
  /// The MPB bytes that a collective stream takes from its team, unless it has a ring. With 0 it
  /// takes a quarter of what is free, or half if 512 KiB or more are free.
  std::size_t mpb_bytes = 0;
};

}  // namespace tilecast
