// Taking and releasing locks.
#include "emulator/kernel/locks.hpp"

namespace tilecast::emulator {

void Locks::try_lock(Actor& actor, int lock) {
  actor.work(state_.hardware.issue(actor.processor, {lock, 0}, false), &Times::waiting);
  if (at(lock).holder < 0 && at(lock).free_from <= actor.time) return grant(actor, lock);
  state_.read_line(actor, {lock, 0});
  state_.reader.reply(actor, 0);
}

void Locks::lock(Actor& actor, int lock) {
  state_.notify(&Observer::lock_wanted, actor, lock);
  actor.work(state_.hardware.issue(actor.processor, {lock, 0}, false), &Times::waiting);
  if (at(lock).holder < 0) return grant(actor, lock);
  actor.state = Actor::State::locking;
  actor.lock = lock;
  actor.poll_period = state_.hardware.poll_time(actor.core(), {lock, 0});
  state_.hardware.add_poller(actor.core(), {lock, 0}, actor.poll_period);
  at(lock).waiting.push_back(&actor);
}

void Locks::unlock(Actor& actor, int lock) {
  state_.notify(&Observer::unlocked, actor, lock);
  actor.work(state_.hardware.issue(actor.processor, {lock, 0}, true), &Times::copying);
  if (state_.hardware.has_flits()) {
    return state_.write_line(actor, {lock, 0},
                             [this, lock](Picoseconds time) { release(lock, time); });
  }
  const WriteTimes written = state_.hardware.write_line(actor.core(), {lock, 0}, actor.time);
  actor.work_until(written.complete, &Times::copying);
  release(lock, written.lands);
}

void Locks::release(int lock, Picoseconds time) {
  Lock& state = at(lock);
  state.holder = -1;
  state.free_from = time;
  if (state.waiting.empty()) return;

  Actor& next = *state.waiting.front();
  state.waiting.erase(state.waiting.begin());
  state_.hardware.remove_poller(next.core(), {lock, 0}, next.poll_period);
  grant(next, lock);
  next.wake(state_.events);
}

void Locks::grant(Actor& actor, int lock) {
  at(lock).holder = actor.core();
  actor.idle_until(at(lock).free_from, &Times::waiting);
  state_.read_line(actor, {lock, 0});
  state_.notify(&Observer::locked, actor, lock);
  state_.reader.reply(actor, 1);
}

}  // namespace tilecast::emulator
