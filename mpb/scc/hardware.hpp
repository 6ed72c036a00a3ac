// The SCC's address map and its two special instructions, after Intel's RCCE 1.1.
#pragma once

#include <cstdint>

#include "mpb/scc/geometry.hpp"

namespace tilecast::mpb::scc {

inline constexpr std::uint32_t line_bytes = 32;
inline constexpr std::uint32_t mpb_bytes = 8192;
inline constexpr std::uint32_t page_bytes = 4096;

/// Both take a physical address as the offset of a mapping.
inline constexpr const char* mpb_device = "/dev/rckmpb";
inline constexpr const char* uncached_device = "/dev/rckncm";

/// Each entry of a core's look-up table (LUT) maps 16 MiB of its addresses. Linux keeps its console
/// and its link to the host in the four entries from 0x80000000, so shared memory begins after
/// them.
inline constexpr std::uint32_t first_shared_entry = 0x84;
inline constexpr std::uint32_t last_shared_entry = 0xBF;
inline constexpr std::uint32_t shared_memory_address = first_shared_entry << 24;
inline constexpr std::uint32_t shared_memory_bytes = 65 << 20;
/// So many bytes at the start of shared memory are zeros when a job begins.
inline constexpr std::uint32_t cleared_shared_bytes = 64 << 10;
/// Remote memory follows at the next entry. The job's cores divide it equally.
inline constexpr std::uint32_t remote_memory_address = (first_shared_entry + 5) << 24;
inline constexpr std::uint32_t remote_memory_bytes = 384 << 20;
inline constexpr std::uint32_t tile_id_address = 0xF8000100;

constexpr std::uint32_t mpb_address(int id) {
  const auto number = static_cast<std::uint32_t>(id);
  return 0xC0000000 + number / 2 * 0x01000000 + number % 2 * mpb_bytes;
}

constexpr std::uint32_t lock_address(int id) {
  const auto number = static_cast<std::uint32_t>(id);
  return 0xE0000200 + number / 2 * 0x01000000 + number % 2 * 0x200;
}

/// In the registers of the core's own tile.
constexpr std::uint32_t lut_entry_address(int id, std::uint32_t entry) {
  return 0xF8000000 + (id % 2 == 0 ? 0x800 : 0x1000) + 8 * entry;
}

/// The tile id register holds y in bits 10:7, x in 6:3 and the core in 2:0.
constexpr int id_from(std::uint32_t tile_id) {
  return static_cast<int>(2 * (columns * (tile_id >> 7 & 15) + (tile_id >> 3 & 15)) +
                          (tile_id & 7));
}

/// CL1INVMB: drops every MPB line from the L1 cache, without writing any back.
inline void invalidate_mpb_lines() { asm volatile(".byte 0x0f, 0x0a" ::: "memory"); }

inline std::uint64_t cycles() { return __builtin_ia32_rdtsc(); }

}  // namespace tilecast::mpb::scc
