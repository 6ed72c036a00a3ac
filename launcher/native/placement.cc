// Places a native job's cores on the host's CPUs, with hwloc.
#include "launcher/native/placement.hpp"

#include <hwloc.h>
#include <sched.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <new>
#include <utility>

#include "base/files/descriptor.hpp"
#include "base/host/cpus.hpp"

namespace tilecast::launcher {
namespace {

using HwlocTopology = std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)>;
using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

std::vector<int> cpus_in(hwloc_const_bitmap_t set) {
  std::vector<int> cpus;
  for (int cpu = hwloc_bitmap_first(set); cpu >= 0; cpu = hwloc_bitmap_next(set, cpu)) {
    cpus.push_back(cpu);
  }
  return cpus;
}

/// The host's topology, restricted to the allowed CPUs. Null if hwloc knows none of them.
HwlocTopology load(const HostCpus& host) {
  hwloc_topology_t raw = nullptr;
  if (hwloc_topology_init(&raw) != 0) throw std::bad_alloc();
  HwlocTopology topology(raw, hwloc_topology_destroy);
  const Bitmap allowed(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  for (const int cpu : host.allowed_cpus)
    hwloc_bitmap_set(allowed.get(), static_cast<unsigned>(cpu));

  // Otherwise hwloc visits every CPU, the forbidden and the busy ones too.
  hwloc_topology_set_flags(raw, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
  if (!host.synthetic.empty()) {
    base::checked(hwloc_topology_set_synthetic(raw, host.synthetic.c_str()), "no such topology");
  }
  if (hwloc_topology_load(raw) != 0 ||
      hwloc_topology_restrict(raw, allowed.get(), HWLOC_RESTRICT_FLAG_REMOVE_CPULESS) != 0) {
    topology.reset();
  }
  return topology;
}

/// The last-level cache of a CPU; its package or the machine if hwloc knows no cache.
hwloc_obj_t last_cache(hwloc_obj_t cpu) {
  hwloc_obj_t cache = nullptr;
  hwloc_obj_t object = cpu;
  for (; object->parent != nullptr && object->type != HWLOC_OBJ_PACKAGE; object = object->parent) {
    if (hwloc_obj_type_is_dcache(object->type) != 0) cache = object;
  }
  return cache != nullptr ? cache : object;
}

/// CPUs count as physical cores if hwloc knows of none.
int physical_cores(hwloc_topology_t topology, hwloc_obj_t object) {
  const int cores =
      hwloc_get_nbobjs_inside_cpuset_by_type(topology, object->cpuset, HWLOC_OBJ_CORE);
  return cores > 0 ? cores : hwloc_bitmap_weight(object->cpuset);
}

/// The fewest neighbouring last-level caches that hold the job, or all of them.
std::vector<hwloc_obj_t> choose_caches(hwloc_topology_t topology, int cores, int current_cpu) {
  hwloc_obj_t cpu = hwloc_get_pu_obj_by_os_index(topology, static_cast<unsigned>(current_cpu));
  hwloc_obj_t root =
      last_cache(cpu != nullptr ? cpu : hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0));
  while (root->parent != nullptr && physical_cores(topology, root) < cores) root = root->parent;

  std::vector<hwloc_obj_t> caches;
  cpu = nullptr;
  for (int found = 0; found < cores;) {
    cpu = hwloc_get_next_obj_inside_cpuset_by_type(topology, root->cpuset, HWLOC_OBJ_PU, cpu);
    if (cpu == nullptr) break;
    if (!caches.empty() && caches.back() == last_cache(cpu)) continue;
    caches.push_back(last_cache(cpu));
    found += physical_cores(topology, caches.back());
  }
  return caches;
}

/// Every CPU below the caches, in the order of the topology.
std::vector<hwloc_obj_t> cpus_below(hwloc_topology_t topology,
                                    const std::vector<hwloc_obj_t>& caches) {
  std::vector<hwloc_obj_t> cpus;
  hwloc_obj_t cpu = nullptr;
  while ((cpu = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, cpu)) != nullptr) {
    if (std::find(caches.begin(), caches.end(), last_cache(cpu)) != caches.end()) {
      cpus.push_back(cpu);
    }
  }
  return cpus;
}

/// Higher for the faster kinds of core in a hybrid processor; -1 if hwloc cannot tell.
int speed_of(hwloc_topology_t topology, hwloc_obj_t cpu) {
  int speed = -1;
  if (const int kind = hwloc_cpukinds_get_by_cpuset(topology, cpu->cpuset, 0); kind >= 0) {
    hwloc_cpukinds_get_info(topology, static_cast<unsigned>(kind), nullptr, &speed, nullptr,
                            nullptr, 0);
  }
  return speed;
}

/// One CPU for each core, as rising indices into `cpus`. No physical core gives a second thread
/// before all have given their first. `hwloc_distrib` does not ensure that: it weighs by threads.
std::vector<std::size_t> choose_cpus(hwloc_topology_t topology,
                                     const std::vector<hwloc_obj_t>& cpus, std::size_t cores) {
  std::map<std::pair<unsigned, int>, std::vector<std::size_t>> by_preference;
  for (std::size_t index = 0; index < cpus.size(); ++index) {
    hwloc_obj_t cpu = cpus[index];
    const unsigned thread = cpu->parent->type == HWLOC_OBJ_CORE ? cpu->sibling_rank : 0;
    by_preference[{thread, -speed_of(topology, cpu)}].push_back(index);
  }
  std::vector<std::size_t> chosen;
  for (const auto& [preference, equals] : by_preference) {
    const std::size_t count = std::min(cores - chosen.size(), equals.size());
    for (std::size_t i = 0; i < count; ++i) chosen.push_back(equals[i * equals.size() / count]);
  }
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

/// The last-level cache of a CPU, and its NUMA node.
std::pair<hwloc_obj_t, int> locality_of(hwloc_obj_t cpu) {
  return {last_cache(cpu), hwloc_bitmap_first(cpu->nodeset)};
}

/// Gives each CPU to the core before it, or else after it, if that has the same locality. So a
/// physical core stays whole, and the kernel can move a core away from another program.
std::vector<std::vector<int>> divide(const std::vector<hwloc_obj_t>& cpus,
                                     const std::vector<std::size_t>& chosen) {
  std::vector<std::vector<int>> shares(chosen.size());
  std::size_t before = 0;
  for (std::size_t index = 0; index < cpus.size(); ++index) {
    if (before + 1 < chosen.size() && chosen[before + 1] == index) ++before;
    for (std::size_t core = before; core < std::min(before + 2, chosen.size()); ++core) {
      if (locality_of(cpus[chosen[core]]) != locality_of(cpus[index])) continue;
      shares[core].push_back(static_cast<int>(cpus[index]->os_index));
      break;
    }
  }
  for (std::vector<int>& share : shares) std::sort(share.begin(), share.end());
  return shares;
}

/// Numbers things from 0, in the order in which they first come up.
template <class T>
int number_of(std::vector<T>& seen, T thing) {
  if (std::find(seen.begin(), seen.end(), thing) == seen.end()) seen.push_back(thing);
  return static_cast<int>(std::find(seen.begin(), seen.end(), thing) - seen.begin());
}

Placement place_on_allowed_cpus(int cores, const HostCpus& host) {
  const auto count = static_cast<std::size_t>(cores);
  Placement placement = {.config = {.cores = cores, .processors = host.usable()},
                         .cpus = {count, host.allowed_cpus}};
  const HwlocTopology topology =
      cores > 1 ? load(host) : HwlocTopology(nullptr, hwloc_topology_destroy);
  if (!topology) return placement;

  mpb::shm::JobConfig& config = placement.config;
  config.processors = std::min(hwloc_get_nbobjs_by_type(topology.get(), HWLOC_OBJ_PU), host.quota);
  hwloc_obj_t level_2 = hwloc_get_obj_by_type(topology.get(), HWLOC_OBJ_L2CACHE, 0);
  if (level_2 != nullptr && level_2->attr->cache.size > 0) {
    config.cache_bytes = level_2->attr->cache.size;
  }

  const std::vector<hwloc_obj_t> cpus =
      cpus_below(topology.get(), choose_caches(topology.get(), cores, host.current_cpu));
  std::vector<std::size_t> chosen;
  if (count <= cpus.size()) {
    chosen = choose_cpus(topology.get(), cpus, count);
    placement.cpus = divide(cpus, chosen);
  } else {
    for (std::size_t core = 0; core < count; ++core) {
      chosen.push_back(core * cpus.size() / count);
      placement.cpus[core] = cpus_in(last_cache(cpus[chosen.back()])->cpuset);
    }
  }

  std::vector<hwloc_obj_t> columns;
  std::vector<int> rows;
  for (const std::size_t index : chosen) {
    const auto [cache, node] = locality_of(cpus[index]);
    config.tiles.push_back({number_of(columns, cache), number_of(rows, node)});
  }
  return placement;
}

/// One CPU from each share of a job as large as the quota. Which one depends on the current CPU,
/// so that the jobs of several containers spread out.
std::vector<int> cpus_for_quota(const HostCpus& host) {
  const std::vector<std::vector<int>> shares = place_on_allowed_cpus(host.quota, host).cpus;
  std::size_t offset = 0;
  for (const std::vector<int>& share : shares) {
    const auto current = std::find(share.begin(), share.end(), host.current_cpu);
    if (current != share.end()) offset = static_cast<std::size_t>(current - share.begin());
  }
  std::vector<int> cpus;
  for (const std::vector<int>& share : shares) {
    // Without a topology, every share is the same.
    if (!cpus.empty() && share == shares.front()) ++offset;
    cpus.push_back(share[offset % share.size()]);
  }
  return cpus;
}

}  // namespace

HostCpus HostCpus::current() {
  return {.allowed_cpus = base::allowed_cpus(),
          .current_cpu = sched_getcpu(),
          .quota = base::cpu_quota()};
}

int HostCpus::usable() const { return std::min(static_cast<int>(allowed_cpus.size()), quota); }

Placement place(int cores, const HostCpus& host) {
  if (cores <= host.quota || std::ssize(host.allowed_cpus) <= host.quota) {
    return place_on_allowed_cpus(cores, host);
  }
  // On a CPU of its own a core that yields still runs, and waiting would use up the quota.
  HostCpus confined = host;
  confined.allowed_cpus = cpus_for_quota(host);
  return place_on_allowed_cpus(cores, confined);
}

int physical_cores(const HostCpus& host) {
  const HwlocTopology topology = load(host);
  if (!topology) return static_cast<int>(host.allowed_cpus.size());
  return physical_cores(topology.get(), hwloc_get_root_obj(topology.get()));
}

}  // namespace tilecast::launcher
