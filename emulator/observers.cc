// Which observers a job gets.
#include "emulator/observer.hpp"

namespace tilecast::emulator {

Observers make_observers(const Job& job) {
  if (job.conditions.check || !job.trace.empty()) {
    throw std::invalid_argument("this build has no checker and no tracer");
  }
  return {};
}

}  // namespace tilecast::emulator
