// A move as the kernel and the timing model see it. It may come from another process, so private
// buffers are integers and not pointers.
#pragma once

#include <cstdint>

#include "mpb/port/move.hpp"

namespace tilecast::emulator {

/// On a chip whose private memory is a scratchpad, other cores can write any buffer. Its offset in
/// remote memory is its address in the core's process plus this.
inline constexpr std::size_t first_exposed_offset = std::size_t{1} << 55;

constexpr bool is_exposed(mpb::Address address) { return address.offset >= first_exposed_offset; }

/// A multicast reaches the kernel as one started move for each receiver, in a row.
enum class Copy : std::uint8_t {
  only,  ///< It is no multicast.
  more,  ///< Another receiver's copy follows. Only the last brings the data.
  last,
  linked,      ///< As `last`, but all its packets share one reservation of the path.
  keeps_path,  ///< As `linked`, and the next multicast takes that reservation over.
};

/// A move of 0 bytes has no source and no target.
struct MoveInfo {
  // Addresses in the core's process, or 0.
  std::uint64_t from_private = 0;
  std::uint64_t to_private = 0;
  std::uint64_t operand = 0;

  mpb::Address from_address = {};
  mpb::Address to_address = {};
  std::uint64_t bytes = 0;
  mpb::Signal then = {};
  std::uint32_t element_bytes = 0;  ///< 0 unless it folds.
  bool floating = false;
  mpb::Direction hint = mpb::Direction::any;
  mpb::Registers registers = mpb::Registers::none;
  bool from_cached_line = false;  ///< The source lies in the flag line that was read last.
  bool with_flag = false;         ///< `to_address` lies in the line of `then`.
  bool started = false;           ///< By `start`, not by `move`.
  Copy copy = Copy::only;
  bool mirrored = false;  ///< The kernel has a copy of its private buffers, and works on that.
  bool operand_first = true;

  [[nodiscard]] bool folds() const { return element_bytes != 0; }
  [[nodiscard]] bool reads_address() const { return from_address && !from_cached_line; }
  /// The kernel reaches every address, but only the core can fold or reach its private memory.
  [[nodiscard]] bool core_needs_source() const {
    return reads_address() && (to_private != 0 || folds()) && !mirrored;
  }
};

}  // namespace tilecast::emulator
