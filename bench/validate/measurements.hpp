// Published measurements of real chips, each with the experiment that repeats it on the emulator.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "emulator/chip/description.hpp"

namespace tilecast::bench {

struct Measurement {
  std::string what;
  double measured = 0;
  bool calibration = true;  ///< This point was used to fit the chip's file.
  std::function<double(const emulator::Description&)> emulate;
};

struct MeasurementSet {
  const char* chip = "";
  const char* title = "";  ///< What was measured, and by whom.
  const char* unit = "";
  std::vector<Measurement> measurements;
};

std::vector<MeasurementSet> published_measurements();

}  // namespace tilecast::bench
