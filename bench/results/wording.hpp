// Figures and tables as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tilecast::bench {

/// Such as "32 B", "4 KiB" or "1000 B": always exact.
std::string spell_bytes(std::uint64_t bytes);
/// Three digits and a unit, such as "16.6 µs" or "29.3 ms".
std::string spell_time(double microseconds);
/// Such as "1 core" or "48 cores".
std::string spell_count(std::uint64_t count, std::string_view noun);

std::string join(const std::vector<std::string>& words, std::string_view between);

/// Lines of cells, the headings first. Columns of numbers are aligned to the right, and control
/// characters are shown as question marks.
std::string align_columns(const std::vector<std::vector<std::string>>& lines);

}  // namespace tilecast::bench
