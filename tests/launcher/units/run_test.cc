// The parts of the launcher that are pure functions: placement on made-up hosts, and whole lines.
#include <hwloc.h>

#include <cstdlib>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "launcher/native/placement.hpp"
#include "launcher/processes/line_merger.hpp"
#include "tests/catch.hpp"

namespace tilecast::launcher {
namespace {

using Cpus = std::vector<std::vector<int>>;
using Tiles = std::vector<mpb::Tile>;

std::vector<int> first_cpus(std::size_t count) {
  std::vector<int> cpus(count);
  std::iota(cpus.begin(), cpus.end(), 0);
  return cpus;
}

/// Two NUMA nodes of two caches, each with two cores. Threads n and n + 8 share a core.
HostCpus server(int current_cpu) {
  return {first_cpus(16), current_cpu,
          "pack:2 [numa] l3:2 l2:2(size=1MiB) core:1 "
          "pu:2(indexes=0,8,1,9,2,10,3,11,4,12,5,13,6,14,7,15)"};
}

TEST_CASE("a small job takes whole physical cores of the cache where it was started") {
  const Placement placement = place(2, server(/*current_cpu=*/14));
  CHECK(placement.cpus == Cpus{{6, 14}, {7, 15}});
  CHECK(placement.config.tiles == Tiles{{0, 0}, {0, 0}});
  CHECK(placement.config.processors == 16);
  CHECK(placement.config.cache_bytes == 1 << 20);
  CHECK(place(4, server(5)).cpus == Cpus{{4, 12}, {5, 13}, {6, 14}, {7, 15}});
  CHECK(place(1, server(5)).cpus == Cpus{first_cpus(16)});
}

TEST_CASE("ranks that share a cache or a NUMA node are neighbours") {
  const Placement placement = place(6, server(0));
  CHECK(placement.cpus == Cpus{{0, 8}, {1, 9}, {2, 10}, {3, 11}, {4, 12}, {5, 13}});
  CHECK(placement.config.tiles == Tiles{{0, 0}, {0, 0}, {1, 0}, {1, 0}, {2, 1}, {2, 1}});
}

TEST_CASE("no two cores share a CPU while there are enough") {
  const int cores = GENERATE(range(2, 17));
  std::vector<int> users(16);
  for (const std::vector<int>& cpus : place(cores, server(3)).cpus) {
    CHECK(!cpus.empty());
    for (const int cpu : cpus) CHECK(++users[static_cast<std::size_t>(cpu)] == 1);
  }
}

TEST_CASE("more cores than CPUs are spread evenly over the caches") {
  const Placement placement = place(48, server(9));
  for (int core = 0; core < 48; ++core) {
    const int cache = core / 12;
    const auto index = static_cast<std::size_t>(core);
    CHECK(placement.config.tiles[index] == mpb::Tile{cache, cache / 2});
    CHECK(placement.cpus[index] ==
          std::vector{2 * cache, 2 * cache + 1, 2 * cache + 8, 2 * cache + 9});
  }
}

TEST_CASE("cores stay inside the allowed CPUs, whatever the topology") {
  HostCpus host = server(0);
  host.allowed_cpus = {3, 12, 13};
  CHECK(place(3, host).cpus == Cpus{{3}, {12}, {13}});
  CHECK(place(3, host).config.tiles == Tiles{{0, 0}, {1, 1}, {1, 1}});
  CHECK(place(3, host).config.processors == 3);

  SECTION("no cores and no caches") { CHECK(place(2, {{1, 3}, 1, "pu:4"}).cpus == Cpus{{1}, {3}}); }
  SECTION("sparse numbers") {
    CHECK(place(2, {{70, 2000}, 70, "core:3 pu:1(indexes=4,70,2000)"}).cpus == Cpus{{70}, {2000}});
  }
  SECTION("none of them known") {
    CHECK(place(2, {{8, 9}, 8, "pu:4"}).cpus == Cpus{{8, 9}, {8, 9}});
  }
}

/// Four cores with two threads, CPUs 0 to 7, and four with one: 8, 10, 12 and 14.
HostCpus hybrid() { return {{0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14}, 0, "l3:1 core:8 pu:2"}; }

TEST_CASE("no two cores share a physical core while another is idle") {
  const int cores = GENERATE(range(2, 13));
  std::vector<std::set<int>> users(8);
  const Placement placement = place(cores, hybrid());
  for (int core = 0; core < cores; ++core) {
    REQUIRE(!placement.cpus[core].empty());
    for (const int cpu : placement.cpus[core]) users[cpu / 2].insert(core);
  }
  int shared = 0;
  for (const std::set<int>& some : users) shared += some.size() > 1 ? 1 : 0;
  CHECK(shared == std::max(0, cores - 8));
  CHECK(physical_cores(hybrid()) == 8);
}

TEST_CASE("each core gets a fast physical core while there are enough") {
  // Only XML can describe kinds of core. CPUs 4 to 7 are the fast ones.
  hwloc_topology_t topology = nullptr;
  hwloc_topology_init(&topology);
  hwloc_topology_set_synthetic(topology, "l3:1 core:8 pu:1");
  hwloc_topology_load(topology);
  hwloc_bitmap_t kind = hwloc_bitmap_alloc();
  for (const int speed : {0, 1}) {
    hwloc_bitmap_from_ulong(kind, 0xFUL << 4 * speed);
    hwloc_cpukinds_register(topology, kind, speed, 0, nullptr, 0);
  }
  const char* const scratch = std::getenv("TEST_TMPDIR");
  const std::string file = std::string(scratch != nullptr ? scratch : "/tmp") + "/hybrid.xml";
  hwloc_topology_export_xml(topology, file.c_str(), 0);
  hwloc_bitmap_free(kind);
  hwloc_topology_destroy(topology);

  setenv("HWLOC_XMLFILE", file.c_str(), 1);
  CHECK(place(4, {first_cpus(8)}).cpus == Cpus{{0, 1, 2, 3, 4}, {5}, {6}, {7}});
  CHECK(place(6, {first_cpus(8)}).cpus == Cpus{{0, 1}, {2, 3}, {4}, {5}, {6}, {7}});
  unsetenv("HWLOC_XMLFILE");
}

TEST_CASE("under a CPU quota, a job keeps no more CPUs busy than the quota") {
  HostCpus host = {first_cpus(64), 37, "l3:2 core:16 pu:2", /*quota=*/2};
  CHECK(host.usable() == 2);
  CHECK(place(2, host).config.processors == 2);
  CHECK(place(2, host).cpus[0].size() == 16);  // Within its quota, it may move about.
  // The current CPU, and its like in the other half of the cache.
  CHECK(place(64, host).cpus == Cpus(64, {37, 53}));
  CHECK(place(64, host).config.processors == 2);
  host.quota = 1;
  CHECK(place(3, host).cpus == Cpus(3, {37}));
  host.quota = 100;
  CHECK(host.usable() == 64);
  CHECK(place(200, host).config.processors == 64);
  // hwloc knows none of these CPUs.
  CHECK(place(3, {{8, 9, 10, 11}, 9, "pu:4", 2}).cpus == Cpus(3, {9, 10}));
}

TEST_CASE("a line is held until it is whole, and tagged once") {
  LineMerger merger;
  LineSource first = {"[0] ", ""};
  LineSource second = {"[1] ", ""};
  CHECK(merger.add(first, "ab").empty());
  CHECK(merger.add(second, "x\n\ny") == "[1] x\n[1] \n");
  CHECK(merger.add(first, "c\nname? ") == "[0] abc\n");
  CHECK(merger.flush(first) == "[0] name? ");

  SECTION("a line that was shown early goes on") { CHECK(merger.add(first, "Ada\n") == "Ada\n"); }
  SECTION("another core does not write into it") {
    CHECK(merger.add(second, "\n") == "\n[1] y\n");
    CHECK(merger.add(first, "Ada\n") == "[0] Ada\n");
  }
}

TEST_CASE("a line without end is passed on in pieces, and unchanged") {
  LineMerger merger;
  LineSource source;
  CHECK(merger.add(source, std::string(longest_whole_line, 'x')).empty());
  CHECK(merger.add(source, "x").size() == longest_whole_line + 1);
  CHECK(source.held.empty());
  CHECK(merger.add(source, "y\n") == "y\n");
}

}  // namespace
}  // namespace tilecast::launcher
