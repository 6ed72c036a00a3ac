// Which CPUs a process may use, and how much of their time.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace tilecast::base {

/// The affinity of a process, by default of this one, as the operating system numbers CPUs. Throws
/// `std::system_error`.
std::vector<int> allowed_cpus(pid_t process = 0);

/// Sets this process's affinity. If the system refuses, it stays unchanged.
void bind_to(const std::vector<int>& cpus);

/// The tightest quota of any enclosing control group, in CPUs and rounded up, or `INT_MAX`. `root`
/// is where /proc and /sys are.
int cpu_quota(const std::string& root = "");

/// How many CPUs this process can keep busy: the allowed ones, or fewer under a quota.
int usable_cpus();

}  // namespace tilecast::base
