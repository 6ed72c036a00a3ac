// Places a native job's cores on the host's CPUs, with hwloc.
#include "launcher/native/placement.hpp"

#include <hwloc.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <new>

#include "base/files/descriptor.hpp"

namespace tilecast::launcher {
namespace {

using HwlocTopology = std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)>;
using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

/// One `cpu_set_t` holds 1,024 CPUs, and Linux allows 8,192.
using CpuMask = std::array<cpu_set_t, 8>;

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

/// Numbers things from 0, in the order in which they first come up.
template <class T>
int number_of(std::vector<T>& seen, T thing) {
  if (std::find(seen.begin(), seen.end(), thing) == seen.end()) seen.push_back(thing);
  return static_cast<int>(std::find(seen.begin(), seen.end(), thing) - seen.begin());
}

}  // namespace

HostCpus HostCpus::current() {
  CpuMask mask{};
  base::checked(sched_getaffinity(0, sizeof mask, mask.data()),
                "cannot tell which CPUs are allowed");
  HostCpus host = {.allowed_cpus = {}, .current_cpu = sched_getcpu()};
  for (std::size_t cpu = 0; cpu < 8 * sizeof mask; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) {
      host.allowed_cpus.push_back(static_cast<int>(cpu));
    }
  }
  return host;
}

Placement place(int cores, const HostCpus& host) {
  const auto count = static_cast<std::size_t>(cores);
  Placement placement = {
      .config = {.cores = cores, .processors = static_cast<int>(host.allowed_cpus.size())},
      .cpus = {count, host.allowed_cpus}};
  const HwlocTopology topology =
      cores > 1 ? load(host) : HwlocTopology(nullptr, hwloc_topology_destroy);
  if (!topology) return placement;

  mpb::shm::JobConfig& config = placement.config;
  config.processors = hwloc_get_nbobjs_by_type(topology.get(), HWLOC_OBJ_PU);
  hwloc_obj_t level_2 = hwloc_get_obj_by_type(topology.get(), HWLOC_OBJ_L2CACHE, 0);
  if (level_2 != nullptr && level_2->attr->cache.size > 0) {
    config.cache_bytes = level_2->attr->cache.size;
  }

  std::vector<hwloc_obj_t> caches = choose_caches(topology.get(), cores, host.current_cpu);
  std::vector<hwloc_cpuset_t> shares(count);
  hwloc_distrib(topology.get(), caches.data(), static_cast<unsigned>(caches.size()), shares.data(),
                static_cast<unsigned>(cores), INT_MAX, 0);

  std::vector<hwloc_obj_t> columns;
  std::vector<int> rows;
  for (std::size_t core = 0; core < count; ++core) {
    const Bitmap share(shares[core], hwloc_bitmap_free);
    hwloc_obj_t cpu =
        hwloc_get_obj_inside_cpuset_by_type(topology.get(), share.get(), HWLOC_OBJ_PU, 0);
    hwloc_obj_t cache = last_cache(cpu);
    placement.cpus[core] = cpus_in(cores <= config.processors ? share.get() : cache->cpuset);
    config.tiles.push_back(
        {number_of(columns, cache), number_of(rows, hwloc_bitmap_first(cpu->nodeset))});
  }
  return placement;
}

void bind_to(const std::vector<int>& cpus) {
  CpuMask mask{};
  for (const int cpu : cpus) CPU_SET_S(static_cast<std::size_t>(cpu), sizeof mask, mask.data());
  sched_setaffinity(0, sizeof mask, mask.data());
}

}  // namespace tilecast::launcher
