// Blocked LU factorisation with partial pivoting, on panels of columns that are dealt to the cores
// in turn. A panel's owner factorises it, and everybody eliminates with it.
//
// With blocking calls the others wait for the whole panel. With streams they get each column as
// soon as it is ready, so their updates overlap the factorisation. The arithmetic is the same.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <tilecast/tilecast.hpp>
#include <utility>
#include <vector>

#include "../variants.hpp"

namespace examples::lu {

struct Size {
  std::size_t order = 384;
  std::size_t panel = 8;  ///< Columns; it divides the order.
};

/// What the emulator is told that a multiplication and an addition cost, with their loads.
inline constexpr std::uint64_t cycles_per_update = 4;

/// One core's columns of a random system whose solution is all ones.
class System {
 public:
  System(tilecast::Team& world, Size size) : world_(world), size_(size), right_(size.order) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> entry(-1, 1);
    columns_.resize(size.order);
    for (std::size_t j = 0; j < size.order; ++j) {
      std::vector<double> column(size.order);
      for (std::size_t i = 0; i < size.order; ++i) right_[i] += column[i] = entry(random);
      if (owner(j) == world.rank()) columns_[j] = std::move(column);
    }
  }

  [[nodiscard]] int owner(std::size_t column) const {
    return static_cast<int>(column / size_.panel) % world_.size();
  }

  /// On the owner: finds column j's elimination, and applies it to the rest of the panel.
  void factorise(std::size_t j, std::span<double> elimination) {
    const std::span below = std::span(columns_[j]).subspan(j);
    const auto pivot = std::max_element(
        below.begin(), below.end(), [](double a, double b) { return std::abs(a) < std::abs(b); });
    elimination[0] = static_cast<double>(pivot - below.begin());
    std::swap(below[0], *pivot);
    for (std::size_t i = 1; i < below.size(); ++i) elimination[i] = below[i] / below[0];
    world_.compute(2 * below.size() * cycles_per_update);
    for (std::size_t k = j + 1; k % size_.panel != 0; ++k) eliminate(j, elimination, columns_[k]);
  }

  /// Applies column j's elimination to this core's columns beyond j's panel.
  void update(std::size_t j, std::span<const double> elimination) {
    for (std::size_t k = (j / size_.panel + 1) * size_.panel; k < size_.order; ++k) {
      if (!columns_[k].empty()) eliminate(j, elimination, columns_[k]);
    }
    eliminate(j, elimination, right_);
  }

  /// Collective: substitutes back, and says whether every unknown is one.
  bool solves() {
    for (std::size_t end = size_.order; end > 0; end -= size_.panel) {
      for (std::size_t back = 1; back <= size_.panel && owner(end - 1) == world_.rank(); ++back) {
        const std::size_t j = end - back;
        right_[j] /= columns_[j][j];
        for (std::size_t i = 0; i < j; ++i) right_[i] -= columns_[j][i] * right_[j];
      }
      world_.broadcast(std::span(right_).first(end), owner(end - 1));
    }
    return std::all_of(right_.begin(), right_.end(),
                       [](double x) { return std::abs(x - 1) < 1e-8; });
  }

 private:
  void eliminate(std::size_t j, std::span<const double> elimination, std::vector<double>& column) {
    const std::span below = std::span(column).subspan(j);
    std::swap(below[0], below[static_cast<std::size_t>(elimination[0])]);
    for (std::size_t i = 1; i < below.size(); ++i) below[i] -= elimination[i] * below[0];
    world_.compute(below.size() * cycles_per_update);
  }

  tilecast::Team& world_;
  Size size_;
  std::vector<std::vector<double>> columns_;  ///< Empty where another core has it.
  std::vector<double> right_;
};

/// The eliminations of one panel, end to end. Column j's is the pivot's distance from the diagonal,
/// and then a multiplier for each row below.
class Panel {
 public:
  explicit Panel(Size size) : size_(size), values_(size.order * size.panel) {}

  /// Of columns `first` to `end` - 1, which lie in one panel.
  [[nodiscard]] std::span<double> of(std::size_t first, std::size_t end) {
    return std::span(values_).subspan(offset(first, first),
                                      offset(first, end) - offset(first, first));
  }
  [[nodiscard]] std::span<double> of(std::size_t j) { return of(j, j + 1); }

 private:
  [[nodiscard]] std::size_t offset(std::size_t column, std::size_t end) const {
    std::size_t before = 0;
    for (std::size_t j = column - column % size_.panel; j < end; ++j) before += size_.order - j;
    return before;
  }

  Size size_;
  std::vector<double> values_;
};

inline tilecast::Duration factorise_blocking(tilecast::Team& world, System& system, Size size) {
  Panel panel(size);
  world.barrier();
  const tilecast::Duration start = world.now();
  for (std::size_t first = 0, end = size.panel; first < size.order;
       first = end, end += size.panel) {
    const int owner = system.owner(first);
    for (std::size_t j = first; j < end && owner == world.rank(); ++j)
      system.factorise(j, panel.of(j));
    world.broadcast(panel.of(first, end), owner);
    for (std::size_t j = first; j < end; ++j) system.update(j, panel.of(j));
  }
  return world.now() - start;
}

inline tilecast::Duration factorise_streamed(tilecast::Team& world, System& system, Size size) {
  Panel panel(size);
  world.barrier();
  const tilecast::Duration start = world.now();
  // A stream for each owner stays open throughout, so that no core waits between panels. They
  // divide the MPB, and half a MiB of other memory, among them.
  const std::size_t owners =
      std::min(static_cast<std::size_t>(world.size()), size.order / size.panel);
  constexpr std::size_t line = 64;
  const tilecast::StreamOptions options{
      .chunk = std::min(size.order * size.panel, (std::size_t{32} << 10U) / owners + 1),
      .mpb_bytes = std::max<std::size_t>(1, world.mpb_available() / (owners + 1) / line * line)};
  std::vector<tilecast::Stream<double>> streams;
  streams.reserve(owners);
  for (std::size_t root = 0; root < owners; ++root) {
    streams.push_back(world.open_broadcast<double>(static_cast<int>(root), options));
  }

  for (std::size_t first = 0, end = size.panel; first < size.order;
       first = end, end += size.panel) {
    const int owner = system.owner(first);
    tilecast::Stream<double>& stream = streams[static_cast<std::size_t>(owner)];
    for (std::size_t j = first; j < end && owner == world.rank(); ++j) {
      system.factorise(j, panel.of(j));
      stream.push(panel.of(j));
      stream.flush();
    }
    for (std::size_t j = first; j < end; ++j) {
      // A stream moves only inside the library, so the owner calls it between its updates.
      if (owner == world.rank()) {
        stream.flush();
      } else {
        stream.pop(panel.of(j));
      }
      system.update(j, panel.of(j));
    }
  }
  if (const auto own = static_cast<std::size_t>(world.rank()); own < owners) streams[own].close();
  streams.clear();
  return world.now() - start;
}

inline Outcome solve(tilecast::Team& world, Style style, Size size = {}) {
  System system(world, size);
  const tilecast::Duration taken = style == Style::streamed
                                       ? factorise_streamed(world, system, size)
                                       : factorise_blocking(world, system, size);
  return outcome(world, taken, system.solves());
}

}  // namespace examples::lu
