// /proc/self/cgroup and mountinfo, in one text: the folders lead up to a mount, and never past it.
#include "base/host/control_groups.hpp"

#include <string>
#include <vector>

#include "tests/fuzz/target.hpp"

void fuzz(std::string_view text) {
  using tilecast::base::group_folders;
  const std::string both(text);
  group_folders("cpu", both, both);
  const std::vector<std::string> folders = group_folders("cpu", both, "1 1 0:1 / /m - cgroup2 a b");
  for (const std::string& folder : folders) {
    require((folder + '/').starts_with("/m/"), "a folder is under the mount");
    require((folder + '/').find("/../") == std::string::npos, "no folder leads up");
  }
  require(folders.empty() || folders.back() == "/m", "the last folder is the mount");
}
