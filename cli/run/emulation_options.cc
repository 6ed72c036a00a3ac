// Declares the emulator's options, and makes a job of them.
#include "cli/run/emulation_options.hpp"

#include <filesystem>
#include <utility>

#include "cli/planning/table_warnings.hpp"
#include "cli/tuning/table.hpp"

namespace tilecast::cli {

void EmulationOptions::declare(CommandLine& line) {
  line.option("--chip", "NAME|FILE", "Emulate this chip; 'tilecast chips' lists the built-in ones.",
              text(chip_));
  line.option("--set", "KEY=VALUE",
              "Override a key of the chip, such as grid=32x32; natively, mpb.", append(settings_),
              Occurs::any_number);
  line.option("--tiles", "X,Y:X,Y...", "The router of each core (default: row by row).",
              [this](const std::string& typed) { tiles_ = emulator::parse_tiles(typed); });
  line.flag("--one-process",
            "Run all emulated cores in one process: faster, but programs that call tilecast::run "
            "then share their globals.",
            one_process_);
  line.flag("--check", "Look for races and mismatched calls, on scc unless a chip is named.",
            conditions_.check);
  line.option("--seed", "N", "Perturb the emulated timing; also the seed of --noise.",
              [this](const std::string& typed) {
                number(conditions_.seed)(typed);
                conditions_.perturb = true;
              });
  line.option(
      "--noise", "PERIOD:LENGTH",
      "Interrupt each emulated core, such as 1ms:50us. Several kinds: 1ms:50us+10s:5ms.",
      [this, all = std::string()](const std::string& typed) mutable {
        all += (all.empty() ? "" : "+") + typed;
        conditions_.noise = emulator::parse_noise(all);
      },
      Occurs::any_number);
  line.option("--host-time", "FACTOR",
              "Charge the host's CPU time between calls, times this. Runs then differ.",
              number(conditions_.host_time_scale, 0.001, 10000));
  line.flag("--no-contention", "Let no packet wait for another, to show what contention costs.",
            no_contention_);
  line.option("--trace", "FILE", "Write the emulated job's calls there, for Perfetto.",
              text(trace_));
  line.option("--tuning", "FILE", tuning_help, text(tuning_));
  emulator::TraceLimits& limits = conditions_.trace_limits;
  line.option("--trace-calls", "NAME,...",
              "Trace only these calls and regions, with all inside them.",
              comma_separated([&limits](const std::string& name) { limits.add_name(name); }),
              Occurs::any_number);
  line.option("--trace-cores", "CORES", "Trace only these cores, such as 0,8-15.",
              comma_separated([&limits](const std::string& range) { limits.add_cores(range); }),
              Occurs::any_number);
  line.option(
      "--trace-time", "FROM:UNTIL", "Trace only this stretch of virtual time, such as 1ms:2ms.",
      [&limits](const std::string& typed) { limits.time = emulator::parse_time_span(typed); });
}

bool EmulationOptions::emulated() const {
  if (trace_.empty() && conditions_.trace_limits.limits_anything()) {
    throw UsageError("--trace-calls, --trace-cores and --trace-time need --trace FILE");
  }
  if (!chip_.empty() || conditions_.check) return true;
  if (!tuning_.empty()) throw UsageError(tuning_needs_chip);
  for (const auto& [given, name] : {std::pair(!tiles_.empty(), "--tiles"),
                                    {one_process_, "--one-process"},
                                    {conditions_.perturb, "--seed"},
                                    {conditions_.noise.count != 0, "--noise"},
                                    {conditions_.host_time_scale != 0, "--host-time"},
                                    {no_contention_, "--no-contention"},
                                    {!trace_.empty(), "--trace"}}) {
    if (given) throw UsageError(std::string(name) + " needs an emulated chip, such as --chip scc");
  }
  return false;
}

emulator::Description EmulationOptions::chip() const {
  return emulator::load_chip(chip_name(), settings_);
}

std::vector<std::string> EmulationOptions::tuned_algorithms(
    const emulator::Job& job, const collectives::Registry& registry) const {
  if (tuning_.empty()) return {};
  const TuningTable table = TuningTable::load(tuning_, registry);
  table.require_for(chip(), job.conditions.offload);
  warn_of_unused_entries(table, PlanTarget(job.floorplan, job.conditions.offload));
  return table.algorithms_for(job.floorplan.cores());
}

emulator::Job EmulationOptions::job(int cores, bool offload) const {
  // The program may open the trace, after it has changed its directory.
  const std::string trace = trace_.empty() ? "" : std::filesystem::absolute(trace_).string();
  emulator::Job job = {emulator::Floorplan(chip(), cores, tiles_), conditions_, trace};
  job.conditions.contention = !no_contention_;
  job.conditions.offload = offload;
  emulator::check_job(job);
  return job;
}

}  // namespace tilecast::cli
