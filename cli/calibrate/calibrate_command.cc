#include "cli/calibrate/calibrate_command.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <iostream>

#include "base/files/files.hpp"
#include "bench/calibrate/calibrate.hpp"
#include "bench/calibrate/emulation.hpp"
#include "cli/calibrate/summary.hpp"
#include "emulator/chip/keys.hpp"
#include "mpb/timings/timings.hpp"

namespace tilecast::cli {
namespace {

namespace calibration = bench::calibration;

struct Options {
  std::string timings;
  std::string output;
  std::string chip;
  calibration::Start start;
  bool all_rows = false;
  bool measure = false;
  int cores = 0;
  std::uint64_t buffer_bytes = 0;
  emulator::Conditions conditions;
};

void declare(CommandLine& line, Options& options) {
  line.operand("TIMINGS", "A log with the table that the timings benchmark printed on the chip.",
               text(options.timings), Occurs::at_most_once);
  line.option("-o,--output", "FILE", "Write the chip file there, or with --measure the table.",
              text(options.output));
  line.option("--chip", "NAME|FILE",
              "Start from this chip, and not from the defaults. With --measure, the chip to time.",
              text(options.chip));
  line.option("--set", "KEY=VALUE", "Give a key this value, which the fit does not change.",
              append(options.start.settings), Occurs::any_number);
  line.option("--hold", "KEY,...", "Keep these keys at their starting values.",
              comma_separated([&options](const std::string& typed) {
                const std::vector<std::string> known = emulator::key_names();
                const std::string key = emulator::canonical(typed);
                if (std::ranges::count(known, key) == 0) {
                  throw UsageError("there is no key '" + typed + "'" + suggest(key, known));
                }
                options.start.held.insert(key);
              }),
              Occurs::any_number);
  line.flag("--rows", "Show the error of every timing.", options.all_rows);
  line.flag("--measure", "Run the benchmark on an emulated chip, and print its table.",
            options.measure);
  line.option("-n,-np,--cores", "CORES", "With --measure: how many cores (default: all).",
              number(options.cores, 2, calibration::most_cores));
  line.option("--buffer", "BYTES",
              "With --measure: each core's buffer (default: 1M, or memory.size if that is less).",
              [&options](const std::string& typed) {
                size(options.buffer_bytes)(typed);
                if (options.buffer_bytes < mpb::timings::least_buffer_bytes ||
                    options.buffer_bytes > mpb::timings::most_buffer_bytes) {
                  throw UsageError("expected a size from 1K to 64M");
                }
              });
  line.option("--noise", "PERIOD:LENGTH", "With --measure: interrupt each core, such as 1ms:50us.",
              [&options](const std::string& typed) {
                options.conditions.noise = emulator::parse_noise(typed);
              });
  line.epilogue(R"(Examples:
  tilecast calibrate console.log -o mine.toml --set core.clock_mhz=600
  tilecast calibrate --measure --chip epiphany -o timings.txt
)");
}

void measure(const Options& options) {
  if (options.chip.empty()) throw UsageError("--measure needs a chip, such as --chip scc");
  if (!options.timings.empty() || !options.start.held.empty() || options.all_rows) {
    throw UsageError("--measure fits nothing, so it takes no TIMINGS, --hold or --rows");
  }
  std::error_code absent;
  if (std::filesystem::equivalent(options.chip, options.output, absent)) {
    throw UsageError("the timings would replace the chip file; give -o another name");
  }
  const emulator::Description chip = emulator::load_chip(options.chip, options.start.settings);
  const emulator::Job job = {emulator::Floorplan(chip, options.cores), options.conditions};
  if (job.floorplan.cores() < 2 || job.floorplan.cores() > calibration::most_cores) {
    throw UsageError("the benchmark takes from 2 to " + std::to_string(calibration::most_cores) +
                     " cores, and the chip has " + std::to_string(job.floorplan.cores()));
  }
  std::uint64_t buffer_bytes = options.buffer_bytes;
  if (buffer_bytes == 0) {
    constexpr std::uint64_t usual = 1 << 20;
    buffer_bytes = std::clamp<std::uint64_t>(chip.memory.size == 0 ? usual : chip.memory.size,
                                             mpb::timings::least_buffer_bytes, usual);
  }
  const std::string table = calibration::measure_table(job, buffer_bytes);
  if (options.output.empty()) {
    std::cout << table;
  } else {
    base::replace_file(options.output, table);
  }
}

/// The file's own name, as far as a chip's name may spell it.
std::string name_for(const std::string& path) {
  std::string name = std::filesystem::path(path).stem().string().substr(0, 32);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  return name.empty() ? "calibrated" : name;
}

void fit(Options& options) {
  if (options.timings.empty()) throw UsageError("TIMINGS is missing; see --help");
  if (options.output.empty()) throw UsageError("name the chip file to write, as in -o mine.toml");
  if (options.cores != 0 || options.buffer_bytes != 0 || options.conditions.noise.count != 0) {
    throw UsageError("--cores, --buffer and --noise need --measure");
  }
  std::error_code absent;
  if (std::filesystem::equivalent(options.timings, options.output, absent)) {
    throw UsageError("the chip file would replace the timings; give -o another name");
  }
  const calibration::Table table =
      calibration::parse_table(base::read_file(options.timings), options.timings);
  if (!options.chip.empty()) options.start.chip = emulator::load_chip(options.chip);
  options.start.chip.name = name_for(options.output);
  const calibration::Calibration result = calibrate(table, options.start);
  base::replace_file(options.output, "# A chip that `tilecast calibrate` fitted to timings.\n" +
                                         print_chip(result.chip));
  std::cout << summary_of(result, options.all_rows);
}

}  // namespace

int calibrate_command(CommandLine& line) {
  Options options;
  declare(line, options);
  line.parse();
  if (!options.output.empty()) base::require_writable(options.output);
  options.measure ? measure(options) : fit(options);
  return 0;
}

}  // namespace tilecast::cli
