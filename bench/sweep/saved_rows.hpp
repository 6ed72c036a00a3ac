// The file in which a sweep keeps its results, and from which it resumes.
#pragma once

#include <map>
#include <string>

#include "bench/results/results.hpp"

namespace tilecast::bench {

using Rows = std::map<Point, Row>;

/// Of this release and this host, and with no rows yet.
Results results_here();

/// None if there is no such file. Throws std::invalid_argument if a sweep cannot add to it.
Rows saved_rows(const std::string& path);
/// Adds to what the file holds by now. The rows are sorted, so their order of arrival is lost.
void save_rows(const std::string& path, Rows fresh);

}  // namespace tilecast::bench
