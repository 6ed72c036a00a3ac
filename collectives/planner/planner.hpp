// Chooses how a team runs each collective, and remembers its choices.
//
// A plan depends only on the query, never on the rank or on earlier queries, so all cores agree
// without communicating. Sizes fall into classes, a few for each doubling, and one search serves
// all the sizes of a class and all roots.
#pragma once

#include <array>
#include <cstddef>

#include "base/memory/uninitialised.hpp"
#include "collectives/planner/search.hpp"

namespace tilecast::collectives {

/// Lets cores that have one host use each other's searches.
class SharedSearches {
 public:
  /// The same as `collectives::search` returns.
  virtual Decision search(const Query& query) = 0;

 protected:
  ~SharedSearches() = default;
};

/// For one team: all its queries must have the same group and the same registry.
class Planner {
 public:
  /// Null if nothing fits; `refusal(query)` then says why. Valid until the next call.
  const Decision* decide(const Query& query) {
    const CacheEntry* entry = latest_[static_cast<std::size_t>(query.problem.op)];
    if (entry != nullptr && entry->served(query)) return &entry->decision;
    return look_up(query);
  }

  /// For a team whose calls run on its cores even where the job has offload engines.
  void never_offload() { may_offload_ = false; }

  /// For the searches with dry runs. All planners that share them must have the same group.
  void share(SharedSearches& searches) { shared_ = &searches; }

  /// How many queries the cache could not answer.
  [[nodiscard]] std::size_t searches() const { return searches_; }

 private:
  /// What a search depends on, other than the size and the root.
  struct CacheKey {
    Op op = Op::barrier;
    mpb::Arithmetic arithmetic = mpb::Arithmetic::integer;
    Order order = Order::any;
    bool blocking = true;
    bool private_layout = false;
    std::size_t element_bytes = 1;
    BufferBudget budget;
    Choice choice;

    [[nodiscard]] bool match(const Query& query) const {
      const Problem& problem = query.problem;
      return op == problem.op && arithmetic == problem.arithmetic && order == problem.order &&
             blocking == query.blocking && private_layout == problem.private_layout &&
             element_bytes == problem.element_bytes && budget == query.budget &&
             choice == query.choice;
    }
  };

  struct SizeAndRoot {
    std::size_t bytes = 0;
    int root = 0;

    friend bool operator==(SizeAndRoot, SizeAndRoot) = default;
  };

  struct CacheEntry {
    CacheKey key;
    SizeAndRoot searched;
    std::size_t typical_bytes = 0;
    SizeAndRoot fitted;  ///< The last that `decision` was found to fit; root -1 if none.
    Decision decision;

    [[nodiscard]] bool served(const Query& query) const {
      const Problem& problem = query.problem;
      return fitted == SizeAndRoot{problem.bytes, problem.root} && problem.offsets.empty() &&
             key.match(query);
    }
    bool serve(const Query& query);
  };

  const Decision* look_up(const Query& query);
  CacheEntry& find_or_search(const Query& query, SizeAndRoot instance, std::size_t typical_bytes);

  std::array<const CacheEntry*, op_count> latest_{};
  std::size_t searches_ = 0;
  bool may_offload_ = true;
  SharedSearches* shared_ = nullptr;
  base::Uninitialised<CacheEntry, 64> entries_;
};

}  // namespace tilecast::collectives
