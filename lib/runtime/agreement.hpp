// The small collectives by which the members of a team compare a value.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "lib/runtime/backend.hpp"

namespace tilecast::lib {

/// For the library's own collectives, which `--algo` leaves alone.
inline constexpr std::string_view planners_choice = "auto";

inline void perform(TeamState& team, const Invocation& invocation) {
  if (team.bridge != nullptr) return team.bridge->perform(invocation);
  team.backend->collectives().perform(team, invocation);
}

/// Fills in what a task takes from its call.
inline void describe(const Invocation& call, collectives::Task& task) {
  task.problem = call.problem;
  task.buffers = {.input = call.input, .output = call.output};
  task.combiner = call.combiner;
}

/// The allreduce that replaces each word with the largest of the members'.
Invocation largest_of(const TeamState& team, std::span<std::uint64_t> words);

struct Extremes {
  std::uint64_t least = 0;
  std::uint64_t most = 0;
};

/// Collective: the range of the members' values.
Extremes extremes(TeamState& team, std::uint64_t value);

/// Collective: ends the job unless all members have the same value. `what` is a plural.
void require_agreement(TeamState& team, const char* what, std::size_t value);

}  // namespace tilecast::lib
