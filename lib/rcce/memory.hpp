// The program's part of the MPB.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "RCCE.h"
#include "base/memory/first_fit.hpp"

namespace tilecast::rcce {

/// Records a block and returns its offset; nothing if there is no `fit`. Ends the job if the arena
/// cannot hold the record, because an allocation that failed on one core would not be symmetric.
std::optional<std::size_t> insert_block(const std::optional<base::FirstFit::Fit>& fit);

/// True in a gory program, which gets all its lines at the start.
bool has_pool();

t_vcharp mpb_pointer(std::size_t offset);
/// Empty unless the pointer is into this core's MPB.
std::optional<std::uint32_t> mpb_offset(const volatile void* pointer);

/// True if these bytes of the MPB are the program's, so that no put can harm the library.
bool belongs_to_program(std::uint32_t offset, std::size_t bytes);

/// 32 bytes that are zeros on every core. It synchronises, unless they have never been used.
std::optional<std::uint32_t> allocate_flag_line();
/// False unless an allocation begins there.
bool release(std::uint32_t offset);

}  // namespace tilecast::rcce
