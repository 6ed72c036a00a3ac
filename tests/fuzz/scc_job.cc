// The job that an SCC core finds in its environment.
#include "mpb/scc/job.hpp"
#include "tests/fuzz/target.hpp"

void fuzz(std::string_view text) {
  const auto job = tilecast::mpb::scc::read_job(text);
  if (!job) return;
  require(text.find_first_not_of("0123456789:") == text.npos, "a job is digits and colons");
  require(job->cores != 0 && job->cores >> 48 == 0, "its cores are on the chip");
}
