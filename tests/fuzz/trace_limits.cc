// --trace-cores and --trace-time: what is accepted shows something, and nothing else is thrown.
#include <stdexcept>

#include "emulator/job/job.hpp"
#include "tests/fuzz/target.hpp"

void fuzz(std::string_view text) {
  tilecast::emulator::TraceLimits limits;
  try {
    limits.add_cores(text);
    require(limits.last_core() >= 0 && limits.shows_core(limits.last_core()), "a range has a core");
  } catch (const std::invalid_argument&) {
    require(!limits.limits_anything(), "a refused range changes nothing");
  }
  try {
    limits.time = tilecast::emulator::parse_time_span(text);
  } catch (const std::invalid_argument&) {
    return;
  }
  require(0 <= limits.time.from && limits.time.from < limits.time.until, "a stretch is not empty");
}
