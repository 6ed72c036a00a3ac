// Combines the operands of one group of recursive multiplying. Every core uses the same order and
// the same brackets, wherever its own operand comes, so that all get the same bits.
//
// The brackets suit the order of arrival. A core sends first to the cores after it, so operands
// arrive in falling order from the receiver's own. Each half of the group is folded from the right,
// and then the halves are combined. For two and for four operands that is the fixed order.
#pragma once

#include "collectives/schedule/step.hpp"

namespace tilecast::collectives::recursive_multiplying {

struct FoldBlocks {
  Block own;
  Block result;      ///< May be `own`.
  Block above_own;   ///< For what is combined before `own` has been used.
  Block other_half;  ///< Only used if `folds_in_halves`.
};

/// Combining the halves takes one more receive, which a group of `max_fan` cannot fit in its step.
constexpr bool folds_in_halves(int operands) { return operands >= 4 && operands < max_fan; }

/// The position of an extra core, which combines the operands of a group that it is not in.
inline constexpr int no_own_operand = -1;

/// `from(position)` is the endpoint from which an operand arrives.
template <class From>
class GroupFold {
 public:
  GroupFold(Step& step, const FoldBlocks& blocks, int own, From from)
      : step_(step), blocks_(blocks), own_(own), from_(from) {}

  void run(int operands) {
    const Block& result = blocks_.result;
    const Block& other = blocks_.other_half;
    if (!folds_in_halves(operands)) return fold(0, operands, result);
    const int middle = operands / 2;
    const bool in_lower = own_ < middle;
    const bool lower_arrives_first = own_ >= middle - 1 && own_ < operands - 1;
    if (lower_arrives_first) fold(0, middle, in_lower ? result : other);
    fold(middle, operands, in_lower ? other : result);
    if (!lower_arrives_first) fold(0, middle, in_lower ? result : other);
    step_.combine(in_lower ? result : other, in_lower ? other : result, result);
  }

 private:
  /// into = first op (... op last), for two operands or more.
  void fold(int first, int end, const Block& into) {
    const bool has_own = own_ >= first && own_ < end;
    if (!has_own) {
      step_.receive(from_(end - 1), into);
    } else if (own_ == end - 2) {
      step_.append(from_(end - 1), blocks_.own, into);
    } else if (own_ < end - 2) {
      fold(own_ + 1, end, blocks_.above_own);
      step_.combine(blocks_.own, blocks_.above_own, into);
    }
    Block right = own_ == end - 1 ? blocks_.own : into;
    for (int position = (has_own ? own_ : end - 1) - 1; position >= first; --position) {
      step_.prepend(from_(position), right, into);
      right = into;
    }
  }

  Step& step_;
  FoldBlocks blocks_;
  int own_;
  From from_;
};

}  // namespace tilecast::collectives::recursive_multiplying
