// Checks the arguments of the calls that only an array in remote memory has.
#include "tilecast/shared.hpp"

#include <array>

#include "lib/cxx/calls/arrays.hpp"
#include "tilecast/team.hpp"

namespace tilecast {
namespace detail {
namespace {

/// In the order of `AtomicOp`, which is that of `mpb::Atomic::Op`.
const char* name_of(AtomicOp op) {
  constexpr std::array names = {"fetch_add", "fetch_and", "fetch_or",
                                "fetch_xor", "exchange",  "compare_exchange"};
  static_assert(static_cast<std::size_t>(mpb::Atomic::Op::compare_exchange) + 1 == names.size());
  return names[static_cast<std::size_t>(op)];
}

mpb::Address element_at(const SymmetricArray& array, std::size_t index, int rank) {
  if (index >= array.count) {
    array.backend->fail("element ", index, " lies outside an array of ", array.count);
  }
  return address_of(array, rank) + index * array.element_bytes;
}

}  // namespace

std::uint64_t atomic(const SymmetricArray& array, const AtomicCall& call, Site site) {
  const char* const name = name_of(call.op);
  require_team(array, name, site);
  const TeamState& team = *array.team;
  lib::Backend& backend = *array.backend;
  const lib::Observed observed(backend,
                               access_call(team, name, lib::core_or_none(team, call.rank), site));
  lib::require_rank(team, "rank", call.rank);
  const mpb::Atomic operation{.word = element_at(array, call.index, call.rank),
                              .bytes = static_cast<std::uint32_t>(array.element_bytes),
                              .op = static_cast<mpb::Atomic::Op>(call.op),
                              .operand = call.operand,
                              .expected = call.expected};
  const std::uint64_t old = backend.access().atomic(operation);
  // An operation that changes nothing is probably a poll, so let the core that it waits for run.
  if (operation.result(old) == old) backend.progress().relax();
  return old;
}

std::uint64_t wait_until(const SymmetricArray& array, std::size_t index, Condition condition,
                         Site site) {
  require_team(array, "wait_until", site);
  lib::Backend& backend = *array.backend;
  const lib::Observed observed(backend, access_call(*array.team, "wait_until", -1, site));
  const mpb::Address element = element_at(array, index, array.team->rank);
  const mpb::Address word = mpb::word_of(element);
  for (mpb::FlagValue seen = backend.access().read_flag(word);;
       seen = backend.access().wait({word, seen, mpb::Until::different})) {
    const std::uint64_t bits = seen >> mpb::shift_of(element);
    if (condition.holds(condition.predicate, bits)) return bits;
  }
}

}  // namespace detail

detail::SymmetricArray Team::reserve_remote(std::size_t count, detail::Type type, Site site) {
  detail::TeamState& team = state("share", site);
  lib::Backend& backend = *team.backend;
  mpb::Call call = lib::call_of(team, mpb::CallKind::allocate, "share", site);
  call.bytes = count * type.bytes;
  call.type = type.name;
  const lib::Observed observed(backend, call);

  const std::size_t bytes = lib::bytes_of(team, count, type.bytes);
  lib::require_agreement(team, "sizes", bytes);
  base::Text refusal;
  const std::optional<std::size_t> offset = backend.teams().share(team, bytes, refusal);
  if (!offset) backend.fail(bytes, " bytes do not fit in remote memory: ", refusal);
  return {.team = &team,
          .offset = *offset,
          .count = count,
          .element_bytes = type.bytes,
          .backend = &backend,
          .team_id = team.id,
          .remote = true};
}

void Team::quiet(Site site) {
  const detail::TeamState& team = state("quiet", site);
  const lib::Observed observed(*team.backend, detail::access_call(team, "quiet", -1, site));
  team.backend->access().quiet();
}

}  // namespace tilecast
