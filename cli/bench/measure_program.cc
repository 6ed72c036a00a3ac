#include "cli/bench/measure_program.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <stdexcept>

#include "base/files/files.hpp"
#include "bench/results/averages.hpp"
#include "bench/results/statistics.hpp"
#include "cli/run/run_command.hpp"

namespace tilecast::bench {
namespace {

std::string with_size(std::string word, std::uint64_t bytes) {
  for (std::size_t at = 0; (at = word.find(size_mark, at)) != std::string::npos;) {
    word.replace(at, size_mark.size(), std::to_string(bytes));
  }
  return word;
}

Statistics run_once(const Point& point, const std::vector<std::string>& command,
                    const std::string& tuning, std::uint64_t seed) {
  const int file = memfd_create("statistics", MFD_CLOEXEC);
  const std::string path = "/proc/self/fd/" + std::to_string(file);
  std::vector<std::string> words = {
      "--cores", std::to_string(point.cores), "--stats", path, "--progress", point.progress};
  const auto pass = [&](bool given, const char* option, const std::string& value) {
    if (given) words.insert(words.end(), {option, value});
  };
  pass(!point.chip.empty(), "--chip", point.chip);
  for (const std::string& setting : assignments(point.settings)) pass(true, "--set", setting);
  pass(point.algorithm != "auto", "--algo", point.algorithm);
  pass(!point.noise.empty(), "--noise", point.noise);
  pass(!point.noise.empty(), "--seed", std::to_string(seed));
  pass(!tuning.empty(), "--tuning", tuning);
  pass(true, "--", command.front());
  for (const std::string& argument : std::span(command).subspan(1)) {
    words.push_back(with_size(argument, point.bytes));
  }

  cli::CommandLine line("tilecast run", "", words);
  const int status = cli::run_command(line);
  if (status != 0) throw std::runtime_error("the job ended with status " + std::to_string(status));
  const std::string statistics = base::read_file(path);
  close(file);
  return parse_statistics(statistics, "the job's statistics");
}

}  // namespace

Row measure_program(const Point& point, const std::vector<std::string>& command,
                    const std::string& tuning) {
  dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  std::vector<double> times;
  double cycles = 0;
  for (std::uint64_t seed = point.seed; std::ssize(times) < point.repetitions; ++seed) {
    const Statistics run = run_once(point, command, tuning, seed);
    times.push_back(run.time_us);
    cycles += static_cast<double>(run.cycles.value_or(0));
  }
  Row row{.point = point};
  summarize(times, row);
  if (point.chip.empty()) {
    row.time_us = median(times);
    row.oversubscribed = point.cores > this_host().cpus;
  } else {
    row.cycles = std::llround(cycles / point.repetitions);
  }
  return row;
}

}  // namespace tilecast::bench
