// Says what a blocked core waits for, in the program's terms, from the call logs of all cores.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "mpb/report/call_log.hpp"

namespace tilecast::mpb {

/// Such as "core 3" or "cores 0-2, 5". They are in ascending order.
std::string name_cores(std::span<const int> cores);

struct JobLogs {
  int cores = 0;
  std::function<const CallLog&(int core)> of;
};

/// What follows "waits in CALL for ", such as "core 0 to send a message with tag 2". `flags` says
/// which flag or lock the core waits for, and stands where the logs tell nothing better.
std::string describe_wait(const JobLogs& logs, int core, const std::string& flags);
/// What follows "polls in CALL": " for " and the same, or nothing if the call itself says it all.
std::string describe_poll(const JobLogs& logs, int core);

}  // namespace tilecast::mpb
