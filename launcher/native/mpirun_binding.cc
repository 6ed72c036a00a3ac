#include "launcher/native/mpirun_binding.hpp"

#include <unistd.h>

#include <cstdlib>
#include <string_view>
#include <system_error>

#include "base/host/cpus.hpp"
#include "base/host/kernel_files.hpp"
#include "launcher/native/placement.hpp"

namespace tilecast::launcher {
namespace {

constexpr const char* local_rank_variable = "OMPI_COMM_WORLD_LOCAL_RANK";

/// mpirun or its daemon: the nearest ancestor that is no rank. Scripts may stand between.
pid_t mpirun_process() {
  const std::string entry = std::string(1, '\0') + local_rank_variable + '=';
  for (pid_t process = getppid();;) {
    const std::string folder = "/proc/" + std::to_string(process);
    const std::string environment = '\0' + base::kernel_text(folder + "/environ");
    if (environment.find(entry) == std::string::npos) return process;
    process = static_cast<pid_t>(base::kernel_number(folder + "/status", "PPid:").value_or(0));
  }
}

}  // namespace

std::string mpirun_binding_warning() try {
  const char* const local_rank = std::getenv(local_rank_variable);
  if (local_rank == nullptr || std::string_view(local_rank) != "0") return "";
  const HostCpus host = HostCpus::current();
  const std::size_t available = base::allowed_cpus(mpirun_process()).size();
  if (available <= host.allowed_cpus.size() || physical_cores(host) > 1) return "";
  return "mpirun has bound this whole chip to one physical core, though it may use " +
         std::to_string(available) +
         " CPUs; give mpirun --bind-to none, or --map-by slot:PE=N for N cores to each chip";
} catch (const std::system_error&) {
  return "";  // The ancestor has ended.
}

}  // namespace tilecast::launcher
