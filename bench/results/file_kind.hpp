// Tells apart the JSON files that a report takes.
#pragma once

#include <cstdint>
#include <string_view>

namespace tilecast::bench {

enum class FileKind : std::uint8_t { results, statistics, profile };

/// Of any format, and even if damaged. What is none of them counts as results.
FileKind kind_of_file(std::string_view json);

}  // namespace tilecast::bench
