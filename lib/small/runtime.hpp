// The runtime of the small configuration. It offers the interfaces the same services as `Runtime`,
// less those that need a planner, an allocator or a progress engine.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "lib/runtime/backend.hpp"
#include "lib/runtime/port_access.hpp"
#include "lib/runtime/port_clock.hpp"
#include "lib/small/collectives.hpp"
#include "lib/small/plans.hpp"
#include "lib/small/teams.hpp"

namespace tilecast::lib {

/// Takes the progress engine's place where nothing is ever pending.
template <mpb::Port P>
class IdleProgress final : public Progress {
 public:
  explicit IdleProgress(P& port) : port_(port) {}

  static constexpr bool busy() { return false; }
  mpb::FlagValue wait(const mpb::Watch& watch) { return rma::wait(port_, watch); }

  void poll() override {}
  void relax() override { port_.relax(); }
  void wait_until(bool (*done)(void* context), void* context) override {
    while (!done(context)) relax();
  }
  // Only a stream has a hook, and none can be opened.
  void attach(ProgressHook& /*hook*/) override {}
  void detach(ProgressHook& /*hook*/) override {}

 private:
  P& port_;
};

template <mpb::Port P>
class SmallRuntime final : public Backend, private Lifecycle {
 public:
  SmallRuntime(P& port, std::span<std::byte> scratch, const CompiledPlans& plans)
      : Backend(*this, port.chip(), {}, usual_settings),
        port_(port),
        world_{.backend = this, .group = plans.world, .rank = port.core(), .id = world_id},
        one_sided_(port),
        progress_(port),
        collectives_(port, one_sided_, plans, scratch),
        teams_(port, *this, plans.program_lines),
        access_(port, arena(), progress_, one_sided_),
        clock_(port) {
    provide({&world_, &clock_, &access_, &teams_, &collectives_, nullptr, &progress_, nullptr});
    static_assert(
        !configuration::small || configuration::arena_bytes <= collectives::ShortOffset::most,
        "the small configuration can use a TILECAST_ARENA_BYTES of at most 65535");
    const mpb::Chip& own = port.chip();
    const mpb::Chip& planned = *plans.world.chip;
    require_same("cores", planned.cores, own.cores);
    require_same("line", planned.line_bytes, own.line_bytes);
    require_same("mpb", planned.mpb_bytes, own.mpb_bytes);
    require_same("posted writes", planned.capabilities.posted_writes ? 1 : 0,
                 own.capabilities.posted_writes ? 1 : 0);
  }

  void enter(const mpb::Call& call) override { port_.enter(call); }
  void leave() override { port_.leave(); }
  void note(const mpb::Event& event) override { port_.note(event); }
  void finish() override { port_.await_all_but(0); }

 private:
  static constexpr Settings usual_settings{};

  void end_job(std::string_view message) override { port_.fail(message); }

  void require_same(const char* name, std::int64_t planned, std::int64_t own) const {
    if (planned != own) fail("the plans have ", name, " = ", planned, ", and the port has ", own);
  }

  P& port_;
  TeamState world_;
  rma::OneSided<P> one_sided_;
  IdleProgress<P> progress_;
  SmallCollectives<P> collectives_;
  SmallTeams<P> teams_;
  PortAccess<P, IdleProgress<P>> access_;
  PortClock<P> clock_;
};

}  // namespace tilecast::lib
