#include "base/mapping/spare_memory.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string_view>

namespace tilecast::base {
namespace {

/// The number after the word `key`, or at the start of the file if `key` is empty.
std::optional<std::size_t> read_number(const std::string& path, std::string_view key = "") {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  for (std::string word; word != key && file >> word;) {
  }
  std::size_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// Only anonymous and shared pages count as taken, since cached files can be evicted.
std::size_t spare_in_group(const std::string& folder) {
  const std::optional<std::size_t> limit = read_number(folder + "/memory.max");
  if (!limit) return SIZE_MAX;
  const std::string usage = folder + "/memory.stat";
  const std::size_t taken =
      read_number(usage, "anon").value_or(0) + read_number(usage, "shmem").value_or(0);
  return *limit - std::min(*limit, taken);
}

}  // namespace

std::size_t spare_memory(const std::string& root) {
  const std::optional<std::size_t> kib = read_number(root + "/proc/meminfo", "MemAvailable:");
  std::size_t spare = kib ? *kib * 1024 : SIZE_MAX;

  const std::string hierarchy = root + "/sys/fs/cgroup";
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::string group = line.substr(3);; group.erase(group.rfind('/'))) {
      spare = std::min(spare, spare_in_group(hierarchy + group));
      if (group.empty()) break;
    }
  }
  return spare;
}

}  // namespace tilecast::base
