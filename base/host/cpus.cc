#include "base/host/cpus.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/files/descriptor.hpp"
#include "base/host/control_groups.hpp"
#include "base/host/kernel_files.hpp"

namespace tilecast::base {
namespace {

/// One `cpu_set_t` holds 1,024 CPUs, and Linux allows 8,192.
using CpuMask = std::array<cpu_set_t, 8>;

std::uint64_t cpus_worth(std::optional<std::uint64_t> time, std::optional<std::uint64_t> period) {
  return time > 0U && period > 0U ? (*time - 1) / *period + 1 : UINT64_MAX;
}

}  // namespace

std::vector<int> allowed_cpus(pid_t process) {
  CpuMask mask{};
  checked(sched_getaffinity(process, sizeof mask, mask.data()),
          "cannot tell which CPUs are allowed");
  std::vector<int> cpus;
  for (std::size_t cpu = 0; cpu < 8 * sizeof mask; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(static_cast<int>(cpu));
  }
  return cpus;
}

void bind_to(const std::vector<int>& cpus) {
  CpuMask mask{};
  for (const int cpu : cpus) CPU_SET_S(static_cast<std::size_t>(cpu), sizeof mask, mask.data());
  sched_setaffinity(0, sizeof mask, mask.data());
}

int cpu_quota(const std::string& root) {
  std::uint64_t quota = INT_MAX;
  for (const std::string& folder : own_group_folders("cpu", root)) {
    const std::string both = folder + "/cpu.max";
    quota = std::min({quota, cpus_worth(kernel_number(both), kernel_number(both, "", 1)),
                      cpus_worth(kernel_number(folder + "/cpu.cfs_quota_us"),
                                 kernel_number(folder + "/cpu.cfs_period_us"))});
  }
  return static_cast<int>(quota);
}

int usable_cpus() { return std::min(static_cast<int>(allowed_cpus().size()), cpu_quota()); }

}  // namespace tilecast::base
