// Plans the collectives that travel as messages, and holds what their executors share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "collectives/executor/message_executor.hpp"
#include "lib/runtime/backend.hpp"
#include "lib/runtime/planner_cache.hpp"

namespace tilecast::lib {

/// The part of the arena that a team's collectives have as scratch space. It must not depend on
/// what else a core has allocated, or the members would plan differently.
inline constexpr std::size_t world_scratch_share = 4;
inline constexpr std::size_t team_scratch_share = 256;

template <mpb::Port P>
class MessageTransport {
 public:
  using Executor = collectives::MessageExecutor<P>;

  MessageTransport(P& port, Backend& backend, rma::Messenger<P>& messenger)
      : backend_(backend), shared_{port, messenger, backend.arena()}, planners_(backend) {}

  /// For a new executor.
  [[nodiscard]] typename Executor::Shared& shared() {
    if (shared_.step == nullptr) {
      shared_.step = new (reserve_private(backend_, sizeof(collectives::Step))) collectives::Step;
    }
    return shared_;
  }
  [[nodiscard]] bool take_began_messages() { return std::exchange(shared_.began_messages, false); }
  [[nodiscard]] PlannerCache& planners() { return planners_; }
  [[nodiscard]] std::size_t scratch_bytes() const { return shared_.arena.part(team_scratch_share); }

  /// Messages are like pushed chunks, in that a sender pays for each of them. The slots stand for
  /// the staging buffers, and have room for an element in every lane.
  [[nodiscard]] collectives::BufferBudget budget(std::size_t element_bytes = 1,
                                                 std::uint32_t lanes = rma::max_fan) const {
    constexpr std::size_t most_bytes = UINT32_MAX / rma::max_fan - mpb::max_line_bytes;
    const std::size_t elements =
        (std::min(element_bytes, most_bytes) + mpb::max_line_bytes) * rma::max_fan;
    const auto bytes = static_cast<std::uint32_t>(std::max(scratch_bytes(), elements));
    return {.pushes = true,
            .cells = lanes,
            .inline_bytes = shared_.port.chip().line_bytes - mpb::flag_bytes,
            .slot_bytes = bytes,
            .whole_bytes = bytes,
            .scratch_bytes = bytes};
  }

  /// Fills in the task's plan if one fits `budget`. `members` is as in `PlannerCache`.
  bool try_plan(collectives::Task& task, const collectives::Choice& choice,
                const collectives::BufferBudget& budget, std::uint64_t members) {
    const collectives::Decision* decision =
        planners_.find(members).planner.decide({task.problem, budget, choice, false, registry()});
    if (decision != nullptr) task.plan = decision->plan;
    return decision != nullptr;
  }

  /// Fills in a plan that suits messages, or ends the job.
  void plan(collectives::Task& task, collectives::Choice choice, std::uint64_t members) {
    const bool named = choice.algorithm != nullptr;
    collectives::BufferBudget buffers =
        budget(task.problem.element_bytes, named ? rma::max_fan : usual_lanes);
    buffers.multicasts = named;  // As a message to each member, which `auto` must not choose.
    choice.parameters.zero_copy = collectives::ZeroCopy::unset;
    if (!named && task.problem.op == collectives::Op::barrier) choice = narrow_barrier();
    if (try_plan(task, choice, buffers, members)) return;
    rma::fail(shared_.port,
              collectives::refusal({task.problem, buffers, choice, false, registry()}).view());
  }

 private:
  // The planner knows the cost of a chunk, and a message costs more. So `auto` gets narrow steps.
  static constexpr std::uint32_t usual_lanes = 4;

  [[nodiscard]] const collectives::Registry& registry() const {
    return registry_of(backend_.settings());
  }

  const collectives::Choice& narrow_barrier() {
    if (barrier_.algorithm == nullptr) {
      base::Text unused;
      barrier_ = collectives::parse_spec(collectives::Op::barrier, "dissemination:k=2", unused)
                     .value_or(barrier_);
    }
    return barrier_;
  }

  Backend& backend_;
  typename Executor::Shared shared_;
  PlannerCache planners_;
  collectives::Choice barrier_;
};

}  // namespace tilecast::lib
