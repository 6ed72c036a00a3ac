// Where a program's pointers lie in the MPB.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace tilecast::rcce {

/// Empty unless the pointer is into this core's MPB.
std::optional<std::uint32_t> mpb_offset(const volatile void* pointer);

/// True if these bytes of the MPB are the program's, so that no put can harm the library.
bool belongs_to_program(std::uint32_t offset, std::size_t bytes);

}  // namespace tilecast::rcce
