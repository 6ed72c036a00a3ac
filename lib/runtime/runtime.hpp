// The runtime on one port: it owns the services. Instantiate it in one source file for each port.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "lib/runtime/backend.hpp"
#include "lib/runtime/dispatcher.hpp"
#include "lib/runtime/port_access.hpp"
#include "lib/runtime/port_clock.hpp"
#include "lib/runtime/port_messages.hpp"
#include "lib/runtime/progress_engine.hpp"
#include "lib/runtime/requests.hpp"
#include "lib/runtime/teams.hpp"
#include "rma/access/one_sided.hpp"
#include "rma/memory/lender.hpp"
#include "rma/messages/messenger.hpp"

namespace tilecast::lib {

template <mpb::Port P>
class Runtime final : public Backend,
                      private Lifecycle,
                      private rma::Lender,
                      private mpb::UnmatchedMessages {
 public:
  /// Collective if the settings have a `first_count`. `memory` has the same size on every core.
  Runtime(P& port, std::span<std::byte> memory, const Settings& settings)
      : Backend(*this, port.chip(), memory, settings),
        port_(port),
        one_sided_(port),
        messenger_(port, arena(), *this, settings.synchronous_sends, settings.first_count),
        progress_(port, arena(), messenger_),
        teams_(port, *this, progress_, one_sided_, messenger_,
               rma::Messenger<P>::reserved_bytes(port.chip())),
        dispatcher_(port, *this, progress_, one_sided_, teams_),
        messages_(port, progress_, messenger_),
        access_(port, arena(), progress_, one_sided_),
        requests_(port, progress_, one_sided_),
        clock_(port) {
    provide({&teams_.world(), &clock_, &access_, &teams_, &dispatcher_, &messages_, &progress_,
             &requests_});
    if constexpr (mpb::ReportsDeadlocks<P>) {
      port.find_messages_in(static_cast<const mpb::UnmatchedMessages&>(*this));
    }
    if (settings.world_planner != nullptr) {
      teams_.world().communicator().plan_with(*settings.world_planner);
    }
    if (settings.first_count != 0) {
      teams_.world().communicator().advance_to(settings.first_count);
    }
  }

  /// The `memory` with which it starts, and runs the world's blocking collectives.
  static constexpr std::size_t least_arena_bytes(int cores) {
    constexpr std::size_t tables = 16 << 10;
    constexpr std::size_t for_each_core = 256;
    const std::size_t records = sizeof(TeamContext<P>) + sizeof(collectives::Communicator<P>) +
                                tables + for_each_core * static_cast<std::size_t>(cores);
    // The scratch space and the memo take their shares first.
    static_assert(world_scratch_share >= 4 && base::Memo::arena_share >= 12);
    return records * 3 / 2;
  }

  void enter(const mpb::Call& call) override {
    if (teams_.has_postponed() && call.kind <= mpb::CallKind::release) teams_.do_postponed();
    port_.enter(call);
    if (deferred_failure() != nullptr) fail(deferred_failure());
  }

  void leave() override { port_.leave(); }
  void note(const mpb::Event& event) override { port_.note(event); }
  void resume_call() override {
    if constexpr (requires { port_.resume_call(); }) port_.resume_call();
  }
  void begin_region([[maybe_unused]] std::string_view name) override {
    if constexpr (requires { port_.begin_region(name); }) port_.begin_region(name);
  }
  void end_region() override {
    if constexpr (requires { port_.end_region(); }) port_.end_region();
  }

  void finish() override {
    if (deferred_failure() != nullptr) fail(deferred_failure());
    progress_.await_detached();
    teams_.do_postponed();
    progress_.poll();
    if (progress_.busy()) fail("the program ends with a request or a stream still under way");
    port_.await_all_but(0);
  }

 private:
  void end_job(std::string_view message) override { port_.fail(message); }
  rma::Extent lend() override { return teams_.world().lend(); }
  void take_back() override { teams_.world().take_back(); }
  [[nodiscard]] std::size_t list_unmatched(std::span<mpb::Message> messages) const override {
    // The messages that carry a collective are not the program's.
    std::array<mpb::Message, rma::max_fan> all;
    std::size_t count = 0;
    for (const mpb::Message& message : std::span(all).first(messenger_.list_unmatched(all))) {
      if (count == messages.size()) break;
      if (!is_collectives_context(message.context)) messages[count++] = message;
    }
    return count;
  }

  P& port_;
  rma::OneSided<P> one_sided_;
  rma::Messenger<P> messenger_;
  ProgressEngine<P> progress_;
  PortTeams<P> teams_;
  Dispatcher<P> dispatcher_;
  PortMessages<P> messages_;
  PortAccess<P, ProgressEngine<P>> access_;
  PortRequests<P> requests_;
  PortClock<P> clock_;
};

}  // namespace tilecast::lib
