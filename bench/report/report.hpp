// A report: sections of charts, made from benchmark results and from the statistics of runs.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "bench/report/markup.hpp"
#include "bench/results/results.hpp"
#include "bench/results/statistics.hpp"

namespace tilecast::bench {

struct Chart {
  std::string choice;  ///< What tells it from the others of its panel.
  Markup svg;
};

/// Charts of which the page shows one at a time, at first the last.
struct Panel {
  std::string topic;  ///< A word or two, for the names of saved files.
  std::vector<Chart> charts;
  std::size_t left_out = 0;  ///< Further charts, which were too many to draw.
};

struct Section {
  std::string title;
  std::vector<std::string> facts;
  std::vector<Panel> panels;
  std::string table;  ///< All its rows, as aligned text.
};

/// One section for each operation on each machine, and for each program. Of two rows for one point
/// the later counts. Throws std::invalid_argument if the rows of a section have more keys than any
/// chip.
std::vector<Section> study_sections(const std::vector<Results>& files, Scaling scaling);

Section run_section(const Statistics& run, const std::string& name);

/// A sentence for each panel that lacks charts.
std::vector<std::string> omissions_of(const Section& section);

struct Picture {
  std::string name;  ///< Unique, and of lower-case letters, digits and dashes.
  std::string svg;
};

std::vector<Picture> pictures_of(const std::vector<Section>& sections);

/// HTML that needs no other file and no network.
std::string page_of(const std::vector<Section>& sections);

}  // namespace tilecast::bench
