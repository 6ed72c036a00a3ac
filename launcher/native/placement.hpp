// Which CPUs each core of a native job may use.
#pragma once

#include <climits>
#include <string>
#include <vector>

#include "mpb/shm/shared_state.hpp"

namespace tilecast::launcher {

struct HostCpus {
  std::vector<int> allowed_cpus;  ///< As the operating system numbers them.
  int current_cpu = 0;            ///< A small job stays near it, so that several jobs spread out.
  std::string synthetic = {};     ///< A synthetic topology, in hwloc's notation, or empty.
  int quota = INT_MAX;            ///< How many CPUs' worth of time the job may use.

  static HostCpus current();
  /// How many CPUs a job can keep busy.
  [[nodiscard]] int usable() const;
};

struct Placement {
  mpb::shm::JobConfig config;
  std::vector<std::vector<int>> cpus;  ///< By core. Always some of the allowed ones.
};

/// Cores that share a cache or a NUMA node have consecutive ranks. While there are enough CPUs, no
/// two cores share one; they take as few last-level caches as give each a physical core, and divide
/// those among them, the fastest first. Beyond that, a core may use all the CPUs of its last-level
/// cache. A job with more cores than its quota is confined to as many CPUs as the quota.
Placement place(int cores, const HostCpus& host);

/// How many physical cores the allowed CPUs belong to.
int physical_cores(const HostCpus& host);

}  // namespace tilecast::launcher
