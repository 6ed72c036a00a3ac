// The host's limits, read from made-up copies of /proc and /sys; and how the launcher sleeps.
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <string>
#include <thread>
#include <vector>

#include "base/fiber/stacks.hpp"
#include "base/files/descriptor.hpp"
#include "base/host/cpus.hpp"
#include "base/host/kernel_files.hpp"
#include "base/host/memory.hpp"
#include "base/mapping/reservation.hpp"
#include "launcher/processes/poller.hpp"
#include "tests/catch.hpp"

namespace tilecast::base {
namespace {

using Catch::Contains;

constexpr std::uint64_t mib = 1 << 20;

struct FakeHost {
  FakeHost() {
    const char* const scratch = std::getenv("TEST_TMPDIR");
    root = std::string(scratch != nullptr ? scratch : "/tmp") + "/hostXXXXXX";
    REQUIRE(mkdtemp(root.data()) != nullptr);
  }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << text << '\n';
  }

  void join(const std::string& groups, const std::string& mounts) const {
    write("/proc/self/cgroup", groups);
    write("/proc/self/mountinfo", "20 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n" + mounts);
  }

  std::string root;
};

constexpr const char* version_2 = "30 20 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw";

TEST_CASE_METHOD(FakeHost, "a host that tells nothing sets no limit") {
  CHECK(cpu_quota(root) == INT_MAX);
  CHECK(spare_memory(root).bytes == UINT64_MAX);
  CHECK(total_memory(root) == UINT64_MAX);
}

TEST_CASE_METHOD(FakeHost, "the tightest enclosing group of version 2 counts") {
  write("/proc/meminfo", "MemTotal: 90 kB\nMemAvailable: 50 kB");
  join("0::/outer/in:ner", version_2);
  write("/sys/fs/cgroup/outer/in:ner/memory.max", "max");
  write("/sys/fs/cgroup/outer/in:ner/cpu.max", "max 100000");
  write("/sys/fs/cgroup/other/cpu.max", "1000 100000");
  CHECK(spare_memory(root).bytes == 50 * 1024);
  CHECK(total_memory(root) == 90 * 1024);
  CHECK(cpu_quota(root) == INT_MAX);

  write("/sys/fs/cgroup/outer/memory.max", "9000");
  write("/sys/fs/cgroup/outer/memory.stat", "anon_thp 9\nanon 1000\nfile 7000\nshmem 500");
  CHECK(spare_memory(root).bytes == 9000 - 1000 - 500);
  CHECK_THAT(spare_memory(root).where, Contains("control group"));
  CHECK(total_memory(root) == 9000);

  write("/sys/fs/cgroup/cpu.max", "400000 50000");
  CHECK(cpu_quota(root) == 8);
  write("/sys/fs/cgroup/outer/in:ner/cpu.max", "250000 100000");
  CHECK(cpu_quota(root) == 3);
  write("/sys/fs/cgroup/outer/cpu.max", "10000 100000");
  CHECK(cpu_quota(root) == 1);
}

TEST_CASE_METHOD(FakeHost, "a container of version 1 sees its own group at the top") {
  join("5:cpuset:/\n4:memory:/docker/a\\x2db/job\n3:cpu,cpuacct:/docker/a\\x2db/job\n0::/",
       "31 20 0:27 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
       "32 20 0:28 /docker/a\\134x2db /sys/fs/cgroup/cpu,cpuacct ro - cgroup none rw,cpu,cpuacct\n"
       "33 20 0:28 /docker/a /beside ro - cgroup none rw,cpu,cpuacct\n"
       "34 20 0:29 /docker/a\\134x2db /my\\040memory ro master:9 - cgroup cgroup rw,memory\n"
       "35 20 0:30 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw");
  const auto set_quota = [&](const std::string& folder, const char* time) {
    write(folder + "/cpu.cfs_quota_us", time);
    write(folder + "/cpu.cfs_period_us", "100000");
  };
  set_quota("/sys/fs/cgroup/cpuset", "100000");
  set_quota("/beside", "100000");
  set_quota("/sys/fs/cgroup/cpu,cpuacct/job", "-1");
  CHECK(cpu_quota(root) == INT_MAX);
  set_quota("/sys/fs/cgroup/cpu,cpuacct", "400000");
  CHECK(cpu_quota(root) == 4);
  set_quota("/sys/fs/cgroup/cpu,cpuacct/job", "200000");
  CHECK(cpu_quota(root) == 2);

  write("/my memory/job/memory.limit_in_bytes", "9223372036854771712");
  write("/my memory/memory.limit_in_bytes", "9000");
  write("/my memory/memory.stat", "rss 1\nshmem 2\ntotal_rss 1000\ntotal_shmem 500");
  CHECK(spare_memory(root).bytes == 9000 - 1000 - 500);
  write("/my memory/memory.stat", "hierarchical_memory_limit 4000\ntotal_rss 1000");
  CHECK(spare_memory(root).bytes == 4000 - 1000);
  CHECK(total_memory(root) == 4000);
}

TEST_CASE_METHOD(FakeHost, "a group outside the namespace is not bound by the namespace's top") {
  write("/sys/fs/cgroup/cpu.max", "200000 100000");
  join("0::/", version_2);
  CHECK(cpu_quota(root) == 2);
  join("0::/../elsewhere", version_2);
  CHECK(cpu_quota(root) == INT_MAX);
}

TEST_CASE_METHOD(FakeHost, "strict overcommit is a limit, and is named") {
  write("/proc/meminfo", "MemAvailable: 8192 kB\nCommitLimit: 4096 kB\nCommitted_AS: 1024 kB");
  write("/proc/sys/vm/overcommit_memory", "0");
  CHECK(spare_memory(root).bytes == 8 * mib);
  CHECK(mapping_advice(5 * mib, Protection::writable, root).empty());

  write("/proc/sys/vm/overcommit_memory", "2");
  CHECK(limits_address_space(root));
  CHECK(spare_memory(root).bytes == 3 * mib);
  CHECK_THAT(spare_memory(root).where, Contains("vm.overcommit_memory=2"));
  CHECK_THAT(mapping_advice(5 * mib, Protection::writable, root),
             Contains("vm.overcommit_memory=2") && Contains("3 MiB") && !Contains("ulimit"));
  CHECK(mapping_advice(5 * mib, Protection::none, root).empty());
}

TEST_CASE("a mapping that fails blames a ulimit only if it exceeds that one") {
  const auto [resource, option] =
      GENERATE(table<int, std::string>({{RLIMIT_AS, "ulimit -v"}, {RLIMIT_DATA, "ulimit -d"}}));
  rlimit before{};
  getrlimit(resource, &before);
  const rlimit limit{rlim_t{1} << 61U, before.rlim_max};
  REQUIRE(setrlimit(resource, &limit) == 0);
  CHECK(limits_address_space());
  // No processor has so much address space.
  CHECK_THROWS_WITH(Reservation(std::size_t{1} << 60U, "a test"), !Contains("ulimit"));
  CHECK_THROWS_WITH(Reservation(std::size_t{1} << 62U, "a test"), Contains(option));
  CHECK_THROWS_WITH(Stacks(std::size_t{1} << 29U, 0), Contains("stacks") && !Contains(option));
  setrlimit(resource, &before);
}

// Linux shows no thread's own state of waiting for I/O, so this checks for its cause.
TEST_CASE("an idle launcher does not sleep in io_uring_enter, which counts as waiting for I/O") {
  const Descriptor event(eventfd(0, EFD_CLOEXEC));
  std::promise<pid_t> waiter;
  auto ready = std::async(std::launch::async, [&] {
    const auto poller = launcher::Poller::create(1);
    poller->watch(event.get(), 7);
    waiter.set_value(gettid());
    std::vector<std::size_t> tags;
    while (tags.empty()) tags = poller->wait(std::chrono::hours(1));
    return tags;
  });
  // The file holds "running", or the call in which the thread sleeps.
  const std::string path =
      "/proc/self/task/" + std::to_string(waiter.get_future().get()) + "/syscall";
  while (kernel_number(path).value_or(SYS_futex) == SYS_futex && !kernel_text(path).empty()) {
    std::this_thread::yield();
  }
  CHECK(kernel_number(path).value_or(SYS_io_uring_enter) != SYS_io_uring_enter);
  eventfd_write(event.get(), 1);
  CHECK(ready.get() == std::vector<std::size_t>{7});
}

}  // namespace
}  // namespace tilecast::base
