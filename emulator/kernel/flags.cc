// Reading flags, and sleeping on them.
#include "emulator/kernel/flags.hpp"

namespace tilecast::emulator {
namespace {

/// Such an actor's polls load no MPB port, and it has no other flags to poll.
bool watches_one_own_flag(const Actor& actor) {
  return actor.watches.size() == 1 && actor.watches.front().flag.core == actor.core();
}

}  // namespace

void Flags::store(mpb::Address address, std::span<const std::byte> bytes) {
  overwrite(address, bytes);
  changed(address.core);
}

void Flags::read(Actor& actor, mpb::Address flag) {
  actor.work(state_.hardware.issue(actor.processor, flag, false), &Times::waiting);
  state_.read_line(actor, flag);
  reply_with_line(actor, flag, 0);
}

[[gnu::noinline]] void Flags::send_atomic(Actor& actor, const mpb::Atomic& atomic) {
  actor.work(state_.hardware.issue(actor.processor, atomic.word, false), &Times::copying);
  if (state_.hardware.has_flits()) {
    return state_.hardware.send_atomic(state_.accesses_of(actor, &Times::copying), actor.core(),
                                       atomic.word);
  }
  actor.atomic_returns = state_.hardware.read_line(actor.core(), atomic.word, actor.time);
  actor.idle_until((actor.time + actor.atomic_returns) / 2, &Times::copying);
}

[[gnu::noinline]] void Flags::apply_atomic(Actor& actor, const mpb::Atomic& atomic) {
  if (state_.hardware.has_flits()) {
    actor.atomic_returns = actor.time;
    state_.hardware.return_atomic(state_.accesses_of(actor, &Times::copying), actor.core(),
                                  atomic.word);
  }
  std::uint64_t old = 0;  // The host is little-endian.
  std::memcpy(&old, at(atomic.word), atomic.bytes);
  const std::uint64_t result = atomic.result(old);
  const auto bytes = std::as_bytes(std::span(&result, 1)).first(result != old ? atomic.bytes : 0);
  if (atomic.word.in_remote_memory()) actor.timeline.remote_bytes += atomic.bytes;
  state_.notify(&Observer::atomic_applied, actor, atomic, bytes, actor.atomic_returns);
  if (!bytes.empty()) store(atomic.word, bytes);
  actor.idle_until(actor.atomic_returns, &Times::copying);
  state_.reader.reply(actor, old);
}

[[gnu::flatten]] void Flags::wait(Actor& actor) {
  state_.notify(&Observer::wait_began, actor, std::span<const mpb::Watch>(actor.watches));
  if (!state_.hardware.has_dma())
    actor.work(state_.hardware.overhead(actor.processor), &Times::waiting);
  for (std::size_t met = 0; met < actor.watches.size(); ++met) {
    const mpb::Watch& watch = actor.watches[met];
    if (!watch.met_by(value(watch.flag))) continue;
    for (std::size_t index = 0; index <= met; ++index) poll(actor, actor.watches[index].flag);
    return reply_with_line(actor, watch.flag, met);
  }
  sleep(actor);
}

/// A loop of plain loads has its overhead once, but DMA must be issued again for each poll.
Picoseconds Flags::poll_issue(const Actor& actor, mpb::Address flag) const {
  return state_.hardware.has_dma() ? state_.hardware.issue(actor.processor, flag, false) : 0;
}

Picoseconds Flags::poll_time(const Actor& actor, mpb::Address flag) const {
  return poll_issue(actor, flag) + state_.hardware.poll_time(actor.core(), flag);
}

void Flags::poll(Actor& actor, mpb::Address flag) {
  actor.work(poll_issue(actor, flag), &Times::waiting);
  state_.read_line(actor, flag);
}

void Flags::sleep(Actor& actor) {
  actor.state = Actor::State::watching;
  if (actor.runs_ahead()) host_.status(actor.core()).awaited = actor.watches.front().flag;
  for (std::size_t index = 0; index < actor.watches.size(); ++index) {
    const mpb::Watch& watch = actor.watches[index];
    std::vector<Sleeper>& sleepers = sleepers_[static_cast<std::size_t>(watch.flag.core)];
    // An MPB that nobody writes would otherwise gather stale sleepers without end.
    if (sleepers.size() == sleepers.capacity()) {
      std::erase_if(sleepers, [](const Sleeper& sleeper) { return sleeper.stale(); });
      sleepers.reserve(2 * sleepers.size());
    }
    sleepers.push_back({&actor, actor.waits, watch, index});
  }
  if (watches_one_own_flag(actor)) return;
  actor.poll_period = 0;
  for (const mpb::Watch& watch : actor.watches) actor.poll_period += poll_time(actor, watch.flag);
  for (const mpb::Watch& watch : actor.watches) {
    state_.hardware.add_poller(actor.core(), watch.flag, actor.poll_period);
  }
}

[[gnu::flatten]] void Flags::wake_sleepers(int core) {
  // Waking notifies observers, which may store and so come back here. Update the list first.
  const std::size_t first = waking_.size();
  std::erase_if(sleepers_[static_cast<std::size_t>(core)], [this](const Sleeper& sleeper) {
    if (sleeper.stale()) return true;
    if (!sleeper.watch.met_by(value(sleeper.watch.flag))) return false;
    stop_polling(*sleeper.actor);
    waking_.push_back(sleeper);
    return true;
  });
  const std::size_t end = waking_.size();
  for (std::size_t index = first; index < end; ++index)
    wake(*waking_[index].actor, waking_[index].index);
  waking_.resize(first);
}

void Flags::stop_polling(Actor& actor) {
  ++actor.waits;
  if (watches_one_own_flag(actor)) return;
  for (const mpb::Watch& watch : actor.watches) {
    state_.hardware.remove_poller(actor.core(), watch.flag, actor.poll_period);
  }
}

void Flags::wake(Actor& actor, std::size_t met) {
  const mpb::Address flag = actor.watches[met].flag;
  if (actor.runs_ahead()) host_.status(actor.core()).awaited = {};
  actor.idle_until(state_.now(), &Times::waiting);
  if (actor.watches.size() > 1) {
    actor.work((actor.poll_period - poll_time(actor, flag)) / 2, &Times::waiting);
  }
  poll(actor, flag);
  reply_with_line(actor, flag, met);
  actor.wake(state_.events);
}

void Flags::reply_with_line(Actor& actor, mpb::Address flag, std::size_t index) {
  const std::span<const std::byte> line = {at(flag) - (flag.offset & (state_.chip.line - 1)),
                                           state_.chip.line};
  state_.notify(&Observer::flag_read, actor, flag, line, actor.time);
  if (actor.runs_ahead()) actor.mirror->cache_line(line);
  if (std::exchange(actor.needs_reply, true)) state_.reader.reply(actor, index, line);
}

}  // namespace tilecast::emulator
