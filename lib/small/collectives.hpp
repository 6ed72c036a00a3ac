// The world's blocking collectives, run by the usual executor from compiled plans.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "collectives/executor/chunk_executor.hpp"
#include "collectives/executor/chunk_iterator.hpp"
#include "lib/runtime/agreement.hpp"
#include "lib/runtime/backend.hpp"
#include "lib/small/plans.hpp"
#include "rma/access/one_sided.hpp"

namespace tilecast::lib {

template <mpb::Port P>
class SmallCollectives final : public Collectives {
 public:
  SmallCollectives(P& port, rma::OneSided<P>& one_sided, const CompiledPlans& plans,
                   std::span<std::byte> scratch)
      : one_sided_(one_sided),
        plans_(plans),
        scratch_(scratch),
        channel_(port, plans.world, plans.channel, 0, reads_) {}

  collectives::BufferBudget budget(TeamState& team) override {
    team.backend->fail_small("streams");
  }

  /// A vector that is longer than any plan goes in segments.
  void perform(TeamState& team, const Invocation& call) override {
    if (call.empty()) return;
    if (!call.algorithm.empty() && call.algorithm != planners_choice) {
      team.backend->fail_small("algorithms that a call names");
    }
    one_sided_.complete_all();
    collectives::Problem problem = call.problem;
    collectives::Buffers buffers{call.input, call.output, scratch_.data()};
    for (std::size_t left = problem.bytes;;) {
      problem.bytes = left;
      const CompiledPlan& plan = plan_for(*team.backend, problem);
      problem.bytes = std::min(left, plan.most_bytes);
      run(*team.backend, plan.schedule, problem, buffers, call.combiner);
      left -= problem.bytes;
      if (left == 0) return;
      buffers.input += problem.bytes;
      if (buffers.output != nullptr) buffers.output += problem.bytes;
    }
  }

  bool replay(TeamState& /*team*/, const mpb::Call& /*call*/, collectives::Signature /*signature*/,
              std::span<std::byte> /*data*/, const mpb::Combiner& /*combiner*/,
              std::string_view /*algorithm*/) override {
    return false;
  }
  Pending* begin(TeamState& team, const Invocation& /*call*/) override {
    team.backend->fail_small("requests");
  }
  Pending* begin(TeamState& team, const Invocation& call, BlockHeaders& /*headers*/) override {
    return begin(team, call);
  }

 private:
  /// The first that is long enough, or else the longest.
  const CompiledPlan& plan_for(const Backend& backend, const collectives::Problem& problem) const {
    const CompiledPlan* found = nullptr;
    for (const CompiledPlan& plan : plans_.plans) {
      if (plan.op != problem.op) continue;
      found = &plan;
      if (plan.most_bytes >= problem.bytes) break;
    }
    const auto refuse = [&](const char* option, std::size_t value) {
      backend.fail("no compiled plan serves this call; export plans for ",
                   collectives::op_name(problem.op), option, value);
    };
    if (found == nullptr || (found->most_bytes < problem.bytes && has_blocks(problem.op))) {
      refuse(" with --sizes ", problem.bytes);
    }
    if (found->element_bytes % problem.element_bytes != 0) {
      refuse(" with --element ", problem.element_bytes);
    }
    if (found->order < problem.order) {
      backend.fail("the compiled plan does not keep this order of operands; see --order");
    }
    return *found;
  }

  void run(const Backend& backend, const collectives::Schedule& schedule,
           const collectives::Problem& problem, const collectives::Buffers& buffers,
           const mpb::Combiner& combiner) {
    if (const std::size_t needed = schedule.shape(problem).scratch_bytes;
        needed > scratch_.size()) {
      backend.fail("this call needs a TILECAST_ARENA_BYTES of ", needed);
    }
    collectives::ChunkIterator::Steps steps;
    collectives::ChunkIterator chunks(steps);
    collectives::InFlight<P> in_flight(channel_.port());
    chunks.begin(schedule, problem, buffers, channel_.port().core(), channel_.layout().cells);
    collectives::ChunkExecutor(channel_, in_flight, chunks, buffers, combiner)
        .advance(rma::WaitMode::block());
  }

  rma::OneSided<P>& one_sided_;
  const CompiledPlans& plans_;
  std::span<std::byte> scratch_;
  rma::PendingReads reads_;
  rma::Channel<P> channel_;
};

}  // namespace tilecast::lib
