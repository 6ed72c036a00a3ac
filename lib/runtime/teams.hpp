// One core's teams: it makes and destroys them, and allocates and releases their lines.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <span>

#include "base/hash/scramble.hpp"
#include "lib/runtime/progress_engine.hpp"
#include "lib/runtime/remote_arrays.hpp"
#include "lib/runtime/team_context.hpp"
#include "rma/access/one_sided.hpp"

namespace tilecast::lib {

/// The part of the arena that a team's collectives have as scratch space. It must not depend on
/// what else a core has allocated, or the members would plan differently.
inline constexpr std::size_t world_scratch_share = 4;
inline constexpr std::size_t team_scratch_share = 256;

template <mpb::Port P>
class PortTeams final : public Teams {
 public:
  /// The world gets the MPB from `first_byte` on.
  PortTeams(P& port, Backend& backend, ProgressEngine<P>& progress, rma::OneSided<P>& one_sided,
            std::uint32_t first_byte)
      : port_(port),
        backend_(backend),
        progress_(progress),
        one_sided_(one_sided),
        world_(make_world(first_byte)) {}

  [[nodiscard]] TeamContext<P>& world() { return world_; }

  std::size_t available(TeamState& team) override {
    return TeamContext<P>::of(team).heap().available();
  }

  bool in_use(TeamState& team) override {
    return !TeamContext<P>::of(team).heap().empty() || team.dependants > 0;
  }

  std::optional<rma::Extent> allocate(TeamState& state, std::size_t bytes,
                                      std::optional<mpb::FlagValue> flag) override {
    auto& team = TeamContext<P>::of(state);
    const auto busy = progress_.occupy(team);
    return team.allocate(bytes, [&](rma::Extent lines) {
      note(mpb::Event::Kind::allocated, lines);
      if (flag) port_.write_flag({{port_.core(), lines.offset}, *flag});
    });
  }

  std::optional<std::size_t> share(TeamState& team, std::size_t bytes,
                                   base::Text& refusal) override {
    return remote_arrays_.allocate(team, bytes, refusal);
  }

  void release(TeamState& state, std::size_t offset, bool later, mpb::Space space) override {
    auto& team = TeamContext<P>::of(state);
    one_sided_.complete_all();
    if (later) return postpone({&team, offset, space});
    if (space == mpb::Space::remote) return remote_arrays_.release(team, offset);
    const auto busy = progress_.occupy(team);
    team.release(static_cast<std::uint32_t>(offset),
                 [this](rma::Extent lines) { note(mpb::Event::Kind::released, lines); });
  }

  TeamState& split(TeamState& divided, std::span<const int> cores, std::size_t mpb_bytes) override {
    auto& parent = TeamContext<P>::of(divided);
    const rma::Sequence first = backend_.settings().first_count;
    const std::size_t bytes =
        std::max<std::size_t>(mpb_bytes != 0 ? mpb_bytes : parent.heap().available() / 4,
                              TeamContext<P>::least_bytes(port_));
    const auto busy = progress_.occupy(parent);
    const std::optional<rma::Extent> region =
        parent.allocate(bytes, [&](rma::Extent lines) { parent.prepare(lines, first); });
    if (!region) {
      backend_.fail("a new team or stream needs ", bytes, " bytes of MPB, but only ",
                    parent.heap().available(), " are free");
    }

    TeamState state{.backend = &backend_,
                    .parent = &parent,
                    .group = world_.group,
                    .rank = port_.core(),
                    .id = mix(mix(parent.id, parent.next_serial()),
                              cores.empty() ? 0 : static_cast<std::uint64_t>(cores.front()))};
    if (!cores.empty()) {
      auto* copy = static_cast<int*>(reserve_private(backend_, cores.size_bytes()));
      std::copy(cores.begin(), cores.end(), copy);
      state.group =
          rma::make_group(port_.chip(), static_cast<int>(cores.size()), {copy, cores.size()});
      state.rank =
          static_cast<int>(std::find(cores.begin(), cores.end(), port_.core()) - cores.begin());
    }
    return make(state, *region, backend_.arena().capacity() / team_scratch_share, first);
  }

