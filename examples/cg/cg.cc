// Conjugate gradients for Poisson's equation on a square, with a block of its points on each core.
// An iteration has one halo exchange and two allreduces. Build it with tilecast-count, so that an
// emulated chip charges for the arithmetic.
//
//   cg [POINTS [ITERATIONS]]
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <span>
#include <string_view>
#include <tilecast/tilecast.hpp>
#include <vector>

namespace {

/// A block's values row by row, within a border. The border is zero at the edge of the square.
using Vector = std::vector<double>;

/// One core's rows or columns.
struct Range {
  Range(std::size_t side, int part, int parts)
      : first(side * static_cast<std::size_t>(part) / static_cast<std::size_t>(parts)),
        count(side * static_cast<std::size_t>(part + 1) / static_cast<std::size_t>(parts) - first) {
  }

  std::size_t first;
  std::size_t count;
};

/// The matrix of the five-point stencil, and the operations on vectors that go with it.
class Poisson {
 public:
  Poisson(tilecast::Team& world, tilecast::Grid<2>& grid, std::size_t side)
      : world_(world),
        grid_(grid),
        rows_(side, grid.coordinates()[0], grid.extents()[0]),
        columns_(side, grid.coordinates()[1], grid.extents()[1]),
        stride_(columns_.count + 2) {
    for (Vector& column : edges_) column.resize(rows_.count);
  }

  [[nodiscard]] Vector zeros() const { return Vector((rows_.count + 2) * stride_); }

  /// The same whatever the number of cores.
  [[nodiscard]] Vector known_solution() const {
    Vector x = zeros();
    for_each_point([&](std::size_t at) {
      const std::size_t row = rows_.first + at / stride_;
      const std::size_t column = columns_.first + at % stride_;
      x[at] = static_cast<double>((row * 7919 + column * column) % 101) / 100;
    });
    return x;
  }

  /// y = A x
  void multiply(Vector& x, Vector& y) {
    fill_border(x);
    const auto region = world_.region("stencil");
    for_each_point([&](std::size_t at) {
      y[at] = 4 * x[at] - x[at - 1] - x[at + 1] - x[at - stride_] - x[at + stride_];
    });
  }

  [[nodiscard]] double dot(const Vector& x, const Vector& y) const {
    const auto region = world_.region("dot product");
    double own = 0;
    for_each_point([&](std::size_t at) { own += x[at] * y[at]; });
    return world_.allreduce(own, tilecast::sum);
  }

  /// z = x + factor y
  void add(const Vector& x, double factor, const Vector& y, Vector& z) const {
    const auto region = world_.region("update");
    for_each_point([&](std::size_t at) { z[at] = x[at] + factor * y[at]; });
  }

 private:
  template <class Visit>
  void for_each_point(Visit visit) const {
    for (std::size_t start = stride_ + 1; start < (rows_.count + 1) * stride_; start += stride_) {
      for (std::size_t at = start; at < start + columns_.count; ++at) visit(at);
    }
  }

  void fill_border(Vector& x) {
    const auto region = world_.region("halo");
    const auto row = [&](std::size_t index) {
      return std::span(x).subspan(index * stride_ + 1, columns_.count);
    };
    auto& [left, right, from_left, from_right] = edges_;
    for (std::size_t i = 0; i < rows_.count; ++i) {
      left[i] = row(i + 1).front();
      right[i] = row(i + 1).back();
    }
    grid_.exchange({{row(1), row(0)},
                    {row(rows_.count), row(rows_.count + 1)},
                    {left, from_left},
                    {right, from_right}});
    for (std::size_t i = 0; i < rows_.count; ++i) {
      x[(i + 1) * stride_] = from_left[i];
      x[(i + 2) * stride_ - 1] = from_right[i];
    }
  }

  tilecast::Team& world_;
  tilecast::Grid<2>& grid_;
  Range rows_;
  Range columns_;
  std::size_t stride_;
  std::array<Vector, 4> edges_;
};

/// Improves x, which is zero, until `most` iterations are done or the residual r vanishes. At first
/// r is the right-hand side. Returns the iterations.
std::size_t solve(tilecast::Team& world, Poisson& a, Vector& x, Vector& r, std::size_t most) {
  Vector p = r;
  Vector q = a.zeros();
  double rho = a.dot(r, r);
  const double enough = 1e-26 * rho;
  std::size_t done = 0;
  const auto region = world.region("solve");
  for (; done < most && rho > enough; ++done) {
    a.multiply(p, q);
    const double alpha = rho / a.dot(p, q);
    a.add(x, alpha, p, x);
    a.add(r, -alpha, q, r);
    const double next = a.dot(r, r);
    a.add(r, next / rho, p, p);
    rho = next;
  }
  return done;
}

int run_core(tilecast::Team& world, std::size_t points, std::size_t most_iterations) {
  constexpr double flops_per_point = 15;
  const auto side = static_cast<std::size_t>(std::lround(std::sqrt(static_cast<double>(points))));
  tilecast::Grid<2> grid(world);
  if (side < static_cast<std::size_t>(grid.extents()[0])) {
    if (world.rank() == 0) std::fprintf(stderr, "cg: too few points for %d cores\n", world.size());
    world.barrier();
    return 2;
  }
  Poisson a(world, grid, side);
  Vector error = a.known_solution();
  Vector x = a.zeros();
  Vector r = a.zeros();
  a.multiply(error, r);
  const double start_norm = std::sqrt(a.dot(r, r));

  const tilecast::Duration start = world.now();
  const std::size_t iterations = solve(world, a, x, r, most_iterations);
  const double microseconds =
      std::chrono::duration<double, std::micro>(world.now() - start).count();

  // A times the error is the true residual, which r must have followed.
  Vector residual = a.zeros();
  a.add(error, -1, x, error);
  a.multiply(error, residual);
  const double norm = std::sqrt(a.dot(residual, residual));
  const double error_norm = std::sqrt(a.dot(error, error));
  a.add(residual, -1, r, residual);
  const bool correct = std::sqrt(a.dot(residual, residual)) <= 1e-10 * start_norm;
  if (world.rank() == 0) {
    const double flops = flops_per_point * static_cast<double>(side * side * iterations);
    std::printf(
        "%zu x %zu points, %zu iterations: %s\nresidual: %.6g\nerror: %.6g\nGflop/s: %.4g\n", side,
        side, iterations, correct ? "correct" : "WRONG", norm / start_norm, error_norm,
        flops / microseconds / 1000);
  }
  return correct ? 0 : 1;
}

bool read_count(std::string_view word, std::size_t& count) {
  const auto [end, error] = std::from_chars(word.begin(), word.end(), count);
  return error == std::errc{} && end == word.end() && count > 0;
}

}  // namespace

int main(int argc, char** argv) {
  std::size_t points = std::size_t{256} * 256;
  std::size_t iterations = 50;
  const bool understood = argc <= 3 && (argc < 2 || read_count(argv[1], points)) &&
                          (argc < 3 || read_count(argv[2], iterations));
  return tilecast::run([&](tilecast::Team& world) {
    if (understood) return run_core(world, points, iterations);
    if (world.rank() == 0) std::fprintf(stderr, "usage: %s [POINTS [ITERATIONS]]\n", argv[0]);
    world.barrier();
    return 2;
  });
}
