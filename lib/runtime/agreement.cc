#include "lib/runtime/agreement.hpp"

#include <algorithm>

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
  return extremes_of_each<1>(team, {value}).front();
}

void require_agreement(TeamState& team, const char* what, std::size_t value) {
  require_equal(team, what, extremes(team, value));
}

void require_equal(const TeamState& team, const char* what, Extremes asked) {
  if (asked.least != asked.most) {
    team.backend->fail("the members ask for different ", what, ", from ", asked.least, " to ",
                       asked.most);
  }
}

}  // namespace tilecast::lib
