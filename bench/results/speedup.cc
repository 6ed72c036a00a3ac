#include "bench/results/speedup.hpp"

#include <algorithm>
#include <map>

#include "bench/results/marks.hpp"

namespace tilecast::bench {

bool scales_weakly(const Point& point, Scaling scaling) {
  if (scaling != Scaling::by_arguments) return scaling == Scaling::weak;
  // A mark in the program's name picks a build, and says nothing of the work.
  const std::size_t arguments = std::min(point.program.find(' '), point.program.size());
  return has_mark(std::string_view(point.program).substr(arguments), cores_mark);
}

std::vector<std::optional<Speedup>> speedups_of(const std::vector<Row>& rows, Scaling scaling) {
  constexpr double shortest_us = 1e-6;
  std::map<Point, std::vector<std::size_t>> curves;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (rows[index].point.op != program_op || rows[index].time_us < shortest_us) continue;
    Point curve = rows[index].point;
    curve.cores = curve.repetitions = 1;
    curves[curve].push_back(index);
  }

  std::vector<std::optional<Speedup>> speedups(rows.size());
  for (const auto& [curve, members] : curves) {
    if (members.size() < 2) continue;
    const Row& base = rows[*std::min_element(members.begin(), members.end(), [&](auto a, auto b) {
      return rows[a].point.cores < rows[b].point.cores;
    })];
    const bool weak = scales_weakly(curve, scaling);
    for (const std::size_t index : members) {
      const int cores = rows[index].point.cores;
      const double factor = base.time_us / rows[index].time_us * (weak ? cores : base.point.cores);
      speedups[index] = {factor, factor / cores};
    }
  }
  return speedups;
}

}  // namespace tilecast::bench
