// Gives a hart global and static variables of its own, as a core with a private memory has. All
// harts run one image, so a page table maps the variables' addresses to the hart's remote memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "mpb/riscv/limits.hpp"

namespace tilecast::mpb::riscv {

/// Sv39 has three levels. Every other address maps to itself.
struct alignas(page_bytes) PageTables {
  using Table = std::array<std::uint64_t, 512>;
  static constexpr std::size_t megapage_bytes = Table{}.size() * page_bytes;

  Table gigapages;
  Table megapages;
  Table pages;
};

/// `variables` begin a megapage and end within it. `copy` has their values, and begins a page.
inline void map_variables(PageTables& tables, std::span<const std::byte> variables,
                          const std::byte* copy) {
  constexpr std::uintptr_t ram = 0x8000'0000;
  constexpr std::uint64_t next_level = 0x01;  // Valid.
  constexpr std::uint64_t read_write = 0xc7;  // Valid, readable, writable, accessed and dirty.
  const auto address = [](const void* first) { return reinterpret_cast<std::uintptr_t>(first); };
  const auto entry = [](std::uintptr_t target, std::uint64_t kind) {
    return target / page_bytes << 10U | kind;
  };

  tables.gigapages[0] = entry(0, read_write);
  tables.gigapages[ram >> 30U] = entry(address(&tables.megapages), next_level);
  const std::size_t own = (address(variables.data()) - ram) / PageTables::megapage_bytes;
  for (std::size_t index = 0; index < own; ++index) {
    tables.megapages[index] = entry(ram + index * PageTables::megapage_bytes, read_write);
  }
  tables.megapages[own] = entry(address(&tables.pages), next_level);
  for (std::size_t index = 0; index * page_bytes < variables.size(); ++index) {
    tables.pages[index] = entry(address(copy) + index * page_bytes, read_write);
  }

  // Machine mode translates its loads and stores as supervisor mode would, once MPRV is set.
  constexpr std::uint64_t sv39 = std::uint64_t{8} << 60U;
  constexpr std::uint64_t as_supervisor = 1U << 17U | 1U << 11U;
  asm volatile("csrw satp, %0; sfence.vma; csrs mstatus, %1"
               :
               : "r"(sv39 | address(&tables.gigapages) / page_bytes), "r"(as_supervisor)
               : "memory");
}

}  // namespace tilecast::mpb::riscv
