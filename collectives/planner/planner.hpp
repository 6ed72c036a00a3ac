// Chooses how a team runs each collective, and remembers its choices.
//
// A plan depends only on the request, never on the rank or on what was asked before, so all cores
// agree without a word. Sizes fall into classes, two to the octave, and one search serves all the
// sizes of a class and all roots.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/memory/uninitialised.hpp"
#include "collectives/planner/search.hpp"

namespace tilecast::collectives {

/// For one team: all its problems must have the same group.
class Planner {
 public:
  /// Null if nothing fits; `refusal(request)` then says why. Valid until the next call.
  const Decision* decide(const Query& request) {
    const Entry* entry = latest_[static_cast<std::size_t>(request.problem.op)];
    if (entry != nullptr && entry->served(request)) return &entry->decision;
    return look_up(request);
  }

  /// How many requests the cache could not answer.
  [[nodiscard]] std::size_t searches() const { return searches_; }

 private:
  /// What a search depends on, but for the size and the root.
  struct Terms {
    Op op = Op::barrier;
    mpb::Arithmetic arithmetic = mpb::Arithmetic::integer;
    Order order = Order::any;
    bool blocking = true;
    std::size_t element_bytes = 1;
    BufferBudget budget;
    Choice choice;

    [[nodiscard]] bool match(const Query& request) const {
      const Problem& problem = request.problem;
      return op == problem.op && arithmetic == problem.arithmetic && order == problem.order &&
             blocking == request.blocking && element_bytes == problem.element_bytes &&
             budget == request.budget && choice == request.choice;
    }
  };

  struct Instance {
    std::size_t bytes = 0;
    int root = 0;

    friend bool operator==(Instance, Instance) = default;
  };

  struct Entry {
    Terms terms;
    Instance searched;
    Instance fitted;  ///< The last that `decision` was found to fit, or root -1.
    Decision decision;

    [[nodiscard]] bool served(const Query& request) const {
      const Problem& problem = request.problem;
      return fitted == Instance{problem.bytes, problem.root} && problem.offsets.empty() &&
             terms.match(request);
    }
    bool serve(const Query& request);
  };

  const Decision* look_up(const Query& request);
  Entry& find_or_search(const Query& request, Instance instance);

  std::array<const Entry*, op_count> latest_{};
  std::size_t searches_ = 0;
  base::Uninitialised<Entry, 64> entries_;
};

}  // namespace tilecast::collectives
