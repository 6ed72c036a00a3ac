// RCCE's host files: one core id on each line, such as 07.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tilecast::cli {

/// The first `count` ids, sorted, which makes them the cores by rank. Blank lines and what follows
/// a # are skipped. Throws std::invalid_argument, with `path` and the line, if an id is no number
/// up to `highest` or comes twice, and if there are too few.
std::vector<int> parse_host_file(std::string_view text, const std::string& path, int count,
                                 int highest);

}  // namespace tilecast::cli
