// One row of a timings table: which cores do what, with how many bytes.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "mpb/port/chip.hpp"

namespace tilecast::mpb::timings {

/// The first core of a trial leads it. The others are its peers, and with none it is its own.
enum class Kind : std::uint8_t {
  // The leader alone acts, on each peer in turn.
  flag_write,
  flag_read,
  put,  ///< From MPB to MPB, as are all moves that name no other memory.
  get,
  put_private,
  get_private,
  put_remote,  ///< From private memory to remote memory.
  get_remote,
  copy,   ///< Within private memory.
  sweep,  ///< Puts so much private memory, chunk by chunk.
  fold_int32,
  fold_int64,
  fold_float32,
  fold_float64,
  put_burst,  ///< Starts `burst` moves, and awaits them.
  get_burst,
  put_issue,  ///< The same, but only the starting is timed.
  get_issue,
  put_multicast,  ///< To the smallest rectangle that holds the cores.
  // The cores start together.
  ring,       ///< A message, or with no bytes a flag, goes round `laps` times.
  exchange,   ///< Each core puts to every other.
  pairs,      ///< The first half puts to the second.
  crowd_put,  ///< All peers put to the leader.
  crowd_get,  ///< ... get from it, into private memory.
  crowd_get_remote,
};

inline constexpr std::array<std::string_view, 25> kind_names = {
    "flag-write",  "flag-read",  "put",          "get",           "put-private",
    "get-private", "put-remote", "get-remote",   "copy",          "sweep",
    "fold-int32",  "fold-int64", "fold-float32", "fold-float64",  "put-burst",
    "get-burst",   "put-issue",  "get-issue",    "put-multicast", "ring",
    "exchange",    "pairs",      "crowd-put",    "crowd-get",     "crowd-get-remote"};
static_assert(kind_names.size() == static_cast<std::size_t>(Kind::crowd_get_remote) + 1);

inline constexpr std::size_t burst = 4;
inline constexpr std::size_t laps = 2;
/// Enough cores that copy their own lines to saturate one MPB.
inline constexpr std::size_t max_members = 48;
/// Less than what any chip reserves of each core's remote memory.
inline constexpr std::uint32_t max_remote_bytes = 1024;

// Every MPB is laid out alike: four flags, and two areas of `area_bytes`.
inline constexpr std::uint32_t start_flag = 0;
inline constexpr std::uint32_t sum_flag = 1 * max_line_bytes;
inline constexpr std::uint32_t ring_flag = 2 * max_line_bytes;
inline constexpr std::uint32_t timed_flag = 3 * max_line_bytes;
inline constexpr std::uint32_t source_area = 4 * max_line_bytes;
inline constexpr std::uint32_t least_mpb_bytes = 512;

constexpr std::uint32_t area_bytes(std::uint32_t mpb_bytes) {
  return std::min(std::bit_floor((mpb_bytes - source_area) / 2), std::uint32_t{32} << 10U);
}

class Members {
 public:
  /// Does nothing if the core is a member already, or if there is no room.
  constexpr void add(int core) {
    if (size_ < max_members && index_of(core) == size_) cores_[size_++] = core;
  }
  /// `size()` for any other core.
  [[nodiscard]] constexpr std::size_t index_of(int core) const {
    std::size_t index = 0;
    while (index < size_ && cores_[index] != core) ++index;
    return index;
  }
  [[nodiscard]] constexpr Members first(std::size_t count) const {
    Members some = *this;
    some.size_ = std::min(size_, count);
    return some;
  }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr int operator[](std::size_t index) const { return cores_[index]; }
  [[nodiscard]] constexpr const int* begin() const { return cores_.data(); }
  [[nodiscard]] constexpr const int* end() const { return cores_.data() + size_; }

 private:
  std::array<int, max_members> cores_{};
  std::size_t size_ = 0;
};

struct Trial {
  Kind kind = Kind::flag_write;
  std::uint32_t bytes = 0;
  Members cores;

  [[nodiscard]] constexpr std::string_view name() const {
    return kind_names[static_cast<std::size_t>(kind)];
  }
  [[nodiscard]] constexpr bool starts_together() const { return kind >= Kind::ring; }
  [[nodiscard]] constexpr bool uses_remote_memory() const {
    return kind == Kind::put_remote || kind == Kind::get_remote || kind == Kind::crowd_get_remote;
  }
  /// The private memory that a core needs for it.
  [[nodiscard]] constexpr std::uint64_t private_bytes() const {
    using enum Kind;
    if (kind == copy) return std::uint64_t{2} * bytes;
    const bool needs_some = (kind >= put_private && kind <= fold_float64) || kind == ring ||
                            kind == crowd_get || kind == crowd_get_remote;
    return needs_some ? bytes : 0;
  }

  /// Whether a chip can run it, if each core has a buffer of that size.
  [[nodiscard]] constexpr bool suits(const Chip& chip, std::uint64_t buffer_bytes) const {
    const bool flags_only = kind <= Kind::flag_read || (kind == Kind::ring && bytes == 0);
    const bool any_length = kind == Kind::copy || kind == Kind::sweep;
    if (flags_only != (bytes == 0) || bytes % chip.line_bytes != 0) return false;
    if (!any_length && bytes > area_bytes(chip.mpb_bytes)) return false;
    if (uses_remote_memory() && (!chip.capabilities.remote_memory || bytes > max_remote_bytes)) {
      return false;
    }
    if (kind == Kind::put_multicast && !chip.capabilities.multicast) return false;
    return private_bytes() <= buffer_bytes &&
           cores.size() >= (kind >= Kind::put_multicast ? 2U : 1U);
  }
};

}  // namespace tilecast::mpb::timings
