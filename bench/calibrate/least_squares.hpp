// Linear least squares with damping: the inner step of Levenberg and Marquardt's method.
#pragma once

#include <vector>

namespace tilecast::bench::calibration {

using Vector = std::vector<double>;

/// The x that minimises |residuals + sum of x[i] columns[i]|^2 + damping |x|^2, for a damping above
/// zero.
Vector damped_least_squares(const std::vector<Vector>& columns, const Vector& residuals,
                            double damping);

}  // namespace tilecast::bench::calibration
