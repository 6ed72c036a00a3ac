// Queries a fresh planner, and fails the test if it has no answer.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>

#include "collectives/planner/planner.hpp"
#include "tests/catch.hpp"

namespace tilecast::collectives {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

inline Choice named(Op op, const std::string& spec) {
  base::Text error;
  const std::optional<Choice> choice = parse_spec(op, spec, error);
  INFO(error.view());
  REQUIRE(choice);
  return choice.value_or(Choice{});
}

inline Decision decide(const Problem& problem, const BufferBudget& budget,
                       const std::string& spec = "auto", bool blocking = true) {
  const Choice choice = named(problem.op, spec);
  const auto planner = std::make_unique<Planner>();
  const Decision* decision = planner->decide({problem, budget, choice, blocking});
  if (decision == nullptr) FAIL(refusal({problem, budget, choice, blocking}).view());
  return decision != nullptr ? *decision : Decision{};
}

inline Shape shape_of(const Decision& decision, Problem problem) {
  const Plan& plan = decision.plan;
  if (plan.segment_bytes != 0) problem.bytes = std::min(problem.bytes, plan.segment_bytes);
  return plan.schedule.shape(problem);
}

}  // namespace tilecast::collectives
