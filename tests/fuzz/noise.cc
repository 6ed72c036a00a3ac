// The noise option. Whatever it accepts must be noise under which time moves forward.
#include <stdexcept>

#include "emulator/job/job.hpp"
#include "tests/fuzz/target.hpp"

void fuzz(std::string_view text) {
  namespace emulator = tilecast::emulator;
  emulator::Noise noise;
  try {
    noise = emulator::parse_noise(text);
  } catch (const std::invalid_argument&) {
    return;
  }
  require(noise.count > 0, "there is a kind");
  for (const auto [period, length] : noise.kinds()) {
    require(length >= 0 && length < period, "each kind leaves some time");
  }
  const emulator::Interruptions interruptions(noise, 0, 0);
  const emulator::Picoseconds resumes = interruptions.finish(1'000'000, 0);
  require(resumes >= 1'000'000 && interruptions.finish(resumes, 0) == resumes,
          "a core that resumes can run");
  require(interruptions.finish(1'000'000, 100) >= resumes + 100, "work takes its time");
}
