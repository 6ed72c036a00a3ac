// Expressions over the ranks' inputs: what an element holds in place of a number.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives::verifier {

using Term = std::uint32_t;

/// An expression, all of whose operands are element `position` of some rank's input.
struct Value {
  static constexpr Term undefined = UINT32_MAX;

  Term term = undefined;
  std::uint32_t position = 0;

  friend bool operator==(Value, Value) = default;
};

class Terms {
 public:
  /// Term r is the input of rank r.
  explicit Terms(int ranks) : ranks_(static_cast<Term>(ranks)) {
    for (Term rank = 0; rank < ranks_; ++rank) nodes_.push_back({.first = rank, .count = 1});
  }

  Term combine(Term left, Term right) {
    // The elements of a block mostly hold the same terms, so they share a node.
    if (nodes_.back().left != left || nodes_.back().right != right) {
      const Node& a = nodes_[left];
      const Node& b = nodes_[right];
      const bool adjacent = a.first + a.count == b.first;
      const bool aligned =
          std::has_single_bit(a.count) && a.first % (2 * a.count) == 0 && b.count <= a.count;
      const Order own = !adjacent ? Order::any : (aligned ? Order::fixed : Order::by_rank);
      nodes_.push_back({left, right, a.first, std::min(a.count + b.count, ranks_ + 1),
                        std::min({own, a.order, b.order})});
    }
    return static_cast<Term>(nodes_.size() - 1);
  }

  /// The strictest order that the expression keeps.
  [[nodiscard]] Order order(Term term) const { return nodes_[term].order; }

  /// True if its operands are the ranks below `end`, once each.
  bool covers(Term term, int end) {
    Node& node = nodes_[term];
    if (node.count != static_cast<Term>(end)) return false;
    if (node.order != Order::any) return node.first == 0;
    if (!node.covers) {
      std::vector<bool> seen(node.count);
      node.covers = mark(term, seen);
    }
    return node.covers;
  }

  /// True if they have the same operands and the same brackets.
  [[nodiscard]] bool same(Term a, Term b) const {
    if (a == b) return true;
    return a >= ranks_ && b >= ranks_ && same(nodes_[a].left, nodes_[b].left) &&
           same(nodes_[a].right, nodes_[b].right);
  }

 private:
  struct Node {
    Term left = Value::undefined;
    Term right = Value::undefined;
    Term first = 0;  ///< Its leftmost operand.
    Term count = 0;  ///< Of operands, up to one more than there are ranks.
    Order order = Order::fixed;
    bool covers = false;  ///< Known to hold the first `count` ranks.
  };

  bool mark(Term term, std::vector<bool>& seen) const {
    if (term >= ranks_) return mark(nodes_[term].left, seen) && mark(nodes_[term].right, seen);
    if (term >= seen.size() || seen[term]) return false;
    seen[term] = true;
    return true;
  }

  Term ranks_;
  std::vector<Node> nodes_;
};

}  // namespace tilecast::collectives::verifier
