// One core's teams: it makes and destroys them, and allocates and releases their lines.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <span>

#include "base/memory/memo.hpp"
#include "lib/runtime/agreement.hpp"
#include "lib/runtime/progress_engine.hpp"
#include "lib/runtime/remote_arrays.hpp"
#include "lib/runtime/revocation.hpp"
#include "lib/runtime/team_context.hpp"
#include "rma/access/one_sided.hpp"

namespace tilecast::lib {

template <mpb::Port P>
class PortTeams final : public Teams {
  using Context = TeamContext<P>;

 public:
  /// The world gets the MPB from `first_byte` on.
  PortTeams(P& port, Backend& backend, ProgressEngine<P>& progress, rma::OneSided<P>& one_sided,
            rma::Messenger<P>& messenger, std::uint32_t first_byte)
      : port_(port),
        backend_(backend),
        progress_(progress),
        one_sided_(one_sided),
        transport_(port, backend, messenger),
        resources_{port, backend, progress, transport_},
        memo_(memo_memory(backend)),
        world_(make_world(first_byte)) {}

  [[nodiscard]] Context& world() { return world_; }

  std::size_t available(TeamState& state) override {
    TeamLines<P>& lines = Context::of(state).lines();
    if (lines.has_lines()) return lines.region().available();
    const LeasePool<P>& pool = lines.home().pool();
    if (pool.size() == 0) return 0;
    return pool.lines(0).bytes - rma::least_lines * port_.chip().line_bytes;
  }

  bool in_use(TeamState& state) override {
    return has_handles(Context::of(state)) ||
           (state.is_world() && world_.lines().region().has_descendants());
  }

  std::optional<rma::Extent> allocate(TeamState& state, std::size_t bytes,
                                      std::optional<mpb::FlagValue> flag) override {
    Context& team = Context::of(state);
    team.pin();
    // A vote that fails to take one lease makes the next try another.
    settle(team);
    for (std::size_t tries = 0; tries < LeasePool<P>::capacity && !team.lines().has_lines();
         ++tries) {
      settle(team);
    }
    std::optional<rma::Extent> allocated;
    if (team.lines().has_lines()) {
      allocated = allocate_lines(team, bytes, [&](rma::Extent lines) {
        note(mpb::Event::Kind::allocated, lines);
        if (flag) port_.write_flag({{port_.core(), lines.offset}, *flag});
      });
    }
    if (!allocated) team.unpin();
    return allocated;
  }

  std::optional<std::size_t> share(TeamState& team, std::size_t bytes, base::Text& refusal,
                                   std::size_t alignment) override {
    remote_arrays_.collect_all_retired();
    const auto offset = remote_arrays_.allocate(&team, bytes, alignment, refusal);
    if (offset) ++team.dependants;
    return offset;
  }

  std::optional<std::size_t> reserve_remote(TeamState* team, std::size_t bytes,
                                            base::Text& refusal) override {
    remote_arrays_.collect_retired();
    return remote_arrays_.allocate(team, bytes, 1, refusal);
  }
  void release_remote(std::size_t offset, std::size_t users) override {
    remote_arrays_.release_after(offset, users);
  }

  void release(TeamState& state, std::size_t offset, bool later, mpb::Space space) override {
    Context& team = Context::of(state);
    one_sided_.complete_all();
    if (later) return postpone({&team, offset, space});
    if (space == mpb::Space::remote) return remote_arrays_.release(team, offset);
    const auto busy = progress_.occupy(team);
    rma::SymmetricHeap& heap = team.lines().region().heap();
    const rma::Extent lines = heap.release(static_cast<std::uint32_t>(offset));
    // The note comes when nobody uses the lines any more, and before the collectives do.
    team.communicator().move_to(heap.unclaimed(), [&] { note(mpb::Event::Kind::released, lines); });
    team.unpin();
  }

  TeamState& split(TeamState& divided, std::span<const int> cores, MpbClaim claim) override {
    Context& parent = Context::of(divided);
    Context& team = make(cores, derive_id(derive_id(parent.id, parent.next_serial()),
                                          cores.first(cores.empty() ? 0 : 1)));
    Region<P>& home = parent.lines().home();
    if (!parent.lines().borrows()) {
      settle(parent);
      if (grant_lines(parent, team, claim)) return team;
      // There was no room, so the earlier teams will share what they have.
      const bool revoked = claim.kind != MpbClaim::Kind::none && home.pool().size() == 0 &&
                           revoke_grants(parent, progress_);
      if (revoked) settle(parent);
      for (std::size_t runs = revoked ? LeasePool<P>::capacity : 1; runs > 0; --runs) {
        add_to_pool(parent, usual_pool_share);
      }
    }
    team.lines().borrow(home);
    return team;
  }

