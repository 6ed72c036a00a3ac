// Declares the emulator's options, and makes a job of them.
#include "cli/run/emulation_options.hpp"

#include <filesystem>
#include <utility>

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
      "--noise", "PERIOD:LENGTH", "Interrupt each emulated core, such as 1ms:50us.",
      [this](const std::string& typed) { conditions_.noise = emulator::parse_noise(typed); });
  line.option("--host-time", "FACTOR",
              "Charge the host's CPU time between calls, times this. Runs then differ.",
              number(conditions_.host_time_scale, 0.001, 10000));
  line.flag("--no-contention", "Let no packet wait for another, to show what contention costs.",
            no_contention_);
  line.option("--trace", "FILE", "Write the emulated job's calls there, for Perfetto.",
              text(trace_));
}

bool EmulationOptions::emulated() const {
  if (!chip_.empty() || conditions_.check) return true;
  for (const auto& [given, name] : {std::pair(!tiles_.empty(), "--tiles"),
                                    {one_process_, "--one-process"},
                                    {conditions_.perturb, "--seed"},
                                    {conditions_.noise.period != 0, "--noise"},
                                    {conditions_.host_time_scale != 0, "--host-time"},
                                    {no_contention_, "--no-contention"},
                                    {!trace_.empty(), "--trace"}}) {
    if (given) throw UsageError(std::string(name) + " needs an emulated chip, such as --chip scc");
  }
  return false;
}

emulator::Job EmulationOptions::job(int cores, bool offload) const {
  const std::string name = chip_.empty() ? "scc" : chip_;
  // The program may open the trace, after it has changed its directory.
  const std::string trace = trace_.empty() ? "" : std::filesystem::absolute(trace_).string();
  emulator::Job job = {emulator::Floorplan(emulator::load_chip(name, settings_), cores, tiles_),
                       conditions_, trace};
  job.conditions.contention = !no_contention_;
  job.conditions.offload = offload;
  emulator::check_job(job);
  return job;
}

}  // namespace tilecast::cli
