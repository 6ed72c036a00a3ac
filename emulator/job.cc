// What a job may ask of its chip.
#include "emulator/job.hpp"

namespace tilecast::emulator {

void check_job(const Job& job) {
  const Description& chip = job.layout.description();
  if (job.conditions.offload && chip.offload.issue_factor == 0) {
    throw std::invalid_argument("the chip " + chip.name +
                                " has no offload engine; mesh and torus have one, and --set "
                                "offload.issue_factor=4 adds one to any chip");
  }
  const Noise noise = job.conditions.noise;
  if (noise.length < 0 || (noise.length > 0 && noise.length >= noise.period)) {
    throw std::invalid_argument("the length of the noise must be less than its period");
  }
}

}  // namespace tilecast::emulator
