#include "cli/bench/measure_program.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <system_error>

#include "base/files/descriptor.hpp"
#include "base/files/files.hpp"
#include "bench/results/averages.hpp"
#include "bench/results/profile.hpp"
#include "bench/results/statistics.hpp"
#include "cli/run/run_command.hpp"

namespace tilecast::cli {
namespace {

using bench::Point;

/// It has a path, and vanishes however the process ends.
class MemoryFile {
 public:
  MemoryFile() : file_(memfd_create("bench", MFD_CLOEXEC)) {
    if (!file_) throw std::system_error(errno, std::generic_category(), "cannot make a file");
  }

  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(file_.get()); }

  /// Also writes them to `copy`, unless that is empty.
  [[nodiscard]] std::string contents(const std::string& copy) const {
    std::string text = base::read_file(path());
    if (!copy.empty()) base::replace_file(copy, text);
    return text;
  }

 private:
  base::Descriptor file_;
};

void send_stdout_to(const std::string& path) {
  const base::Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!file || dup2(file.get(), STDOUT_FILENO) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot redirect the job's output");
  }
}

bench::Amounts figures_in(const std::string& path,
                          const std::vector<bench::PrintedFigure>& wanted) {
  bench::Amounts figures;
  std::ifstream output(path);
  for (std::string line; std::getline(output, line);) {
    for (const bench::PrintedFigure& figure : wanted) {
      if (const auto number = figure.find_in(line)) figures[figure.name()] = *number;
    }
  }
  for (const bench::PrintedFigure& figure : wanted) {
    if (figures.contains(figure.name())) continue;
    throw std::runtime_error("the program's stdout has no number for '" + figure.name() + "'");
  }
  return figures;
}

struct Run {
  bench::Statistics statistics;
  std::optional<bench::Profile> profile;
  bench::Amounts figures;
};

Run run_once(const Point& point, const Program& program, std::uint64_t seed, bool profiled) {
  const MemoryFile statistics;
  const MemoryFile profile;
  const MemoryFile output;
  std::vector<std::string> words = program.words_for(point, seed);
  words.insert(words.begin(), {"--stats", statistics.path()});
  if (profiled) words.insert(words.begin(), {"--profile", profile.path()});
  if (profiled && seed == point.seed && program.has_option(profile_table)) {
    words.insert(words.begin(), profile_table);
  }
  send_stdout_to(program.figures.empty() ? "/dev/null" : output.path());

  CommandLine line("tilecast run", "", words);
  const int status = run_command(line);
  if (status != 0) throw std::runtime_error("the job ended with status " + std::to_string(status));
  Run run{bench::parse_statistics(statistics.contents(program.file_for(point, "--stats")),
                                  "the job's statistics"),
          std::nullopt, figures_in(output.path(), program.figures)};
  if (profiled) {
    run.profile = bench::parse_profile(profile.contents(program.file_for(point, "--profile")),
                                       "the job's profile");
  }
  return run;
}

}  // namespace

bench::Row measure_program(const Point& point, const Program& program) {
  const bool native = point.chip.empty();
  // Natively a profile costs time, so it gets a run of its own unless the time comes from it.
  const bool profiled = !native || !point.region.empty();
  bench::Row row{.point = point};
  std::vector<double> times;
  std::map<std::string, std::vector<double>> figures;
  double cycles = 0;
  for (std::uint64_t seed = point.seed; std::ssize(times) < point.repetitions; ++seed) {
    const Run run = run_once(point, program, seed, profiled);
    const double whole = run.statistics.time_us;
    const double time = point.region.empty() ? whole : run.profile->region(point.region).max_us;
    times.push_back(time);
    if (whole > 0) cycles += static_cast<double>(run.statistics.cycles.value_or(0)) * time / whole;
    for (const auto& [name, value] : run.figures) figures[name].push_back(value);
    if (profiled) {
      add_share(row.breakdown, breakdown_of(*run.profile, point.region), 1.0 / point.repetitions);
    }
  }
  if (!profiled) row.breakdown = breakdown_of(*run_once(point, program, point.seed, true).profile);
  keep_longest(row.breakdown);

  for (const auto& [name, values] : figures) {
    row.figures[name] = native ? bench::median(values) : bench::mean(values);
  }
  summarize(times, row);
  if (native) {
    row.time_us = bench::median(times);
    row.oversubscribed = point.cores > bench::this_host().cpus;
  } else {
    row.cycles = std::llround(cycles / point.repetitions);
  }
  return row;
}

}  // namespace tilecast::cli