  TeamState& team_of(TeamState& parent, std::span<const int> cores, std::uint64_t number) override {
    Context& team = make(cores, derive_id(~parent.id + number, cores));
    team.lines().borrow(Context::of(parent).lines().home());
    return team;
  }

  TeamState& subteam(TeamState& parent, std::span<const int> cores) override {
    Context& team = make(cores, derive_id(parent.id, cores));
    team.lines().borrow(Context::of(parent).lines().home());
    // No member has had a team with this list and so high a number.
    subteams_ = extremes(team, subteams_).most + 1;
    team.id = derive_id(team.id, subteams_);
    team.lines().discount_calls();
    if constexpr (mpb::ReportsDeadlocks<P>) port_.joined(team.id);
    return team;
  }

  void extend_pool(TeamState& state, std::size_t share) override {
    Context& team = Context::of(state);
    if (team.lines().borrows()) return;
    settle(team);
    add_to_pool(team, share);
  }

  void destroy(TeamState& state, bool later) override {
    Context& team = Context::of(state);
    progress_.await_detached();
    if (later) return postpone({&team, std::nullopt});
    if (has_postponed()) do_postponed();
    if (has_handles(team)) {
      backend_.fail("a team is destroyed before its buffers, flags, requests or streams");
    }
    progress_.remove(team);
    base::Arena& arena = backend_.arena();
    arena.release(const_cast<int*>(team.group.cores.data()));
    // For a handle that outlives it. Volatile, or a store just before a destructor is dropped.
    *static_cast<volatile std::uint64_t*>(&team.id) = 0;
    team.~Context();
    arena.release(&team);
  }

  /// Collective: waits for the team's earlier collectives, and holds its vote at once. An owner
  /// then has what all members have dropped, and a borrower may have a lease.
  void settle(Context& team) {
    if (!team.lines().borrows() && team.idle() && !team.lines().lends()) return;
    QueuedTask vote{.task = {}, .choice = {}, .only_vote = true};
    progress_.perform(team, vote);
  }

  /// True if an exception has left releases to be done.
  [[nodiscard]] bool has_postponed() const { return postponed_count_ > 0; }

