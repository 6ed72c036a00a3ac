// Advances all that one core has under way: messages, each team's collectives, and streams. There
// is no progress thread, so it runs whenever the core waits for anything.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "base/memory/intrusive_list.hpp"
#include "lib/runtime/team_context.hpp"
#include "rma/access/wait_mode.hpp"
#include "rma/messages/messenger.hpp"

namespace tilecast::lib {

template <mpb::Port P>
class ProgressEngine final : public Progress, public rma::Background {
 public:
  ProgressEngine(P& port, base::Arena& arena, rma::Messenger<P>& messenger)
      : port_(port),
        messenger_(messenger),
        watches_(rma::messages::allocate_watches(
            port, arena,
            2 * static_cast<std::size_t>(std::min(port.chip().cores, most_watched_peers)) +
                spare_watches)) {}

  /// It advances the team until that is idle.
  void add(TeamContext<P>& team) {
    team.report_to = &woken_;
    if (!Polled::is_listed(team)) polled_.push_front(team);
  }
  void remove(TeamContext<P>& team) {
    Polled::remove(team);
    Woken::remove(static_cast<rma::Completion&>(team));
  }
  void attach(ProgressHook& hook) override { hook.next = std::exchange(hooks_, &hook); }
  void detach(ProgressHook& hook) override {
    ProgressHook** link = &hooks_;
    while (*link != &hook) link = &(*link)->next;
    *link = hook.next;
  }

  [[nodiscard]] bool busy() const override {
    return maybe_queued_ || !woken_.empty() || hooks_ != nullptr || !messenger_.idle();
  }

  /// Starts a new operation, without advancing the others.
  void launch(TeamContext<P>& team) {
    // A stream may have the world's slots. No hook launches on the world, so this cannot recur.
    if (team.is_world() && team.is_occupied()) advance_hooks(false);
    rma::WatchList ignored({});
    team.advance(ignored);
    if (team.idle()) return;
    add(team);
    maybe_queued_ = true;
  }
  /// Queues the task, and waits for it.
  void perform(TeamContext<P>& team, QueuedTask& task) {
    team.enqueue(task);
    add(team);
    wait_until([&] { return team.complete(task); });
  }

  void poll() override {
    do {
      watches_.clear();
      if (!messenger_.idle()) messenger_.advance(watches_);
    } while (advance_teams() || advance_hooks(false));
  }

  void relax() override {
    if (busy()) {
      poll();
      read_hooks_flags();
      advance_hooks(true);
    }
    port_.relax();
  }

  template <class Condition>
  void wait_until(Condition done) {
    while (!done()) {
      poll();
      if (done()) return;
      sleep();
    }
  }

  /// Waits for the team's earlier collectives, and reserves its lines for a blocking call.
  [[nodiscard]] typename TeamContext<P>::Busy occupy(TeamContext<P>& team) {
    if (!team.is_free()) {
      wait_until([&team] {
        team.ask_back();  // Each time, as a stream may borrow the slots during the wait.
        return team.is_free();
      });
    }
    return typename TeamContext<P>::Busy(team);
  }

  /// Out of line, or a flattened caller would inline the whole library.
  [[gnu::noinline]] mpb::FlagValue wait(const mpb::Watch& watch) override {
    for (;;) {
      const mpb::FlagValue value = port_.read_flag(watch.flag);
      if (watch.met_by(value)) return value;
      poll();
      watches_.add(watch);
      sleep();
    }
  }

  void wait_until(bool (*done)(void*), void* context) override {
    wait_until([=] { return done(context); });
  }

  /// A blocking call may leave one task to the offload engine and return. This waits for that task,
  /// and returns its record for reuse.
  QueuedTask& await_detached() {
    if (detached_.team != nullptr) {
      wait_until([this] { return TeamContext<P>::of(*detached_.team).complete(detached_); });
      detached_.team = nullptr;
    }
    return detached_;
  }

 private:
  using Polled = base::IntrusiveList<TeamContext<P>, PolledLink>;
  using Woken = base::IntrusiveList<rma::Completion>;

  /// Two for each team that waits; with more, the core polls instead of sleeping.
  static constexpr std::size_t spare_watches = 128;
  static constexpr int most_watched_peers = 16'384;  ///< A core that waits for more of them polls.

  /// True if one has begun messages. A team that waits for a message is not polled until that is
  /// done, so the time does not grow with the number of those.
  bool advance_teams() {
    while (rma::Completion* const woken = woken_.front()) {
      woken->unlink();
      polled_.add(static_cast<TeamContext<P>&>(*woken));
    }
    bool began = false;
    for (TeamContext<P>* next = polled_.front(); next != nullptr;) {
      TeamContext<P>& team = *next;
      began = team.advance(watches_) || began;
      next = polled_.next(team);
      if (team.idle() || team.lines().awaits_message(team)) Polled::remove(team);
    }
    maybe_queued_ = !polled_.empty();
    return began;
  }

  bool advance_hooks(bool stalled) {
    bool moved = false;
    for (ProgressHook* hook = hooks_; hook != nullptr; hook = hook->next) {
      moved = hook->advance(stalled) || moved;
    }
    return moved;
  }

  /// After a poll: returns when another may find work.
  void sleep() {
    if (advance_hooks(true)) return;
    for (const ProgressHook* hook = hooks_; hook != nullptr; hook = hook->next) {
      if (hook->awaited.flag) watches_.add(hook->awaited);
    }
    if (watches_.empty()) rma::fail(port_, waits_for_itself);
    const std::span<const mpb::Watch> flags = watches_.flags();
    if (flags.empty()) {
      watches_.wait(port_);
      return read_hooks_flags();
    }
    const mpb::Woken woken = port_.wait_any(flags);
    for (ProgressHook* hook = hooks_; hook != nullptr; hook = hook->next) {
      if (hook->awaited.flag == flags[woken.index].flag) tell(*hook, woken.value);
    }
    watches_.clear();
  }

  void read_hooks_flags() {
    for (ProgressHook* hook = hooks_; hook != nullptr; hook = hook->next) {
      if (hook->awaited.flag) tell(*hook, port_.read_flag(hook->awaited.flag));
    }
  }

  static void tell(ProgressHook& hook, mpb::FlagValue value) {
    if (!hook.awaited.met_by(value)) return;
    hook.seen = value;
    hook.awaited = {};
  }

  P& port_;
  rma::Messenger<P>& messenger_;
  rma::WatchList watches_;
  Polled polled_;
  Woken woken_;  ///< The teams whose message is done.
  ProgressHook* hooks_ = nullptr;
  bool maybe_queued_ = false;
  QueuedTask detached_;
};

}  // namespace tilecast::lib
