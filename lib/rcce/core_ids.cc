// The chip's numbers for a job's cores, which differ from the ranks if a host file chose them.
#include "lib/rcce/core_ids.hpp"

#include <bit>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <span>

#include "base/host/process_wide.hpp"
#include "lib/rcce/session.hpp"
#include "mpb/scc/job.hpp"

TILECAST_PROCESS_WIDE int RC_COREID[tilecast::rcce::max_cores];
int RC_MY_COREID = 0;

namespace tilecast::rcce {
namespace {

void read_list(const char* text, std::span<int> ids) {
  for (int& id : ids) {
    char* end = nullptr;
    const long number = std::strtol(text, &end, 10);
    if (end == text) return;
    id = static_cast<int>(number);
    text = end;
  }
}

void read_scc_job(const char* text, std::span<int> ids) {
  const std::optional<mpb::scc::Job> job = mpb::scc::read_job(text);
  if (!job || std::popcount(job->cores) != std::ssize(ids)) return;
  std::uint64_t rest = job->cores;
  for (int& id : ids) {
    id = std::countr_zero(rest);
    rest &= rest - 1;
  }
}

}  // namespace

void init_core_ids() {
  if (cores() > max_cores) backend().fail("RCCE runs on at most ", max_cores, " cores");
  const std::span ids(RC_COREID, static_cast<std::size_t>(cores()));
  std::iota(ids.begin(), ids.end(), 0);
  if (const char* job = std::getenv(mpb::scc::job_variable)) {
    read_scc_job(job, ids);
  } else if (const char* list = std::getenv(core_ids_variable)) {
    read_list(list, ids);
  }
  RC_MY_COREID = RC_COREID[self()];
}

}  // namespace tilecast::rcce