  /// Does them, in the order in which cores that met no exception do.
  [[gnu::cold]] void do_postponed() {
    const std::size_t count = std::exchange(postponed_count_, 0);
    for (const Postponed& entry : postponed_.first(count)) {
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
    Context* team = nullptr;
    std::optional<std::size_t> offset;
    mpb::Space space = mpb::Space::mpb;
  };

  /// With three runs in the pool, their lender keeps two fifths of what was free.
  static constexpr std::size_t usual_pool_share = 5;

  static bool has_handles(const Context& team) { return team.pinned() || team.dependants > 0; }

  static std::span<std::byte> memo_memory(Backend& backend) {
    const std::size_t bytes = backend.arena().part(base::Memo::arena_share);
    void* const memory = backend.arena().set_aside(bytes);
    if (memory == nullptr) backend.fail("the library's private memory is too small to start");
    return {static_cast<std::byte*>(memory), bytes};
  }

  Context& make_world(std::uint32_t first_byte) {
    const mpb::Chip& chip = port_.chip();
    if (chip.mpb_bytes < first_byte + Context::least_bytes(port_)) {
      backend_.fail("an MPB of ", chip.mpb_bytes, " bytes is too small: the library needs ",
                    first_byte + Context::least_bytes(port_));
    }
    Context& world = make({}, world_id);
    world.own({first_byte, chip.mpb_bytes - first_byte}, backend_.arena().part(world_scratch_share),
              0);
    return world;
  }

  /// No `cores` means all.
  Context& make(std::span<const int> cores, std::uint64_t id) {
    TeamState state{.backend = &backend_, .group = {}, .id = id};
    if (cores.empty()) {
      const rma::Group* const known = backend_.settings().world_group;
      state.group = known != nullptr ? *known : rma::make_group(port_.chip(), port_.chip().cores);
    } else {
      auto* copy = static_cast<int*>(reserve_private(backend_, cores.size_bytes()));
      std::copy(cores.begin(), cores.end(), copy);
      state.group =
          rma::make_group(port_.chip(), static_cast<int>(cores.size()), {copy, cores.size()});
    }
    base::Memo* const shared = backend_.settings().memo;
    state.group.memo = shared != nullptr ? shared : &memo_;
    state.rank = state.group.rank_of(port_.core());
    if constexpr (mpb::ReportsDeadlocks<P>) port_.joined(id);
    return *new (reserve_private(backend_, sizeof(Context))) Context(state, resources_);
  }

  /// Collective, for a team that has lines. Every member calls `initialise` on the result before
  /// any member can use it.
  template <class Initialise>
  std::optional<rma::Extent> allocate_lines(Context& team, std::size_t bytes,
                                            Initialise initialise) {
    const auto busy = progress_.occupy(team);
    rma::SymmetricHeap& heap = team.lines().region().heap();
    const std::optional<rma::Extent> lines = heap.allocate(bytes);
    team.communicator().move_to(heap.unclaimed(), [&] {
      if (lines) initialise(*lines);
    });
    return lines;
  }

  /// Collective over `parent`. False if the team is to borrow instead.
  bool grant_lines(Context& parent, Context& team, MpbClaim claim) {
    Region<P>& region = parent.lines().region();
    const std::size_t free = region.heap().available();
    const std::size_t least = Context::least_bytes(port_);
    if (claim.kind == MpbClaim::Kind::none ||
        (claim.bytes == 0 && (region.pool().size() > 0 || free < least))) {
      return false;
    }
    // With a large MPB a stream takes half: a longer ring of slots is faster.
    constexpr std::size_t plenty = std::size_t{512} << 10U;
    const bool half = claim.kind == MpbClaim::Kind::stream && free >= plenty;
    const std::size_t bytes =
        std::max(claim.bytes != 0 ? claim.bytes : free / (half ? 2 : 4), least);
    const rma::Sequence first = backend_.settings().first_count;
    const std::optional<rma::Extent> lines = allocate_lines(
        parent, bytes, [&](rma::Extent granted) { Context::prepare(port_, granted, first); });
    if (!lines) {
      backend_.fail("a new team or stream needs ", bytes, " bytes of MPB, but only ", free,
                    " are free");
    }
    Grant& grant = region.add_grant(*lines);
    if (claim.kind == MpbClaim::Kind::team && claim.bytes == 0) {
      grant.revocable = &team;
      if (!offloads(port_) && mpb::has<&mpb::Capabilities::remote_memory>(port_)) {
        team.lines().allow_messages();
      }
    }
    team.own(*lines, transport_.scratch_bytes(), first, &region, &grant);
    parent.lines().expect_returns();
    return true;
  }

  /// Collective. The first run is one part in `share` of what is free. Later runs are as long, and
  /// are left out if the program has allocated much meanwhile.
  void add_to_pool(Context& team, std::size_t share) {
    LeasePool<P>& pool = team.lines().region().pool();
    const std::size_t free = team.lines().region().heap().available();
    const std::size_t line = port_.chip().line_bytes;
    const std::size_t bytes = pool.size() > 0 ? pool.run(0).bytes : free / share / line * line;
    if (pool.size() < LeasePool<P>::capacity && bytes > rma::least_lines * line &&
        bytes * (share - pool.size()) <= free) {
      allocate_lines(team, bytes, [&pool](rma::Extent run) { pool.add(run); });
    }
    if (team.lines().lends()) team.lines().expect_returns();
  }

  void note(mpb::Event::Kind kind, rma::Extent lines) {
    port_.note({.kind = kind, .lines = {port_.core(), lines.offset}, .bytes = lines.bytes});
  }

  void postpone(const Postponed& entry) {
    if (postponed_.empty()) postponed_ = backend_.arena().make_array<Postponed>(256);
    if (postponed_.empty()) return backend_.fail_later("the library's private memory is full");
    if (postponed_count_ == postponed_.size()) {
      return backend_.fail_later("an exception destroyed more than 256 buffers, flags and teams");
    }
    postponed_[postponed_count_++] = entry;
  }

  P& port_;
  Backend& backend_;
  ProgressEngine<P>& progress_;
  rma::OneSided<P>& one_sided_;
  MessageTransport<P> transport_;
  TeamResources<P> resources_;
  base::Memo memo_;
  Context& world_;
  std::uint64_t subteams_ = 0;
  RemoteArrays<P> remote_arrays_{port_, backend_};
  std::size_t postponed_count_ = 0;
  std::span<Postponed> postponed_;
};

}  // namespace tilecast::lib
