// Makes rows of the files of single runs, so that a set of them gives a program's curve.
#pragma once

#include <string>
#include <vector>

#include "bench/results/profile.hpp"
#include "bench/results/results.hpp"
#include "bench/results/statistics.hpp"

namespace tilecast::bench {

/// In these rows the file's path, without its ".json", stands for the program.
Row row_of(const Statistics& run, const std::string& path);
Row row_of(const Profile& run, const std::string& path);

/// A file does not say what ran, so all count as one program. If that would give a chip two rows
/// for one core count, files belong together if their paths differ only in that count and their
/// chip. A program with only one core count on each chip is dropped, unless `keeps_single`.
Results as_programs(std::vector<Row> rows, bool keeps_single);

}  // namespace tilecast::bench
