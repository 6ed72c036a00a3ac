// Reads the options of `tilecast run`, chooses the machine, launches the job and reports its
// result.
#include "cli/run/run_command.hpp"

#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/files/files.hpp"
#include "cli/plugins/plugins.hpp"
#include "cli/run/emulation_options.hpp"
#include "cli/run/profile_options.hpp"
#include "collectives/registry/spec.hpp"
#include "launcher/emulated/emulated_machine.hpp"
#include "launcher/native/mpirun_binding.hpp"
#include "launcher/native/native_machine.hpp"
#include "launcher/processes/core_process.hpp"
#include "launcher/processes/launcher.hpp"

namespace tilecast::cli {
namespace {

constexpr const char* epilogue = R"(Examples:
  tilecast run -n 48 ./app               48 processes over shared memory
  tilecast run -n 48 --chip scc ./app    the same binary on an emulated SCC

Exit status: 0; the first failing core's, or 128 + its signal; 2 for a wrong call or chip file;
124 for --timeout; 125 for a deadlock or a finding of --check.
)";

/// Checked here, once, and not by every core. The last choice for an operation counts.
std::vector<std::string> checked_choices(const std::vector<std::string>& all,
                                         const collectives::Registry& registry) {
  std::map<collectives::Op, std::string> choices;
  for (const std::string& typed : all) {
    const std::size_t equals = typed.find('=');
    const std::string start = "--algo '" + typed + "': ";
    if (equals == std::string::npos)
      throw UsageError(start + "expected OP=SPEC, such as broadcast=oc:k=7");
    base::Text error;
    const auto op = collectives::parse_op(typed.substr(0, equals), error);
    const auto choice =
        op ? parse_spec(*op, typed.substr(equals + 1), error, registry) : std::nullopt;
    if (!choice) throw UsageError(start + std::string(error.view()));
    choices[*op] = std::string(op_name(*op)).append("=").append(print_spec(*choice).view());
  }
  std::vector<std::string> parts;
  parts.reserve(choices.size());
  for (const auto& [op, part] : choices) parts.push_back(part);
  return parts;
}

struct RunOptions {
  launcher::Job job;
  int cores = 0;
  bool offload = false;
  bool shared_heap = false;
  EmulationOptions emulation;
  Plugins plugins;
  std::string stats;
  ProfileOptions profile;
};

RunOptions read_options(CommandLine& line) {
  RunOptions options;
  std::vector<std::string> algorithms;
  std::string progress;
  double timeout = 0;

  line.program("What each core runs. Core 0 reads standard input.", options.job.command);
  line.option("-n,-np,--cores", "CORES",
              "How many cores (default: one for each usable CPU, or all of the chip's).",
              number(options.cores, 1, most_cores));
  options.emulation.declare(line);
  line.option("--algo", "OP=SPEC", "The algorithm of a collective, such as broadcast=oc:k=7.",
              append(algorithms), Occurs::any_number);
  options.plugins.declare(line);
  line.option("--progress", "core|engine",
              "Who runs the collectives: the core (default), or an emulated tile's offload engine.",
              choice(progress, {"core", "engine"}));
  line.flag(
      "--shared-heap",
      "Natively, put the program's long allocations where other cores can reach them, so that "
      "long messages are copied once.",
      options.shared_heap);
  line.option("--stats", "FILE", "Write the job's time and counters there, as JSON.",
              text(options.stats));
  options.profile.declare(line);
  line.option("--timeout", "SECONDS",
              "End the job after so long, and say what each core waits for.",
              number(timeout, 0.001, 1e9));
  line.flag("--tag-output", "Begin each line of output with its core, as in [3].",
            options.job.tag_output);
  line.epilogue(epilogue);
  line.parse();

  options.plugins.add_names_from(options.job.command);
  options.job.plugins = options.plugins.paths();
  options.job.algorithms = checked_choices(algorithms, options.plugins.registry());
  if (options.profile.wanted()) options.emulation.ask_for_profile();
  options.offload = progress == "engine";
  if (timeout > 0) options.job.timeout = std::chrono::duration<double>(timeout);
  return options;
}

/// It adds the tuning table's part for that machine to the job.
std::unique_ptr<launcher::Machine> make_machine_for(RunOptions& options) {
  const EmulationOptions& emulation = options.emulation;
  if (emulation.one_process() && options.job.tag_output) {
    throw UsageError("--tag-output needs a process for each core, so not --one-process");
  }
  if (emulation.emulated()) {
    const emulator::Job job = emulation.job(options.cores, options.offload);
    const auto guard = options.plugins.guard();
    for (const std::string& part : emulation.tuned_algorithms(job, options.plugins.registry())) {
      options.job.algorithms.push_back(part);
    }
    return launcher::make_emulated_machine(job, emulation.one_process());
  }
  if (options.offload) throw UsageError("--progress engine needs --chip: a host has no engine");
  return launcher::make_native_machine({.cores = options.cores,
                                        .settings = emulation.settings(),
                                        .shared_heap = options.shared_heap,
                                        .profile = options.profile.wanted()});
}

}  // namespace

void check_run_options(const std::vector<std::string>& words) {
  CommandLine line("tilecast run", "", words);
  read_options(line);
}

int run_command(CommandLine& line) {
  RunOptions options = read_options(line);
  launcher::find_program(options.job.command.front());
  if (!options.stats.empty()) base::require_writable(options.stats);
  options.profile.require_writable();

  const std::unique_ptr<launcher::Machine> machine = make_machine_for(options);
  options.plugins.check(options.emulation.chip_name(), options.emulation.settings(),
                        machine->cores(), options.job.algorithms);
  if (options.cores != 1 && !options.emulation.one_process()) {
    const std::string warning = launcher::mpirun_binding_warning();
    if (!warning.empty()) std::cerr << "tilecast: warning: " + warning + '\n';
  }
  const launcher::JobResult result = launcher::launch(options.job, *machine);
  const std::string message = result.finished() ? machine->summary() : result.message;
  if (!message.empty()) std::cerr << "tilecast: " + message + '\n';
  if (result.finished() && !options.stats.empty()) {
    base::replace_file(options.stats, machine->statistics());
  }
  if (result.finished()) options.profile.write(*machine, result);
  return result.status;
}

}  // namespace tilecast::cli
