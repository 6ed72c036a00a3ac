// What `tilecast calibrate` tells its user of a fit.
#pragma once

#include <string>

#include "bench/calibrate/calibrate.hpp"

namespace tilecast::cli {

/// Where each key's value comes from, and the errors. With `all_rows`, every timing's error too.
std::string summary_of(const bench::calibration::Calibration& calibration, bool all_rows);

}  // namespace tilecast::cli
