#include "base/host/control_groups.hpp"

#include <charconv>
#include <optional>
#include <sstream>

#include "base/host/kernel_files.hpp"

namespace tilecast::base {
namespace {

bool lists(const std::string& list, const std::string& item) {
  return (',' + list + ',').find(',' + item + ',') != std::string::npos;
}

/// So that the top group is "", and a path joins another without a double slash.
std::string without_last_slash(std::string path) {
  if (path.ends_with('/')) path.pop_back();
  return path;
}

/// In mountinfo, a space or a backslash is a backslash and three octal digits.
std::string unescape(std::string path) {
  for (std::size_t at = 0; at + 4 <= path.size(); ++at) {
    if (path[at] != '\\') continue;
    unsigned char code = 0;
    std::from_chars(path.data() + at + 1, path.data() + at + 4, code, 8);
    path.replace(at, 4, 1, static_cast<char>(code));
  }
  return path;
}

struct Group {
  std::string path;
  bool version_1 = false;
};

/// A controller belongs to version 2 unless a hierarchy of version 1 has it.
std::optional<Group> group_of(const std::string& controller, const std::string& groups) {
  std::optional<Group> unified;
  std::istringstream lines(groups);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    std::string hierarchy;
    std::string controllers;
    std::string path;
    std::getline(std::getline(std::getline(fields, hierarchy, ':'), controllers, ':'), path);
    if (!path.starts_with('/')) continue;
    if (lists(controllers, controller)) return Group{without_last_slash(path), true};
    if (hierarchy == "0") unified = Group{without_last_slash(path), false};
  }
  return unified;
}

struct Mount {
  std::string group;  ///< The group that is seen at `folder`. In a container, often its own.
  std::string folder;
  std::string type;
  std::string options;
};

Mount parse_mount(const std::string& line) {
  Mount mount;
  std::istringstream fields(line);
  std::string skipped;
  fields >> skipped >> skipped >> skipped >> mount.group >> mount.folder;
  while (fields >> skipped && skipped != "-") {
  }
  fields >> mount.type >> skipped >> mount.options;
  mount.group = without_last_slash(unescape(mount.group));
  mount.folder = unescape(mount.folder);
  return mount;
}

}  // namespace

std::vector<std::string> group_folders(const std::string& controller, const std::string& groups,
                                       const std::string& mounts) {
  std::vector<std::string> folders;
  const std::optional<Group> group = group_of(controller, groups);
  std::istringstream lines(mounts);
  for (std::string line; group && std::getline(lines, line);) {
    const Mount mount = parse_mount(line);
    const bool serves = group->version_1
                            ? mount.type == "cgroup" && lists(mount.options, controller)
                            : mount.type == "cgroup2";
    if (!serves || !(group->path + '/').starts_with(mount.group + '/')) continue;
    std::string below = group->path.substr(mount.group.size());
    // A group outside this process's cgroup namespace has a path that leads up.
    if ((below + '/').find("/../") != std::string::npos) continue;
    for (; !below.empty(); below.erase(below.rfind('/'))) folders.push_back(mount.folder + below);
    folders.push_back(mount.folder);
  }
  return folders;
}

std::vector<std::string> own_group_folders(const std::string& controller, const std::string& root) {
  std::vector<std::string> folders =
      group_folders(controller, kernel_text(root + "/proc/self/cgroup"),
                    kernel_text(root + "/proc/self/mountinfo"));
  for (std::string& folder : folders) folder.insert(0, root);
  return folders;
}

}  // namespace tilecast::base
