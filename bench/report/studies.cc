// Sorts rows into studies, and gives each a section.
#include <map>
#include <set>

#include "bench/report/panels.hpp"
#include "bench/report/report.hpp"

namespace tilecast::bench {
namespace {

/// The point, less all that may vary within a study.
Point study_of(Point point) {
  const Point plain;
  point.settings = plain.settings;
  point.progress = plain.progress;
  point.noise = plain.noise;
  point.cores = plain.cores;
  point.bytes = plain.bytes;
  point.algorithm = plain.algorithm;
  point.repetitions = plain.repetitions;
  if (point.op == program_op) {
    point.chip = plain.chip;
    point.options = plain.options;
  }
  return point;
}

Section section_of(const Study& study, Scaling scaling) {
  Section section = study.empty_section();
  section.table = to_table(study.rows(), scaling);
  if (study.of_program()) {
    add_scaling_panels(study, section, scaling);
    add_breakdown_panels(study, section);
    add_figure_panels(study, section);
  }
  add_time_panels(study, section, study.of_program() ? size_dimension : cores_dimension);
  add_pair_panels(study, section);
  add_comparison_panels(study, section);
  return section;
}

}  // namespace

std::vector<Section> study_sections(const std::vector<Results>& files, Scaling scaling) {
  // An emulated time is the same on every host, and a native one is not. A program's emulated rows
  // join its native ones if those are all from one kind of host.
  std::map<Point, std::set<std::string>> hosts;
  const auto host_of = [](const Results& file) {
    return file.machine.cpus > 0 ? kind_of(file.machine) : "";
  };
  for (const Results& file : files) {
    const std::string host = host_of(file);
    for (const Row& row : file.rows) {
      if (row.point.chip.empty()) hosts[study_of(row.point)].insert(host);
    }
  }

  std::map<std::pair<Point, std::string>, std::map<Point, Row>> studies;
  for (const Results& file : files) {
    const std::string own_host = host_of(file);
    for (const Row& row : file.rows) {
      const Point study = study_of(row.point);
      const std::set<std::string>& native = hosts[study];
      const std::string host = row.point.chip.empty() ? own_host
                               : native.size() == 1   ? *native.begin()
                                                      : "";
      Point place = row.point;
      place.repetitions = 1;
      studies[{study, host}][place] = row;
    }
  }

  std::vector<Section> sections;
  for (const auto& [study, by_point] : studies) {
    std::vector<Row> rows;
    for (const auto& [point, row] : by_point) rows.push_back(row);
    sections.push_back(section_of(Study(std::move(rows), study.second), scaling));
  }
  return sections;
}

}  // namespace tilecast::bench
