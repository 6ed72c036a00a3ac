// A broadcast along the places 1 to `length` of a row or a column, from place 0.
// A chunk skips to the far end of each group of places, and is forwarded back through the group on
// the links of the other direction. So no link carries it twice, and the longest path has about
// 2 sqrt(length) transfers.
//
//   0 -----------> 3 -----------> 6 -> 7
//        1 <- 2 <- 3    4 <- 5 <- 6
#pragma once

#include <algorithm>
#include <cstdint>

#include "collectives/patterns/blocks.hpp"

namespace tilecast::collectives {

class SkipChain {
 public:
  SkipChain() = default;
  /// Without `skips` it is a plain chain.
  SkipChain(int length, bool skips)
      : length_(length), group_(skips && length > 2 ? ceil_root(length, 2) : 1) {}

  /// The same, with the bounds of its groups `places` nearer to place 0.
  [[nodiscard]] SkipChain shifted(int places) const {
    SkipChain chain = *this;
    chain.shift_ = wrap(places, group_);
    return chain;
  }

  [[nodiscard]] int length() const { return length_; }
  [[nodiscard]] int group() const { return group_; }

  [[nodiscard]] int depth(int place) const {
    return place == 0 ? 0 : skips_to(place) + skip_target(skips_to(place)) - place;
  }
  /// The deepest place is the first of one of the last two groups.
  [[nodiscard]] int height() const {
    if (length_ == 0) return 0;
    const int groups = skips_to(length_);
    return std::max(depth(skip_target(groups - 1) + 1), depth(skip_target(groups - 2) + 1));
  }

  [[nodiscard]] int parent(int place) const {
    return is_skip_target(place) ? skip_target(skips_to(place) - 1) : place + 1;
  }
  template <class Visit>
  void for_each_child(int place, const Visit& visit) const {
    if (place < length_ && is_skip_target(place)) visit(skip_target(skips_to(place) + 1));
    if (place > 0 && !is_skip_target(place - 1)) visit(place - 1);
  }

 private:
  [[nodiscard]] int skips_to(int place) const {
    return place == 0 ? 0 : ceil_div(place + shift_, group_);
  }
  [[nodiscard]] int skip_target(int skips) const {
    return std::clamp(skips * group_ - shift_, 0, length_);
  }
  [[nodiscard]] bool is_skip_target(int place) const {
    return place == skip_target(skips_to(place));
  }

  int length_ = 0;
  int group_ = 1;
  int shift_ = 0;
};

/// True if skips gain in `trees` trees over `columns` by `rows` cores. They save two starts of a
/// transfer for each level. But they keep links busy both ways, so that acknowledgements compete
/// with data. A packet's acknowledgement takes its turn on the link and at the router's input,
/// which slows a stream of long packets by an eighth or more.
inline bool skips_gain(const Problem& problem, int trees, int columns, int rows) {
  const mpb::Costs& costs = problem.chip().costs;
  const auto saved = [](int side) { return side - 1 - SkipChain(side - 1, true).height(); };
  const mpb::Picoseconds gain = 2 * (costs.issue + costs.startup) * (saved(columns) + saved(rows));
  const auto lines =
      static_cast<std::int64_t>(problem.bytes / problem.chip().line_bytes / to_size(trees));
  return lines / 8 * costs.link_service <= gain;
}

/// A row or a column, as offsets from the root: a chain to either side. One may be empty.
struct ChainAxis {
  int size = 1;
  int root = 0;
  SkipChain ahead;
  SkipChain behind;

  [[nodiscard]] int offset(int place) const {
    return wrap(place - root + behind.length(), size) - behind.length();
  }
  [[nodiscard]] int place(int offset) const { return wrap(root + offset, size); }

  [[nodiscard]] int group() const { return std::max(ahead.group(), behind.group()); }
  [[nodiscard]] int height() const { return std::max(ahead.height(), behind.height()); }
  [[nodiscard]] int depth(int offset) const {
    return offset > 0 ? ahead.depth(offset) : behind.depth(-offset);
  }
  [[nodiscard]] int parent(int offset) const {
    return offset > 0 ? ahead.parent(offset) : -behind.parent(-offset);
  }
  template <class Visit>
  void for_each_child(int offset, const Visit& visit) const {
    if (offset >= 0) ahead.for_each_child(offset, visit);
    if (offset <= 0) behind.for_each_child(-offset, [&](int place) { visit(-place); });
  }
};

}  // namespace tilecast::collectives
