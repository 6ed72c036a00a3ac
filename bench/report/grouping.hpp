// Groups rows by all their dimensions but a few neighbouring ones, with one sort for each grouping
// however many dimensions there are.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace tilecast::bench {

struct DimensionRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

/// Each group is its rows, in rising order.
using Groups = std::vector<std::vector<std::size_t>>;

class Grouping {
 public:
  /// Each row's value in one dimension.
  using Column = std::span<const std::size_t>;

  /// There must be at least one dimension.
  explicit Grouping(const std::vector<Column>& dimensions);

  /// The rows that agree outside `free`, in the lexicographic order of their values there.
  [[nodiscard]] Groups groups_outside(DimensionRange free) const;

 private:
  // By dimension d and row: its rank by the dimensions before d, and by those from d on.
  std::vector<std::vector<std::size_t>> ranks_before_;
  std::vector<std::vector<std::size_t>> ranks_from_;
};

}  // namespace tilecast::bench
