// Finds the control groups, of version 1 or 2, whose limits bind this process. See cgroups(7).
#pragma once

#include <string>
#include <vector>

namespace tilecast::base {

/// The folder of the process's group, and of each enclosing group that is mounted, for a controller
/// such as "cpu". `groups` and `mounts` are the texts of /proc/self/cgroup and mountinfo.
std::vector<std::string> group_folders(const std::string& controller, const std::string& groups,
                                       const std::string& mounts);

/// The same for this process. `root` is where /proc and /sys are, and begins each folder.
std::vector<std::string> own_group_folders(const std::string& controller, const std::string& root);

}  // namespace tilecast::base
