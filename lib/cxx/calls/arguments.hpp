// What the public calls share: checks of their arguments, which stay on in optimised builds, and
// conversions between the program's types and the runtime's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lib/runtime/agreement.hpp"
#include "lib/runtime/backend.hpp"
#include "lib/runtime/request_calls.hpp"
#include "tilecast/detail/calls.hpp"

namespace tilecast::lib {

[[gnu::always_inline]] inline mpb::Call call_of(const TeamState& team, mpb::CallKind kind,
                                                const char* name, detail::Site site) {
  mpb::Call call = call_of(team, kind, name);
  call.where = {site.file, site.line};
  return call;
}

/// The core of a rank, or -1 if there is no such rank.
inline int core_or_none(const TeamState& team, int rank) {
  return rank >= 0 && rank < team.group.size ? team.group.core(rank) : -1;
}

inline void require_rank(const TeamState& team, const char* role, int rank) {
  if (rank < 0 || rank >= team.group.size) {
    team.backend->fail(role, " ", rank, " is outside the team's ranks, 0 to ", team.group.size - 1);
  }
}

inline std::size_t bytes_of(const TeamState& team, std::size_t count, std::size_t each) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, each, &bytes)) {
    team.backend->fail(count, " times ", each, " bytes is more than a size can hold");
  }
  return bytes;
}

inline std::span<const std::byte> bytes_of(const TeamState& team, detail::Input data,
                                           std::size_t each) {
  if (data.first == nullptr && data.count > 0) {
    team.backend->fail("a range of ", data.count, " elements begins at a null pointer");
  }
  return {static_cast<const std::byte*>(data.first), bytes_of(team, data.count, each)};
}

inline std::span<std::byte> bytes_of(const TeamState& team, detail::Output data, std::size_t each) {
  return {static_cast<std::byte*>(data.first),
          bytes_of(team, detail::Input{data.first, data.count}, each).size()};
}

inline mpb::Combiner combiner_of(const detail::Operator& op) {
  return {.kernel = op.kernel,
          .context = op.context,
          .element_bytes = op.element_bytes,
          .arithmetic = op.floating ? mpb::Arithmetic::floating : mpb::Arithmetic::integer,
          .commutative = op.commutative};
}

/// For a team that came from a split, or that a stream has.
void destroy_team(TeamState& team, bool unwinding);

Received received_of(const TeamState& team, const Arrival& arrival, std::size_t element_bytes);

}  // namespace tilecast::lib
