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

  void perform(TeamState& team, const Invocation& call) override {
    if (call.empty()) return;
    const Backend& backend = *team.backend;
    if (!call.algorithm.empty() && call.algorithm != planners_choice) {
      backend.fail_small("algorithms that a call names");
    }
    const CompiledPlan& plan = plan_for(backend, call.problem);
    if (call.problem.bytes > plan.most_bytes) return perform_segments(team, call, plan.most_bytes);
    const std::size_t scratch_bytes = plan.schedule.shape(call.problem).scratch_bytes;
    if (scratch_bytes > scratch_.size()) {
      backend.fail("this call needs a TILECAST_ARENA_BYTES of ", scratch_bytes);
    }
    one_sided_.complete_all();

    P& port = channel_.port();
    const collectives::Buffers buffers{call.input, call.output, scratch_.data()};
    collectives::ChunkIterator::Steps steps;
    collectives::ChunkIterator chunks(steps);
    collectives::InFlight<P> in_flight(port);
    chunks.begin(plan.schedule, call.problem, buffers, port.core(), channel_.layout().cells);
    collectives::ChunkExecutor(channel_, in_flight, chunks, buffers, call.combiner)
        .advance(rma::WaitMode::block());
    if (chunks.overflowed()) backend.fail("this call needs a higher TILECAST_STEP_WIDTH");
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
      refuse("=", problem.bytes);
    }
    if (found->element_bytes % problem.element_bytes != 0) {
      refuse(" with an --element that is a multiple of ", problem.element_bytes);
    }
    if (found->order < problem.order) {
      backend.fail("this call needs plans with --order ",
                   problem.order == collectives::Order::fixed ? "fixed" : "by-rank");
    }
    return *found;
  }

  [[gnu::noinline]] void perform_segments(TeamState& team, const Invocation& call,
                                          std::size_t most_bytes) {
    Invocation segment = call;
    for (std::size_t left = call.problem.bytes; left > 0; left -= segment.problem.bytes) {
      segment.problem.bytes = std::min(left, most_bytes);
      perform(team, segment);
      segment.input += segment.problem.bytes;
      if (segment.output != nullptr) segment.output += segment.problem.bytes;
    }
  }

  rma::OneSided<P>& one_sided_;
  const CompiledPlans& plans_;
  std::span<std::byte> scratch_;
  rma::PendingReads reads_;
  rma::Channel<P> channel_;
};

}  // namespace tilecast::lib
