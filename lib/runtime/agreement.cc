#include "lib/runtime/agreement.hpp"

#include <algorithm>
#include <array>

namespace tilecast::lib {
namespace {

void keep_larger(std::byte* out, const std::byte* left, const std::byte* right, std::size_t count,
                 const void* /*context*/) {
  for (std::size_t at = 0; at < count * sizeof(std::uint64_t); at += sizeof(std::uint64_t)) {
    std::uint64_t one = 0;
    std::uint64_t other = 0;
    __builtin_memcpy(&one, left + at, sizeof one);
    __builtin_memcpy(&other, right + at, sizeof other);
    __builtin_memcpy(out + at, &std::max(one, other), sizeof one);
  }
}

}  // namespace

Invocation largest_of(const TeamState& team, std::span<std::uint64_t> words) {
  auto* bytes = reinterpret_cast<std::byte*>(words.data());
  return {.problem = {.op = collectives::Op::allreduce,
                      .group = &team.group,
                      .bytes = words.size_bytes(),
                      .element_bytes = sizeof words[0]},
          .input = bytes,
          .output = bytes,
          .combiner = {.kernel = keep_larger, .element_bytes = sizeof words[0]},
          .algorithm = planners_choice};
}

Extremes extremes(TeamState& team, std::uint64_t value) {
  // The largest complement is the complement of the least.
  std::array<std::uint64_t, 2> values{~value, value};
  perform(team, largest_of(team, values));
  return {~values[0], values[1]};
}

void require_agreement(TeamState& team, const char* what, std::size_t value) {
  const Extremes asked = extremes(team, value);
  if (asked.least != asked.most) {
    team.backend->fail("the members ask for different ", what, ", from ", asked.least, " to ",
                       asked.most);
  }
}

}  // namespace tilecast::lib
