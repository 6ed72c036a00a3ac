// Lists what the cores are doing, for deadlock and timeout reports.
#include "launcher/processes/machine.hpp"

#include <utility>

namespace tilecast::launcher {

std::string list_activities(Machine& machine) {
  std::string list;
  std::string activity = machine.activity(0);
  for (int first = 0, next = 1; next <= machine.cores(); ++next) {
    std::string following = next < machine.cores() ? machine.activity(next) : "";
    if (next < machine.cores() && following == activity) continue;
    list += next - first == 1 ? "\n  core " : "\n  each of cores " + std::to_string(first) + " to ";
    list += std::to_string(next - 1) + ' ' + std::exchange(activity, std::move(following));
    first = next;
  }
  return list;
}

}  // namespace tilecast::launcher
