#include "cli/report/report_command.hpp"

#include <sys/stat.h>

#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include "base/files/files.hpp"
#include "bench/report/report.hpp"

namespace tilecast::cli {
namespace {

/// Without its folders and its ".json".
std::string stem_of(const std::string& path) {
  const std::string name = path.substr(path.rfind('/') + 1);
  return name.ends_with(".json") ? name.substr(0, name.rfind('.')) : name;
}

std::vector<bench::Section> sections_of(const std::vector<std::string>& paths) {
  std::vector<bench::Results> results;
  std::vector<bench::Section> runs;
  for (const std::string& path : paths) {
    const std::string text = base::read_file(path);
    if (bench::holds_statistics(text)) {
      runs.push_back(run_section(bench::parse_statistics(text, path), stem_of(path)));
    } else {
      results.push_back(bench::parse_results(text, path));
    }
  }
  std::vector<bench::Section> sections = study_sections(results);
  sections.insert(sections.end(), runs.begin(), runs.end());
  return sections;
}

}  // namespace

int report_command(CommandLine& line) {
  std::vector<std::string> paths;
  std::string page;
  std::string folder;
  line.operand("FILE",
               "JSON from 'tilecast bench' or from 'tilecast run --stats'. Results are merged, and "
               "of two rows for one point the later counts.",
               append(paths), Occurs::at_least_once);
  line.option("-o,--output", "PAGE.html", "Write one page that needs no other file.", text(page));
  line.option("--svg", "FOLDER", "Write each chart there as a file of its own.", text(folder));
  line.parse();
  if (page.empty() && folder.empty()) throw UsageError("give -o PAGE.html, or --svg FOLDER");
  for (const std::string& path : paths) {
    if (std::error_code absent; std::filesystem::equivalent(path, page, absent)) {
      throw UsageError("the page would overwrite the input '" + path + "'");
    }
  }

  const std::vector<bench::Section> sections = sections_of(paths);
  if (sections.empty()) throw UsageError("the files hold no results");
  if (!page.empty()) {
    base::require_writable(page);
    base::replace_file(page, page_of(sections));
  }
  if (!folder.empty()) {
    mkdir(folder.c_str(), ACCESSPERMS);  // If this fails for good, so does the first write.
    for (const bench::Picture& picture : pictures_of(sections)) {
      base::replace_file(folder + '/' + picture.file_name, picture.svg);
    }
  }
  for (const bench::Section& section : sections) {
    for (const std::string& omission : omissions_of(section)) {
      std::cerr << "tilecast report: " << section.title << ": " << omission << '\n';
    }
  }
  return 0;
}

}  // namespace tilecast::cli
