#include "base/host/memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "base/host/control_groups.hpp"
#include "base/host/kernel_files.hpp"

namespace tilecast::base {
namespace {

/// In bytes, from a file that counts in KiB.
std::uint64_t kibibytes(const std::string& path, std::string_view label, std::uint64_t otherwise) {
  const std::optional<std::uint64_t> count = kernel_number(path, label);
  return count ? *count * 1024 : otherwise;
}

std::uint64_t left_of(std::uint64_t limit, std::uint64_t taken) {
  return limit == UINT64_MAX ? limit : limit - std::min(limit, taken);
}

/// Version 1 also tells the limit of the enclosing groups that a container cannot see.
std::uint64_t limit_of_group(const std::string& folder) {
  return std::min(
      {kernel_number(folder + "/memory.max").value_or(UINT64_MAX),
       kernel_number(folder + "/memory.limit_in_bytes").value_or(UINT64_MAX),
       kernel_number(folder + "/memory.stat", "hierarchical_memory_limit ").value_or(UINT64_MAX)});
}

/// Only anonymous and shared pages count, since cached files can be evicted. In version 1, the
/// figures that include the groups below begin with "total_".
std::uint64_t taken_in_group(const std::string& folder) {
  const std::string path = folder + "/memory.stat";
  const auto figure = [&path](const char* version_1, const char* version_2) {
    return kernel_number(path, version_1).value_or(kernel_number(path, version_2).value_or(0));
  };
  return figure("total_rss ", "anon ") + figure("total_shmem ", "shmem ");
}

/// Empty unless the kernel refuses to overcommit.
std::optional<std::uint64_t> left_to_commit(const std::string& root) {
  if (!refuses_to_overcommit(root)) return std::nullopt;
  const std::string path = root + "/proc/meminfo";
  return left_of(kibibytes(path, "CommitLimit:", UINT64_MAX), kibibytes(path, "Committed_AS:", 0));
}

std::string mebibytes(std::uint64_t bytes) { return std::to_string(bytes >> 20U) + " MiB"; }

}  // namespace

bool refuses_to_overcommit(const std::string& root) {
  return kernel_number(root + "/proc/sys/vm/overcommit_memory") == 2U;
}

bool limits_address_space(const std::string& root) {
  const auto is_set = [](int resource) {
    rlimit limit = {};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  };
  return is_set(RLIMIT_AS) || is_set(RLIMIT_DATA) || refuses_to_overcommit(root);
}

std::uint64_t total_memory(const std::string& root) {
  std::uint64_t total = kibibytes(root + "/proc/meminfo", "MemTotal:", UINT64_MAX);
  for (const std::string& folder : own_group_folders("memory", root)) {
    total = std::min(total, limit_of_group(folder));
  }
  return total;
}

SpareMemory spare_memory(const std::string& root) {
  SpareMemory spare;
  const auto limit_to = [&spare](std::uint64_t bytes, const char* where) {
    if (bytes < spare.bytes) spare = {bytes, where};
  };
  limit_to(kibibytes(root + "/proc/meminfo", "MemAvailable:", UINT64_MAX), "on this host");
  limit_to(left_to_commit(root).value_or(UINT64_MAX), "under vm.overcommit_memory=2");
  for (const std::string& folder : own_group_folders("memory", root)) {
    limit_to(left_of(limit_of_group(folder), taken_in_group(folder)),
             "under the memory limit of the control group");
  }
  return spare;
}

std::string mapping_advice(std::uint64_t bytes, Protection protection, const std::string& root) {
  rlimit limit = {};
  const auto exceeds = [&](int resource, const char* usage) {
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
           bytes > left_of(limit.rlim_cur, kibibytes(root + "/proc/self/status", usage, 0));
  };
  if (exceeds(RLIMIT_AS, "VmSize:")) {
    return " (raise ulimit -v, which allows " + mebibytes(limit.rlim_cur) + " of address space)";
  }
  if (protection == Protection::none) return "";
  if (exceeds(RLIMIT_DATA, "VmData:")) {
    return " (raise ulimit -d, which allows " + mebibytes(limit.rlim_cur) + " of data)";
  }
  const std::optional<std::uint64_t> left = left_to_commit(root);
  if (!left) return "";
  return " (with vm.overcommit_memory=2 untouched pages count as memory, and " + mebibytes(*left) +
         " is left; use fewer cores, or set it to 0)";
}

}  // namespace tilecast::base
