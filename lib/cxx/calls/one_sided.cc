// Checks the arguments of puts, gets, flags and locks. rma/access carries them out.
#include "tilecast/one_sided.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "collectives/schedule/task.hpp"
#include "lib/cxx/calls/arrays.hpp"

namespace tilecast {
namespace detail {
namespace {

mpb::Call access_call(const SymmetricArray& array, const Access& how, Site site) {
  require_team(array, how.put ? "put" : "get", site);
  if (how.own != nullptr) require_team(*how.own, how.put ? "put" : "get", site);
  const TeamState& team = *array.team;
  return access_call(team, how.put ? "put" : "get", lib::core_or_none(team, how.rank), site);
}

/// The elements from the start of the first block to the end of the last.
std::size_t reach_of(const TeamState& team, const Strides& strides, std::size_t stride) {
  if (strides.blocks == 0 || strides.length == 0) return 0;
  std::size_t reach = 0;
  if (__builtin_mul_overflow(strides.blocks - 1, stride, &reach) ||
      __builtin_add_overflow(reach, strides.length, &reach)) {
    team.backend->fail(strides.blocks, " blocks at a stride of ", stride, " overflow a size");
  }
  return reach;
}

/// A checked access: its first block, and how the others follow.
struct CheckedAccess {
  mpb::Move first;
  Strides strides;
};

/// The private side may be a plain pointer into this core's own part.
bool overlaps(const TeamState& team, const mpb::Move& move, std::size_t source_bytes,
              std::size_t target_bytes) {
  if (move.from_address && move.to_address) {
    return move.from_address.core == move.to_address.core &&
           move.from_address.space == move.to_address.space && source_bytes > 0 &&
           move.from_address.offset < move.to_address.offset + target_bytes &&
           move.to_address.offset < move.from_address.offset + source_bytes;
  }
  const mpb::Address far = move.from_address ? move.from_address : move.to_address;
  const std::byte* const own = team.backend->access().own_if_known(far.space);
  if (far.core != team.group.core(team.rank) || own == nullptr) return false;
  const std::byte* lines = own + far.offset;
  return move.from_address
             ? collectives::overlap(lines, source_bytes, move.to_private, target_bytes)
             : collectives::overlap(move.from_private, source_bytes, lines, target_bytes);
}

CheckedAccess check(const SymmetricArray& array, const Access& how) {
  const TeamState& team = *array.team;
  const std::size_t each = array.element_bytes;
  if (how.rank == null_rank) return {};
  lib::require_rank(team, "rank", how.rank);

  mpb::Move move;
  if (array.network >= 0 &&
      team.backend->chip().topology.kind == mpb::Topology::Kind::one_way_torus) {
    move.hint = array.network == 0 ? mpb::Direction::east : mpb::Direction::north;
  }
  (how.put ? move.to_address : move.from_address) = address_of(array, how.rank);
  std::size_t near_count = how.put ? how.source.count : how.target.count;
  if (how.own != nullptr) {
    (how.put ? move.from_address : move.to_address) = address_of(*how.own, how.own->team->rank);
    near_count = how.own->count;
  } else {
    move.from_private = lib::bytes_of(team, how.source, each).data();
    move.to_private = lib::bytes_of(team, how.target, each).data();
  }

  const Strides strides =
      how.strides != nullptr ? *how.strides : Strides{.blocks = 1, .length = near_count};
  if (strides.blocks > 1 && strides.target < strides.length) {
    team.backend->fail("blocks of ", strides.length, " elements overlap at a target stride of ",
                       strides.target);
  }
  const std::size_t source = reach_of(team, strides, strides.source);
  const std::size_t target = reach_of(team, strides, strides.target);
  const auto require_within = [&](const char* side, std::size_t reach, std::size_t count) {
    if (reach > count)
      team.backend->fail("it covers ", reach, " elements of a ", side, " of ", count);
  };
  require_within("source", source, how.put ? near_count : array.count);
  require_within("target", target, how.put ? array.count : near_count);
  if (overlaps(team, move, source * each, target * each)) {
    team.backend->fail("the source and the target overlap");
  }
  move.bytes = target == 0 ? 0 : strides.length * each;
  return {move, strides};
}

template <class Pointer>
void skip(Pointer& pointer, mpb::Address& address, std::size_t bytes) {
  if (address) {
    address = address + bytes;
  } else {
    pointer += bytes;
  }
}

mpb::Watch next_signal(const SymmetricArray& flag, std::uint64_t consumed) {
  return {address_of(flag, flag.team->rank), consumed + 1};
}

/// A lock's call comes from `site`, unless a wrapper of the standard library made it. The headers
/// of libstdc++ and of libc++ both lie below a folder of this name.
mpb::Call lock_call(const TeamState& team, const char* name, int core, Site site, Site obtained) {
  constexpr std::string_view folder = "include/c++/";
  const std::string_view file = site.file;
  const bool wrapped = !std::ranges::search(file, folder).empty();
  return access_call(team, name, core, wrapped ? obtained : site);
}

}  // namespace

void access(const SymmetricArray& array, const Access& how, Site site) {
  lib::Backend& backend = *array.backend;
  const lib::Observed observed(backend, access_call(array, how, site));
  auto [move, strides] = check(array, how);
  if (move.bytes == 0) return;
  for (std::size_t block = 0; block < strides.blocks; ++block) {
    if (block > 0) {
      skip(move.from_private, move.from_address, strides.source * array.element_bytes);
      skip(move.to_private, move.to_address, strides.target * array.element_bytes);
    }
    backend.access().move(move);
  }
}

Pending* begin_access(const SymmetricArray& array, const Access& how, Site site) {
  lib::Backend& backend = *array.backend;
  const lib::Observed observed(backend, access_call(array, how, site));
  const mpb::Move move = check(array, how).first;
  if (move.bytes == 0) return lib::make_empty_request(*array.team, observed.call());
  return lib::make_request(backend.access().begin_move(*array.team, move), observed.call(),
                           {move.from_private, move.from_private != nullptr ? move.bytes : 0},
                           {move.to_private, move.to_private != nullptr ? move.bytes : 0});
}

void multicast(const SymmetricArray& array, Access how, std::span<const int> ranks, Site site) {
  require_team(array, "multicast", site);
  if (how.own != nullptr) require_team(*how.own, "multicast", site);
  const TeamState& team = *array.team;
  lib::Backend& backend = *array.backend;
  const lib::Observed observed(backend, access_call(team, "multicast", -1, site));
  mpb::Move move;
  int previous = -1;
  for (const int rank : ranks) {
    lib::require_rank(team, "rank", rank);
    if (rank <= previous) backend.fail("the ranks must ascend, and ", rank, " follows ", previous);
    how.rank = previous = rank;
    move = check(array, how).first;
  }
  if (move.bytes != 0) backend.access().multicast(team, ranks, move);
}

SymmetricArray on_network(const SymmetricArray& array, int network, Site site) {
  require_team(array, "on_network", site);
  if (network != 0 && network != 1) {
    const lib::Observed observed(*array.backend, access_call(*array.team, "on_network", -1, site));
    array.backend->fail("a network is 0 or 1, not ", network);
  }
  SymmetricArray same = array;
  same.network = static_cast<std::int8_t>(network);
  return same;
}

SymmetricArray slice(const SymmetricArray& array, std::size_t first, std::size_t count, Site site) {
  require_team(array, "slice", site);
  if (first > array.count || count > array.count - first) {
    lib::Backend& backend = *array.team->backend;
    const lib::Observed observed(backend, access_call(*array.team, "slice", -1, site));
    backend.fail(count, " elements from element ", first, " lie outside a slice of ", array.count);
  }
  SymmetricArray part = array;
  part.offset += first * array.element_bytes;
  part.count = count;
  return part;
}

void* own_pointer(const SymmetricArray& array) {
  require_team(array, "local", {nullptr, 0});
  const TeamState& team = *array.team;
  team.backend->note({.kind = mpb::Event::Kind::exposed,
                      .lines = address_of(array, team.rank),
                      .bytes = array.count * array.element_bytes});
  return team.backend->access().own(space_of(array)) + array.offset;
}

void Allocation::release(bool later) {
  TeamState& team = *array_.team;
  if (later) return team.backend->teams().release(team, array_.offset, true, space_of(array_));
  const lib::Observed observed(*team.backend,
                               lib::call_of(team, mpb::CallKind::release, "release", site_));
  team.backend->teams().release(team, array_.offset, false, space_of(array_));
}

}  // namespace detail

Flag::Flag(const detail::SymmetricArray& array, detail::Site site)
    : array_(array), line_(array, site), consumed_(array.team->backend->settings().first_count) {}

const detail::TeamState& Flag::team_for(const char* call, detail::Site site) const {
  if (array_.team == nullptr) detail::fail_moved(*array_.backend, "Flag", call, site);
  return *array_.team;
}

void Flag::signal(int rank, detail::Site site) const {
  const detail::TeamState& team = team_for("signal", site);
  lib::Backend& backend = *team.backend;
  const lib::Observed observed(
      backend, detail::access_call(team, "signal", lib::core_or_none(team, rank), site));
  if (rank == null_rank) return;
  lib::require_rank(team, "rank", rank);
  // There is no remote increment, and the last writer may have been another core.
  const mpb::Address flag = detail::address_of(array_, rank);
  const mpb::FlagValue count = backend.access().read_flag(flag) + 1;
  backend.access().write_flag({flag, count});
  // Where writes are posted, the next writer could otherwise still read the old count.
  if (backend.chip().capabilities.posted_writes) backend.access().wait({flag, count});
}

void Flag::wait(detail::Site site) {
  const detail::TeamState& team = team_for("Flag::wait", site);
  const lib::Observed observed(*team.backend, detail::access_call(team, "Flag::wait", -1, site));
  team.backend->access().wait(detail::next_signal(array_, consumed_));
  ++consumed_;
}

bool Flag::test(detail::Site site) {
  const detail::TeamState& team = team_for("Flag::test", site);
  const lib::Observed observed(*team.backend, detail::access_call(team, "Flag::test", -1, site));
  const mpb::Watch watch = detail::next_signal(array_, consumed_);
  if (!watch.met_by(team.backend->access().read_flag(watch.flag))) {
    team.backend->progress().relax();
    return false;
  }
  ++consumed_;
  return true;
}

void Lock::lock(detail::Site site) {
  const lib::Observed observed(*team_->backend,
                               detail::lock_call(*team_, "lock", core_, site, site_));
  team_->backend->access().lock(core_);
}

bool Lock::try_lock(detail::Site site) {
  lib::Backend& backend = *team_->backend;
  const lib::Observed observed(backend, detail::lock_call(*team_, "try_lock", core_, site, site_));
  if (backend.access().try_lock(core_)) return true;
  backend.progress().relax();
  return false;
}

void Lock::unlock(detail::Site site) {
  const lib::Observed observed(*team_->backend,
                               detail::lock_call(*team_, "unlock", core_, site, site_));
  team_->backend->access().unlock(core_);
}

}  // namespace tilecast
