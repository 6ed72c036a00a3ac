// Which CPUs each core of a native job may use.
#pragma once

#include <string>
#include <vector>

#include "mpb/shm/shared_state.hpp"

namespace tilecast::launcher {

struct HostCpus {
  std::vector<int> allowed_cpus;  ///< As the operating system numbers them.
  int current_cpu = 0;            ///< A small job stays near it, so that several jobs spread out.
  std::string synthetic = {};     ///< A synthetic topology, in hwloc's notation, or empty.

  static HostCpus current();
};

struct Placement {
  mpb::shm::JobConfig config;
  std::vector<std::vector<int>> cpus;  ///< By core. Always some of the allowed ones.
};

/// Cores that share a cache or a NUMA node have consecutive ranks. While there are enough CPUs, no
/// two cores share one; they take as few last-level caches as give each a physical core, and divide
/// those among them. Beyond that, a core may use all the CPUs of its last-level cache.
Placement place(int cores, const HostCpus& host);

/// Sets this process's CPU affinity. If the system refuses, it stays unchanged.
void bind_to(const std::vector<int>& cpus);

}  // namespace tilecast::launcher
