// An entry holds no pointer, because the processes' addresses differ.
#include "lib/start/emulated/search_log.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#include "collectives/schedule/task.hpp"

namespace tilecast::emulated {
namespace {

using collectives::Algorithm;
using collectives::Decision;
using collectives::Parameters;
using collectives::Query;

/// Past the registry's list for `auto`, and for no algorithm.
std::size_t index_of(const Algorithm* algorithm, const Query& query) {
  const auto all = query.registry.algorithms(query.problem.op);
  return static_cast<std::size_t>(std::ranges::find(all, algorithm) - all.begin());
}

/// All of a query but its group and its registry.
struct Key {
  explicit Key(const Query& query)
      : signature(query.problem),
        bytes(query.problem.bytes),
        typical_bytes(query.typical_bytes),
        private_layout(query.problem.private_layout),
        blocking(query.blocking),
        may_offload(query.may_offload),
        budget(query.budget),
        algorithm(index_of(query.choice.algorithm, query)),
        parameters(query.choice.parameters) {
    parameters.context = nullptr;
  }

  collectives::Signature signature;
  std::size_t bytes;
  std::size_t typical_bytes;
  bool private_layout;
  bool blocking;
  bool may_offload;
  collectives::BufferBudget budget;
  std::size_t algorithm;
  Parameters parameters;

  friend bool operator==(const Key&, const Key&) = default;
};

}  // namespace

struct SearchLog::Header {
  std::atomic<std::size_t> count;  ///< Its release publishes the entries below it.
  /// Held during a search. If its holder dies, the launcher ends the job.
  std::atomic<bool> locked;
};

struct SearchLog::Entry {
  Key key;
  std::size_t algorithm = 0;
  Parameters parameters;
  collectives::Protocol protocol = collectives::Protocol::slots;
  std::size_t segment_bytes = 0;

  [[nodiscard]] Decision decision(const Query& query) const {
    const auto all = query.registry.algorithms(query.problem.op);
    if (algorithm == all.size()) return {};
    const Algorithm& chosen = *all[algorithm];
    const collectives::Schedule schedule{chosen.shape, chosen.step, chosen.with_context(parameters),
                                         protocol};
    return {&chosen, {schedule, segment_bytes}, segment_bytes};
  }
};

SearchLog::SearchLog(std::span<std::byte> memory)
    : header_(reinterpret_cast<Header*>(memory.data())),
      entries_(reinterpret_cast<Entry*>(header_ + 1),
               (memory.size() - sizeof(Header)) / sizeof(Entry)) {}

Decision SearchLog::search(const Query& query) {
  const Key key(query);
  std::size_t seen = 0;
  for (;;) {
    for (const std::size_t count = header_->count.load(std::memory_order_acquire); seen < count;
         ++seen) {
      if (entries_[seen].key == key) return entries_[seen].decision(query);
    }
    if (seen == entries_.size()) return collectives::search(query);
    if (header_->locked.exchange(true, std::memory_order_acquire)) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      continue;
    }
    if (header_->count.load(std::memory_order_relaxed) == seen) {
      const Decision decision = collectives::search(query);
      const collectives::Schedule& schedule = decision.plan.schedule;
      entries_[seen] = {key, index_of(decision.algorithm, query), schedule.parameters,
                        schedule.protocol, decision.plan.segment_bytes};
      entries_[seen].parameters.context = nullptr;
      header_->count.store(seen + 1, std::memory_order_release);
    }
    header_->locked.store(false, std::memory_order_release);
  }
}

}  // namespace tilecast::emulated
