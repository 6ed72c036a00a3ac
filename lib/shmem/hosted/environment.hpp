// OpenSHMEM's environment variables.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace tilecast::shmem {

inline constexpr std::size_t default_heap_bytes = std::size_t{1} << 30;

/// The value of SHMEM_NAME, or else of the deprecated SMA_NAME. Null if neither is set.
const char* variable(std::string_view name);

/// A number such as 3 or .5, and perhaps k, m, g or t, after which anything may follow. Empty if
/// the text is none, or too large.
std::optional<std::size_t> parse_heap_size(std::string_view text);

/// What SHMEM_VERSION and SHMEM_INFO ask for.
void print_requested_information(std::size_t heap_bytes);

}  // namespace tilecast::shmem
