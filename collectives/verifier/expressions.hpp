// Expressions over the ranks' inputs: what an element holds in place of a number.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/text/text.hpp"
#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives::verifier {

using Expression = std::uint32_t;

/// An expression, all of whose operands are element `element` of some rank's input.
struct Symbol {
  static constexpr Expression undefined = UINT32_MAX;

  Expression expression = undefined;
  std::uint32_t element = 0;

  friend bool operator==(Symbol, Symbol) = default;
};

class Expressions {
 public:
  /// Expression r is the input of rank r.
  explicit Expressions(int ranks) : ranks_(static_cast<Expression>(ranks)) {
    for (Expression rank = 0; rank < ranks_; ++rank) nodes_.push_back({.first = rank, .count = 1});
  }

  Expression combine(Expression left, Expression right) {
    // The elements of a block mostly hold the same expressions, so they share a node.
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
    return static_cast<Expression>(nodes_.size() - 1);
  }

  /// The strictest order that the expression keeps.
  [[nodiscard]] Order order(Expression expression) const { return nodes_[expression].order; }

  /// True if its operands are the ranks below `end`, once each.
  bool covers(Expression expression, int end) {
    Node& node = nodes_[expression];
    if (node.count != static_cast<Expression>(end)) return false;
    if (node.order != Order::any) return node.first == 0;
    if (!node.covers) {
      std::vector<bool> seen(node.count);
      node.covers = mark(expression, seen);
    }
    return node.covers;
  }

  /// True if `part` is `whole`, or went into it.
  [[nodiscard]] bool contains(Expression whole, Expression part) const {
    if (nodes_[whole].count <= nodes_[part].count) return same(whole, part);
    return contains(nodes_[whole].left, part) || contains(nodes_[whole].right, part);
  }

  /// True if they have the same operands and the same brackets.
  [[nodiscard]] bool same(Expression a, Expression b) const {
    if (a == b) return true;
    return a >= ranks_ && b >= ranks_ && same(nodes_[a].left, nodes_[b].left) &&
           same(nodes_[a].right, nodes_[b].right);
  }

  /// Appends its ranks with their brackets, such as "((0 1) 2)". A long one is cut short.
  void print(Expression expression, base::Text& text) const {
    constexpr std::size_t most = 100;
    if (text.view().size() > most) return text.append(text.view().ends_with("...") ? "" : "...");
    if (expression < ranks_) return text.append(expression);
    text.append('(');
    print(nodes_[expression].left, text);
    if (text.view().size() <= most) text.append(' ');
    print(nodes_[expression].right, text);
    if (text.view().size() <= most) text.append(')');
  }

 private:
  struct Node {
    Expression left = Symbol::undefined;
    Expression right = Symbol::undefined;
    Expression first = 0;  ///< Its leftmost operand.
    Expression count = 0;  ///< Of operands, up to one more than there are ranks.
    Order order = Order::fixed;
    bool covers = false;  ///< Known to hold the first `count` ranks.
  };

  bool mark(Expression expression, std::vector<bool>& seen) const {
    if (expression >= ranks_)
      return mark(nodes_[expression].left, seen) && mark(nodes_[expression].right, seen);
    if (expression >= seen.size() || seen[expression]) return false;
    seen[expression] = true;
    return true;
  }

  Expression ranks_;
  std::vector<Node> nodes_;
};

}  // namespace tilecast::collectives::verifier
