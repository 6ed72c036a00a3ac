#include "cli/report/report_command.hpp"

#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include "base/files/files.hpp"
#include "bench/report/report.hpp"
#include "bench/report/run_rows.hpp"
#include "bench/results/file_kind.hpp"
#include "bench/results/wording.hpp"

namespace tilecast::cli {
namespace {

using bench::Picture;

constexpr const char* examples = R"(Examples:
  tilecast report sweep.json -o sweep.html
  tilecast report sweep.json --list
  tilecast report sweep.json --chart '*efficiency' -o efficiency.svg
)";

struct ReportOptions {
  std::vector<std::string> paths;
  std::string output;
  std::string folder;
  std::vector<std::string> charts;
  bool list = false;
  bench::Scaling scaling = bench::Scaling::by_arguments;

  [[nodiscard]] bool writes_one_chart() const { return output.ends_with(".svg"); }
  [[nodiscard]] bool writes_page() const { return !output.empty() && !writes_one_chart(); }
};

ReportOptions read_options(CommandLine& line) {
  ReportOptions options;
  std::string scaling;
  line.operand(
      "FILE",
      "JSON from 'tilecast bench', or from --stats or --profile of 'tilecast run'. Results "
      "are merged, and of two rows for one point the later counts. The files of runs with "
      "several core counts make a curve.",
      append(options.paths), Occurs::at_least_once);
  line.option("-o,--output", "FILE",
              "Write one page that needs no other file, or to FILE.svg one chart.",
              text(options.output));
  line.option("--svg", "FOLDER", "Write each chart there as a file of its own.",
              text(options.folder));
  line.flag("--list", "Print the names of the charts.", options.list);
  line.option("--chart", "NAME", "Write or list only this chart. NAME may have * and ?.",
              append(options.charts), Occurs::any_number);
  line.option("--scaling", "strong|weak",
              "Whether a program's work is fixed, or grows with the cores (default: weak if its "
              "arguments have {cores}).",
              choice(scaling, {"strong", "weak"}));
  line.epilogue(examples);
  line.parse();

  if (!scaling.empty()) {
    options.scaling = scaling == "weak" ? bench::Scaling::weak : bench::Scaling::strong;
  }
  if (options.output.empty() && options.folder.empty() && !options.list) {
    throw UsageError("give -o PAGE.html, -o CHART.svg, --svg FOLDER or --list");
  }
  if (!options.charts.empty() && options.writes_page() && options.folder.empty() && !options.list) {
    throw UsageError("a page has all charts; --chart is for -o CHART.svg, --svg and --list");
  }
  for (const std::string& path : options.paths) {
    if (std::error_code absent; std::filesystem::equivalent(path, options.output, absent)) {
      throw UsageError("the page would overwrite the input '" + path + "'");
    }
  }
  return options;
}

/// Without its folders and its ".json".
std::string stem_of(const std::string& path) {
  const std::string name = path.substr(path.rfind('/') + 1);
  return name.ends_with(".json") ? name.substr(0, name.rfind('.')) : name;
}

std::vector<bench::Section> sections_of(const ReportOptions& options) {
  std::vector<bench::Results> results;
  std::vector<bench::Row> statistics;
  std::vector<bench::Row> profiles;
  std::vector<bench::Section> runs;
  for (const std::string& path : options.paths) {
    const std::string text = base::read_file(path);
    const bench::FileKind kind = bench::kind_of_file(text);
    if (kind == bench::FileKind::results) {
      results.push_back(bench::parse_results(text, path));
    } else if (kind == bench::FileKind::profile) {
      profiles.push_back(row_of(bench::parse_profile(text, path), path));
    } else {
      const bench::Statistics run = bench::parse_statistics(text, path);
      statistics.push_back(row_of(run, path));
      runs.push_back(run_section(run, stem_of(path)));
    }
  }
  std::vector<bench::Section> sections = study_sections(results, options.scaling);
  const auto add = [&](const std::vector<bench::Section>& more) {
    sections.insert(sections.end(), more.begin(), more.end());
  };
  add(bench::study_sections({as_programs(profiles, /*keeps_single=*/true)}, options.scaling));
  add(bench::study_sections({as_programs(statistics, /*keeps_single=*/false)}, options.scaling));
  add(runs);
  return sections;
}

std::vector<std::string> names_of(const std::vector<Picture>& pictures) {
  std::vector<std::string> names;
  for (const Picture& picture : pictures) names.push_back(picture.name);
  return names;
}

/// All of them, if there is no pattern.
std::vector<Picture> choose(std::vector<Picture> pictures,
                            const std::vector<std::string>& patterns) {
  const auto matches = [](const std::string& pattern, const Picture& picture) {
    return fnmatch(pattern.c_str(), picture.name.c_str(), 0) == 0 ||
           pattern == picture.name + ".svg";
  };
  for (const std::string& pattern : patterns) {
    if (std::none_of(pictures.begin(), pictures.end(),
                     [&](const Picture& picture) { return matches(pattern, picture); })) {
      throw UsageError("there is no chart '" + pattern + "'" +
                       suggest(pattern, names_of(pictures), "; --list names them"));
    }
  }
  std::erase_if(pictures, [&](const Picture& picture) {
    return !patterns.empty() &&
           std::none_of(patterns.begin(), patterns.end(),
                        [&](const std::string& pattern) { return matches(pattern, picture); });
  });
  return pictures;
}

const Picture& the_only(const std::vector<Picture>& pictures) {
  constexpr std::size_t most_named = 8;
  if (pictures.size() == 1) return pictures.front();
  if (pictures.empty()) throw UsageError("the files give no chart");
  std::vector<std::string> names = names_of(pictures);
  if (names.size() > most_named) {
    names.resize(most_named);
    names.emplace_back("... (see --list)");
  }
  throw UsageError("an SVG file holds one chart, so choose among these " +
                   std::to_string(pictures.size()) + " with --chart: " + bench::join(names, ", "));
}

}  // namespace

int report_command(CommandLine& line) {
  const ReportOptions options = read_options(line);
  const std::vector<bench::Section> sections = sections_of(options);
  if (sections.empty()) throw UsageError("the files hold no results");
  const bool needs_pictures = !options.writes_page() || !options.folder.empty() || options.list;
  const std::vector<Picture> pictures =
      needs_pictures ? choose(pictures_of(sections), options.charts) : std::vector<Picture>();

  if (!options.output.empty()) {
    base::require_writable(options.output);
    base::replace_file(options.output,
                       options.writes_page() ? page_of(sections) : the_only(pictures).svg);
  }
  // If this fails for good, so does the first write.
  if (!options.folder.empty()) mkdir(options.folder.c_str(), ACCESSPERMS);
  for (const Picture& picture : pictures) {
    if (options.list) std::cout << picture.name << '\n';
    if (options.folder.empty()) continue;
    base::replace_file(options.folder + '/' + picture.name + ".svg", picture.svg);
  }
  for (const bench::Section& section : sections) {
    for (const std::string& omission : omissions_of(section)) {
      std::cerr << "tilecast report: " << section.title << ": " << omission << '\n';
    }
  }
  return 0;
}

}  // namespace tilecast::cli
