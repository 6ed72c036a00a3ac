#include "mpb/report/poll_watcher.hpp"

#include <algorithm>
#include <utility>

namespace tilecast::mpb {
namespace {

using namespace std::chrono_literals;

/// A proof copies the process, which a job that merely pauses should be spared.
constexpr auto first_request_after = 1s;
constexpr auto warning_after = 5s;
/// With fewer, a core computes rather than polls.
constexpr std::uint64_t polls_for_warning = 100;

}  // namespace

PollWatcher::PollWatcher(int cores, const std::function<const PollLog&(int core)>& log_of) {
  for (int core = 0; core < cores; ++core) cores_.push_back({&log_of(core)});
}

template <class Test>
bool PollWatcher::all_pollers(Test test) const {
  return std::ranges::all_of(cores_, [&](const Core& core) { return !core.polls || test(core); });
}

bool PollWatcher::all_have_polled(std::uint64_t times) const {
  return all_pollers(
      [times](const Core& core) { return core.log->polls.load() - core.first_poll >= times; });
}

PollWatcher::Verdict PollWatcher::look(const Sleep& sleep_of) {
  // Read the answers first, so that they were given while nothing changed.
  const auto has_proved = [this](const Core& core) { return core.log->proved.load() == request_; };
  const bool answered = asking_ && all_pollers([&](const Core& core) {
                          return has_proved(core) || core.log->given_up.load() == request_;
                        });
  const bool proved = answered && all_pollers(has_proved);
  if (!unchanged(sleep_of)) return Verdict::none;

  const Clock::duration quiet = Clock::now() - *since_;
  if (proved) {
    if (std::exchange(proved_once_, true)) return Verdict::deadlock;
    ask();
  } else if (answered) {
    asking_ = proved_once_ = false;
    ask_after_ = 2 * quiet;
  } else if (!asking_ && quiet >= ask_after_ && all_have_polled(1)) {
    ask();
  }
  if (warned_ || proved_once_ || quiet < warning_after || !all_have_polled(polls_for_warning)) {
    return Verdict::none;
  }
  warned_ = true;
  return Verdict::warning;
}

/// If the cores are quiet but not as before, a new period begins.
bool PollWatcher::unchanged(const Sleep& sleep_of) {
  bool same = since_.has_value();
  bool any_polls = false;
  int number = 0;
  for (Core& core : cores_) {
    const std::optional<std::uint64_t> sleep = sleep_of(number++);
    const std::uint64_t token = sleep.value_or(core.log->streak.load());
    if (!sleep && token == 0) {
      restart();
      return false;
    }
    same = same && core.polls == !sleep && core.token == token;
    core.polls = !sleep;
    core.token = token;
    any_polls = any_polls || core.polls;
  }
  if (same && any_polls) return true;
  for (Core& core : cores_) core.first_poll = core.log->polls.load();
  since_ = Clock::now();
  ask_after_ = first_request_after;
  asking_ = proved_once_ = false;
  return false;
}

void PollWatcher::ask() {
  asking_ = true;
  ++request_;
  for (const Core& core : cores_) {
    if (core.polls) core.log->asked.store(request_);
  }
}

}  // namespace tilecast::mpb
