#include "mpb/report/poll_tracker.hpp"

#include <utility>

namespace tilecast::mpb {
namespace {

/// A call that polls this often is one of the library's own loops, which end only if they succeed.
constexpr std::uint64_t library_loop_polls = 1000;

}  // namespace

bool PollTracker::polled() {
  const std::uint64_t asked = log_.asked.load();
  if (!std::exchange(in_streak_, true)) {
    asked_ = asked;
    log_.streak.store(++streaks_);
  }
  log_.polls.store(log_.polls.load() + 1);
  harmless_call_ = true;
  if (asked == asked_) {
    if (++polls_in_call_ == library_loop_polls && prover_) answer(true);
    return false;
  }
  asked_ = asked;
  polls_in_call_ = 0;
  prover_.emplace();
  log_.described.store(streaks_);
  return true;
}

void PollTracker::end_streak() {
  in_streak_ = harmless_call_ = false;
  polls_in_call_ = 0;
  prover_.reset();
  log_.streak.store(0);
}

void PollTracker::end_call() {
  if (!std::exchange(harmless_call_, false) || polls_in_call_ >= library_loop_polls) {
    return end_streak();
  }
  polls_in_call_ = 0;
  if (prover_) prover_->program_resumes();
}

void PollTracker::advance_proof() {
  using Verdict = base::LoopProver::Verdict;
  const Verdict verdict = prover_->program_pauses();
  if (verdict != Verdict::open) answer(verdict == Verdict::endless);
}

void PollTracker::answer(bool endless) {
  (endless ? log_.proved : log_.given_up).store(asked_);
  prover_.reset();
}

}  // namespace tilecast::mpb
