#include "bench/report/run_rows.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace tilecast::bench {
namespace {

Row row_for(const std::string& path, const std::string& chip, int cores, double time_us) {
  Row row;
  row.point.op = program_op;
  row.point.program = path.ends_with(".json") ? path.substr(0, path.rfind('.')) : path;
  row.point.chip = chip;
  row.point.cores = cores;
  row.time_us = time_us;
  return row;
}

/// The path with N for the last number in it that is the core count, and CHIP for the chip.
std::string pattern_of(const Point& point) {
  constexpr const char* digits = "0123456789";
  std::string path = point.program;
  const std::string cores = std::to_string(point.cores);
  for (std::size_t last = path.find_last_of(digits); last != std::string::npos;) {
    const std::size_t first = path.find_last_not_of(digits, last) + 1;
    const std::size_t significant = std::min(path.find_first_not_of('0', first), last);
    if (path.compare(significant, last + 1 - significant, cores) == 0) {
      path.replace(first, last + 1 - first, "N");
      break;
    }
    last = first == 0 ? std::string::npos : path.find_last_of(digits, first - 1);
  }
  const std::string chip = point.chip.empty() ? "native" : point.chip;
  const std::size_t at = path.rfind(chip);
  return at == std::string::npos ? path : path.replace(at, chip.size(), "CHIP");
}

bool can_be_one_program(const std::vector<Row>& rows) {
  std::set<std::pair<std::string, int>> places;
  return std::all_of(rows.begin(), rows.end(), [&](const Row& row) {
    return places.emplace(row.point.chip, row.point.cores).second;
  });
}

}  // namespace

Row row_of(const Statistics& run, const std::string& path) {
  Row row = row_for(path, run.chip, run.core_count, run.time_us);
  row.cycles = run.cycles;
  for (const Statistics::Core& core : run.cores) {
    for (std::size_t index = 0; index < core.split.size(); ++index) {
      row.breakdown.activities[std::string(Statistics::activities[index])] += core.split[index];
    }
  }
  return row;
}

Row row_of(const Profile& run, const std::string& path) {
  Row row = row_for(path, run.chip, run.cores, run.elapsed_us);
  row.breakdown = breakdown_of(run);
  keep_longest(row.breakdown);
  return row;
}

Results as_programs(std::vector<Row> rows, bool keeps_single) {
  std::erase_if(rows, [](const Row& row) { return row.point.cores == 0; });
  std::set<std::string> patterns;
  for (const Row& row : rows) patterns.insert(pattern_of(row.point));
  const bool is_one = patterns.size() > 1 && can_be_one_program(rows);
  std::map<std::pair<std::string, std::string>, int> first_cores;
  std::set<std::string> curves;
  for (Row& row : rows) {
    Point& point = row.point;
    if (rows.size() > 1) point.program = is_one ? "runs" : pattern_of(point);
    const auto first = first_cores.try_emplace({point.program, point.chip}, point.cores).first;
    if (first->second != point.cores) curves.insert(point.program);
  }
  if (!keeps_single) {
    std::erase_if(rows, [&](const Row& row) { return !curves.contains(row.point.program); });
  }
  return {.rows = std::move(rows)};
}

}  // namespace tilecast::bench
