// Jacobi's iteration for the heat equation, with a band of rows on each core. Each sweep needs the
// neighbours' edge rows, and yields a residual: the largest change anywhere.
//
// With blocking calls a sweep exchanges, computes and reduces in turn. With streams a core pushes
// its edges, computes its interior while they travel, and pops each residual a sweep late.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tilecast/tilecast.hpp>
#include <utility>
#include <vector>

#include "../variants.hpp"

namespace examples::stencil {

struct Size {
  std::size_t columns = 128;
  std::size_t rows = 8;  ///< On each core; at least two.
  std::size_t sweeps = 50;
};

/// What the emulator is told that one point costs.
inline constexpr std::uint64_t cycles_per_point = 8;

/// Rows 1 to `rows` of the plate, from `first` on, with a halo row above and below.
class Band {
 public:
  Band(std::size_t columns, std::size_t rows, std::size_t first)
      : columns_(columns), old_((rows + 2) * columns) {
    for (std::size_t i = 0; i < old_.size(); ++i) {
      old_[i] = static_cast<double>((first * columns + i) * 7919 % 101);
    }
    new_ = old_;
  }

  [[nodiscard]] std::span<double> row(std::size_t index) {
    return std::span(old_).subspan(index * columns_, columns_);
  }

  void relax(std::size_t first, std::size_t last) {
    for (std::size_t start = first * columns_; start <= last * columns_; start += columns_) {
      for (std::size_t i = start + 1; i + 1 < start + columns_; ++i) {
        new_[i] = (old_[i - 1] + old_[i + 1] + old_[i - columns_] + old_[i + columns_]) / 4;
        change_ = std::max(change_, std::abs(new_[i] - old_[i]));
      }
    }
  }

  /// Returns the sweep's largest change.
  double finish_sweep() {
    old_.swap(new_);
    return std::exchange(change_, 0);
  }

 private:
  std::size_t columns_;
  std::vector<double> old_;
  std::vector<double> new_;
  double change_ = 0;
};

class Solver {
 public:
  Solver(tilecast::Team& world, Size size)
      : world_(world), size_(size), band_(size.columns, size.rows, first_row()) {
    if (world.rank() > 0) edges_.push_back({world.rank() - 1, 1, 0});
    if (world.rank() + 1 < world.size())
      edges_.push_back({world.rank() + 1, size.rows, size.rows + 1});
  }

  void run_blocking() {
    // Even ranks begin below and odd ranks above, so that all pairs exchange at once.
    if (world_.rank() % 2 == 0) std::reverse(edges_.begin(), edges_.end());
    for (std::size_t sweep = 0; sweep < size_.sweeps; ++sweep) {
      for (const Edge& edge : edges_) {
        world_.sendrecv(band_.row(edge.own), edge.peer, band_.row(edge.halo), edge.peer);
      }
      relax(1, size_.rows);
      residuals_.push_back(world_.allreduce(band_.finish_sweep(), tilecast::max));
    }
  }

  void run_streamed() {
    const tilecast::StreamOptions rows{.count = size_.sweeps * size_.columns,
                                       .chunk = size_.columns};
    std::vector<tilecast::Stream<double>> out;
    std::vector<tilecast::Stream<double>> in;
    for (const Edge& edge : edges_) {
      out.push_back(world_.open_send<double>(edge.peer, rows));
      in.push_back(world_.open_recv<double>(edge.peer, rows));
    }
    auto residual =
        world_.open_allreduce<double>(tilecast::max, {.count = size_.sweeps, .chunk = 1});

    for (std::size_t sweep = 0; sweep < size_.sweeps; ++sweep) {
      for (std::size_t i = 0; i < edges_.size(); ++i) out[i].push(band_.row(edges_[i].own));
      relax(2, size_.rows - 1);
      for (std::size_t i = 0; i < edges_.size(); ++i) in[i].pop(band_.row(edges_[i].halo));
      relax(1, 1);
      relax(size_.rows, size_.rows);
      residual.push(band_.finish_sweep());
      if (sweep > 0) residuals_.push_back(residual.pop());
    }
    residuals_.push_back(residual.pop());
  }

  /// Compares this core's rows and all residuals with one core's sweeps of the whole plate.
  [[nodiscard]] bool matches_serial_run() {
    const std::size_t all_rows = size_.rows * static_cast<std::size_t>(world_.size());
    Band plate(size_.columns, all_rows, 0);
    bool same = residuals_.size() == size_.sweeps;
    for (const double residual : residuals_) {
      plate.relax(1, all_rows);
      same = plate.finish_sweep() == residual && same;
    }
    for (std::size_t row = 1; row <= size_.rows; ++row) {
      same = same && std::ranges::equal(band_.row(row), plate.row(first_row() + row));
    }
    return same;
  }

 private:
  struct Edge {
    int peer;
    std::size_t own;   ///< The row that the peer needs.
    std::size_t halo;  ///< Where the peer's row goes.
  };

  [[nodiscard]] std::size_t first_row() const {
    return size_.rows * static_cast<std::size_t>(world_.rank());
  }

  void relax(std::size_t first, std::size_t last) {
    band_.relax(first, last);
    world_.compute((last + 1 - first) * size_.columns * cycles_per_point);
  }

  tilecast::Team& world_;
  Size size_;
  Band band_;
  std::vector<Edge> edges_;
  std::vector<double> residuals_;
};

inline Outcome solve(tilecast::Team& world, Style style, Size size = {}) {
  Solver solver(world, size);
  world.barrier();
  const tilecast::Duration start = world.now();
  if (style == Style::streamed) {
    solver.run_streamed();
  } else {
    solver.run_blocking();
  }
  const tilecast::Duration taken = world.now() - start;
  return outcome(world, taken, solver.matches_serial_run());
}

}  // namespace examples::stencil