  void destroy(TeamState& state, bool later) override {
    auto& team = TeamContext<P>::of(state);
    progress_.await_detached();
    if (later) return postpone({&team, std::nullopt});
    if (in_use(team)) {
      backend_.fail("a team is destroyed before its buffers, flags, requests, streams or teams");
    }
    auto& parent = TeamContext<P>::of(*team.parent);
    const auto busy = progress_.occupy(parent);
    parent.release(team.region().offset, [](rma::Extent /*lines*/) {});
    progress_.remove(team);
    base::Arena& arena = backend_.arena();
    arena.release(const_cast<int*>(team.group.cores.data()));
    arena.release(team.scratch().data());
    team.id = 0;  // For a handle that outlives it.
    arena.release(&team);
  }

  /// True if an exception has left releases to be done.
  [[nodiscard]] bool has_postponed() const { return postponed_count_ > 0; }

  /// Does them, in the order in which cores that met no exception do.
  [[gnu::cold]] void do_postponed() {
    const std::size_t count = std::exchange(postponed_count_, 0);
    for (const Postponed& entry : std::span(postponed_).first(count)) {
      const Observed observed(backend_,
                              entry.offset ? call_of(*entry.team, mpb::CallKind::release, "release")
                                           : destruction_of(*entry.team));
      if (entry.offset) {
        release(*entry.team, *entry.offset, false, entry.space);
      } else {
        destroy(*entry.team, false);
      }
    }
  }

 private:
  /// The release of the lines at `offset`, or else of the team itself.
  struct Postponed {
    TeamContext<P>* team = nullptr;
    std::optional<std::size_t> offset;
    mpb::Space space = mpb::Space::mpb;
  };

  /// So that ids do not meet by accident.
  static std::uint64_t mix(std::uint64_t seed, std::uint64_t value) {
    return base::scramble(seed * base::golden_step + value);
  }

  TeamContext<P>& make_world(std::uint32_t first_byte) {
    const mpb::Chip& chip = port_.chip();
    if (chip.mpb_bytes < first_byte + TeamContext<P>::least_bytes(port_)) {
      backend_.fail("an MPB of ", chip.mpb_bytes, " bytes is too small: the library needs ",
                    first_byte + TeamContext<P>::least_bytes(port_));
    }
    const TeamState state{.backend = &backend_,
                          .group = rma::make_group(chip, chip.cores),
                          .rank = port_.core(),
                          .id = 1};
    return make(state, {first_byte, chip.mpb_bytes - first_byte},
                backend_.arena().capacity() / world_scratch_share, 0);
  }

  TeamContext<P>& make(const TeamState& state, rma::Extent region, std::size_t scratch_bytes,
                       rma::Sequence first) {
    void* home = reserve_private(backend_, sizeof(TeamContext<P>));
    const std::span scratch(static_cast<std::byte*>(reserve_private(backend_, scratch_bytes)),
                            scratch_bytes);
    auto* team = new (home)
        TeamContext<P>(state, port_, progress_, backend_.arena(), region, scratch, first);
    progress_.add(*team);
    if constexpr (mpb::ReportsDeadlocks<P>) port_.joined(state.id);
    return *team;
  }

  void note(mpb::Event::Kind kind, rma::Extent lines) {
    port_.note({.kind = kind, .lines = {port_.core(), lines.offset}, .bytes = lines.bytes});
  }

  void postpone(const Postponed& entry) {
    if (postponed_count_ == postponed_.size()) {
      return backend_.fail_later("an exception destroyed more than 256 buffers, flags and teams");
    }
    postponed_[postponed_count_++] = entry;
  }

  P& port_;
  Backend& backend_;
  ProgressEngine<P>& progress_;
  rma::OneSided<P>& one_sided_;
  TeamContext<P>& world_;
  RemoteArrays<P> remote_arrays_{port_, backend_};
  std::size_t postponed_count_ = 0;
  std::array<Postponed, 256> postponed_;
};

}  // namespace tilecast::lib
