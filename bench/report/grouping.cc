#include "bench/report/grouping.hpp"

#include <algorithm>
#include <numeric>

namespace tilecast::bench {
namespace {

/// Each row's rank, from 0, among the distinct pairs of values.
std::vector<std::size_t> rank_by(Grouping::Column outer, Grouping::Column inner) {
  const auto precedes = [&](std::size_t a, std::size_t b) {
    return outer[a] != outer[b] ? outer[a] < outer[b] : inner[a] < inner[b];
  };
  std::vector<std::size_t> order(outer.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), precedes);
  std::vector<std::size_t> ranks(order.size());
  for (std::size_t at = 1; at < order.size(); ++at) {
    ranks[order[at]] = ranks[order[at - 1]] + (precedes(order[at - 1], order[at]) ? 1 : 0);
  }
  return ranks;
}

}  // namespace

Grouping::Grouping(const std::vector<Column>& dimensions)
    : ranks_before_(dimensions.size() + 1), ranks_from_(dimensions.size() + 1) {
  ranks_before_.front().resize(dimensions.front().size());
  ranks_from_.back().resize(dimensions.front().size());
  for (std::size_t d = 0; d < dimensions.size(); ++d) {
    ranks_before_[d + 1] = rank_by(ranks_before_[d], dimensions[d]);
  }
  for (std::size_t d = dimensions.size(); d-- > 0;) {
    ranks_from_[d] = rank_by(dimensions[d], ranks_from_[d + 1]);
  }
}

Groups Grouping::groups_outside(DimensionRange free) const {
  const std::vector<std::size_t> ranks = rank_by(ranks_before_[free.first], ranks_from_[free.end]);
  Groups groups;
  for (std::size_t row = 0; row < ranks.size(); ++row) {
    groups.resize(std::max(groups.size(), ranks[row] + 1));
    groups[ranks[row]].push_back(row);
  }
  return groups;
}

}  // namespace tilecast::bench
