// No other file includes Eigen, because it is slow to compile.
#include "bench/calibrate/least_squares.hpp"

#include <eigen3/Eigen/Cholesky>
#include <numeric>

namespace tilecast::bench::calibration {

Vector damped_least_squares(const std::vector<Vector>& columns, const Vector& residuals,
                            double damping) {
  const auto count = std::ssize(columns);
  const auto column = [&](Eigen::Index index) -> const Vector& {
    return columns[static_cast<std::size_t>(index)];
  };
  const auto dot = [](const Vector& left, const Vector& right) {
    return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
  };
  Eigen::MatrixXd normal(count, count);
  Eigen::VectorXd descent(count);
  for (Eigen::Index i = 0; i < count; ++i) {
    for (Eigen::Index j = 0; j <= i; ++j) normal(i, j) = normal(j, i) = dot(column(i), column(j));
    normal(i, i) += damping;
    descent(i) = -dot(column(i), residuals);
  }
  const Eigen::VectorXd step = normal.ldlt().solve(descent);
  return {step.data(), step.data() + count};
}

}  // namespace tilecast::bench::calibration
