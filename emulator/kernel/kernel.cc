// The simulation kernel's main loop, and what each command does.
#include "emulator/kernel/kernel.hpp"

#include <cstdint>
#include <iostream>

namespace tilecast::emulator {
namespace {

/// About 53 days, so that the sum of two times cannot overflow.
constexpr Picoseconds end_of_time = Picoseconds{1} << 62;

constexpr bool is_shared_access(Opcode opcode) {
  return opcode == Opcode::move || (opcode >= Opcode::write_flag && opcode <= Opcode::unlock);
}

}  // namespace

[[gnu::flatten]] void Actor::handle_event() { kernel.run_actor(*this); }

SimulationKernel::SimulationKernel(const Job& job, Host& host, const Observers& observers)
    : job_(job),
      host_(host),
      state_(job, host, observers),
      flags_(state_, host),
      locks_(state_),
      moves_(state_, flags_),
      cores_(state_.cores),
      poll_watcher_(job.floorplan.cores(),
                    [&](int core) -> const mpb::PollLog& { return host.status(core).polls; }) {
  int number = 0;
  for (Core& core : cores_) {
    core.own.noise = Interruptions(job.conditions.noise, job.conditions.seed, number++);
  }
}

Statistics SimulationKernel::run() {
  for (const auto& observer : state_.observers) observer->job_began(flags_);
  try {
    run_to_end();
  } catch (...) {
    for (const auto& observer : state_.observers) observer->job_ended(state_.now(), true);
    throw;
  }
  for (const auto& observer : state_.observers) observer->job_ended(state_.now(), false);
  Statistics results = statistics();
  for (const auto& observer : state_.observers) observer->add_results(results);
  return results;
}

void SimulationKernel::run_to_end() {
  for (int core = 0; core < job_.floorplan.cores(); ++core) {
    Actor& actor = actor_of(core, 0);
    state_.reader.reply(actor);
    actor.wake(state_.events);
  }
  do {
    state_.events.run();
  } while (release_aligned());
  if (ended_ < cores_.size())
    fail({.core = -1, .time = state_.now()}, deadlock_report(), Failure::finding);
}

[[gnu::noinline]] void SimulationKernel::fail(ActorTime at, const std::string& message,
                                              int status) const {
  for (const auto& observer : state_.observers) observer->failing(at, message);
  throw Failure(message, status);
}

Actor& SimulationKernel::actor_of(int core, int context) {
  Core& state = cores_[static_cast<std::size_t>(core)];
  for (int next = static_cast<int>(state.actors.size()); next <= context; ++next) {
    state.actors.push_back(
        std::make_unique<Actor>(*this, next == 0 ? state.own : state.offload, core, next));
  }
  return *state.actors[static_cast<std::size_t>(context)];
}

void SimulationKernel::run_actor(Actor& actor) {
  actor.in_handler = true;
  while (actor.state == Actor::State::ready) {
    // The tasks of an offload engine take turns on it.
    actor.time = std::max(actor.time, actor.timeline.busy_until);
    if (!state_.events.proceed(actor, actor.time, actor.priority())) break;
    if (actor.accesses != nullptr) [[unlikely]] {
      await_accesses(actor);
      continue;
    }
    if (actor.copying != nullptr) {
      moves_.copy_line(actor);
      continue;
    }
    for (const Serial move : actor.returned) state_.notify(&Observer::move_returned, actor, move);
    actor.returned.clear();

    const Command command = state_.reader.peek(actor);
    const Body body = CommandReader::body(actor, command);
    if (is_shared_access(command.opcode) && must_wait(actor, command, body)) continue;
    CommandReader::pop(actor, command);
    execute(actor, command, body);
  }
  actor.in_handler = false;
  CommandReader::prefetch(actor);
}

[[gnu::noinline]] void SimulationKernel::await_accesses(Actor& actor) {
  Transaction& accesses = *std::exchange(actor.accesses, nullptr);
  actor.state = Actor::State::moving;
  accesses.then([this, &actor](Picoseconds time) {
    actor.work_until(time, actor.accesses_kind);
    actor.wake(state_.events);
  });
  accesses.run(actor.time);
}

[[gnu::noinline]] void SimulationKernel::warn_overfull(const Actor& actor, std::uint64_t bytes) {
  if (std::exchange(warned_overfull_, true)) return;
  std::cerr << "tilecast: warning: core " + std::to_string(actor.core()) + " has " +
                   std::to_string(bytes) + " bytes of buffers, and the memory of a core of " +
                   state_.chip.name + " holds " + std::to_string(state_.chip.memory.size) +
                   " (memory.size); the job is timed as if they fitted\n";
}

bool SimulationKernel::must_wait(Actor& actor, const Command& command, Body body) {
  if (job_.conditions.perturb && !std::exchange(actor.perturbed, true)) {
    // Mostly short, but one delay in 2^k lasts up to 2^k times as long as issuing a put.
    const std::uint64_t bits = scramble(job_.conditions.seed, actor.priority(), actor.draws++);
    const auto longest =
        static_cast<std::uint64_t>(state_.hardware.issue(actor.processor, {}, true))
        << __builtin_ctzll(bits | 1U << 10);
    actor.work(static_cast<Picoseconds>((bits >> 16) % longest), &Times::interrupted);
    return true;
  }
  const int core = actor.core();
  Picoseconds lands = moves_.flags_land(core);
  // A core sees its own flag writes, and whoever takes a lock after it sees them all.
  if (lands > state_.now() && command.opcode != Opcode::unlock) {
    lands = 0;
    const auto touch = [&](mpb::Address start, std::uint64_t bytes) {
      lands = std::max(lands, moves_.flags_land(core, start, bytes));
    };
    if (command.opcode == Opcode::move) {
      const auto info = load<MoveInfo>(body.data());
      touch(info.from_address, info.bytes);
      touch(info.to_address, info.bytes);
    } else if (command.opcode == Opcode::read_flag || command.opcode == Opcode::wait) {
      for (std::size_t at = 0; at < body.size(); at += sizeof(mpb::Watch)) {
        touch(load<mpb::Address>(&body[at]), mpb::flag_bytes);
      }
    }
  }
  if (lands == unknown_time) {
    moves_.await_flag(actor);
    return true;
  }
  if (lands > state_.now()) {
    actor.idle_until(lands, &Times::copying);
    return true;
  }
  actor.perturbed = false;
  return false;
}

void SimulationKernel::execute(Actor& actor, const Command& command, Body body) {
  const auto number = static_cast<int>(command.value);
  switch (command.opcode) {
    case Opcode::move:
      return moves_.begin(actor, load<MoveInfo>(body.data()), body.subspan(sizeof(MoveInfo)));
    case Opcode::payload:
      actor.long_data.insert(actor.long_data.end(), body.begin(), body.end());
      return;
    case Opcode::next_part:
      return moves_.reply_with_part(actor);
    case Opcode::await:
      return moves_.await_all_but(actor, command.value);
    case Opcode::write_flag:
      return moves_.write_flag(actor, load<mpb::Signal>(body.data()));
    case Opcode::read_flag:
      return flags_.read(actor, load<mpb::Address>(body.data()));
    case Opcode::wait:
      actor.watches.resize(body.size() / sizeof(mpb::Watch));
      std::memcpy(actor.watches.data(), body.data(), body.size());
      actor.needs_reply = command.value != no_reply;
      return flags_.wait(actor);
    case Opcode::begin_mirror:
      if (!actor.mirror) actor.mirror = std::make_unique<Mirror>();
      return actor.mirror->begin(body);
    case Opcode::end_mirror:
      return state_.reader.reply(actor, 0, actor.mirror->end(load<PrivateRange>(body.data())));
    case Opcode::send_atomic:
      return flags_.send_atomic(actor, load<mpb::Atomic>(body.data()));
    case Opcode::apply_atomic:
      return flags_.apply_atomic(actor, load<mpb::Atomic>(body.data()));
    case Opcode::try_lock:
      return locks_.try_lock(actor, number);
    case Opcode::lock:
      return locks_.lock(actor, number);
    case Opcode::unlock:
      return locks_.unlock(actor, number);
    case Opcode::compute:
      return compute(actor, command.value, state_.hardware.cycle(actor.core()));
    case Opcode::pass_time:
      return compute(actor, command.value, 1);
    case Opcode::idle_until:
      return actor.idle_until(std::min(static_cast<Picoseconds>(command.value), end_of_time),
                              &Times::waiting);
    case Opcode::relax:
      if (++idle_polls_ % 16 == 0) watch_polls();
      return actor.work(state_.hardware.overhead(actor.processor), &Times::waiting);
    case Opcode::read_clock:
      read_clock(actor);
      [[fallthrough]];
    case Opcode::sync:
      return sync(actor, command.value == with_pointers);
    case Opcode::align:
      period_ = std::max<Picoseconds>(1, static_cast<Picoseconds>(command.value));
      actor.state = Actor::State::aligning;
      return aligning_.push_back(&actor);
    case Opcode::forget_caches:
      return state_.hardware.forget_caches(actor.core());
    case Opcode::set_divider: {
      const auto change = load<Divider>(body.data());
      return state_.hardware.set_clock_divider(change.core, change.divider);
    }
    case Opcode::offload:
      return offload(actor, number);
    case Opcode::end_task:
      return end_task(actor);
    case Opcode::end_core:
      actor.state = Actor::State::ended;
      if (actor.context != 0) return;
      ++ended_;
      flags_.changed(actor.core());
      return state_.notify(&Observer::core_ended, actor);
    case Opcode::overfull:
      return warn_overfull(actor, command.value);
    case Opcode::fail:
      fail(state_.actor_time(actor), {reinterpret_cast<const char*>(body.data()), body.size()},
           number);
    default:
      return observe(actor, command, body);
  }
}

[[gnu::noinline]] void SimulationKernel::observe(Actor& actor, const Command& command, Body body) {
  if (command.opcode == Opcode::leave) return state_.notify(&Observer::left, actor);
  if (command.opcode == Opcode::invalidate) return state_.notify(&Observer::invalidated, actor);
  if (command.opcode == Opcode::drain) return state_.notify(&Observer::drained, actor);
  if (command.opcode == Opcode::resume_call) return state_.notify(&Observer::call_resumed, actor);
  if (command.opcode == Opcode::end_region) return state_.notify(&Observer::region_ended, actor);
  if (command.opcode == Opcode::begin_region) {
    const std::string_view name(reinterpret_cast<const char*>(body.data()), body.size());
    return state_.notify(&Observer::region_began, actor, name);
  }
  if (command.opcode == Opcode::note) {
    return state_.notify(&Observer::noted, actor, load<mpb::Event>(body.data()), command.value);
  }
  if (command.opcode != Opcode::enter) {
    throw Failure("core " + std::to_string(actor.core()) + " has overwritten the emulator's memory",
                  Failure::misuse);
  }
  auto call = load<mpb::Call>(body.data());
  const auto* next = reinterpret_cast<const char*>(&body[sizeof call]);
  for (const char** text : {&call.name, &call.where.file, &call.type, &call.op}) {
    const std::string& kept = *texts_.insert(next).first;
    next += kept.size() + 1;
    if (*text != nullptr) *text = kept.c_str();
  }
  if (command.value != 0) {
    actor.request = call;
    return;
  }
  if (call.request != nullptr) call.request = &actor.request;
  state_.notify(&Observer::entered, actor, call);
}

[[gnu::noinline]] void SimulationKernel::compute(Actor& actor, std::uint64_t count,
                                                 Picoseconds unit) {
  const double share = job_.conditions.noise.usable_share();
  const Picoseconds slowdown = share == 1 ? 1 : static_cast<Picoseconds>(1 / share) + 1;
  const Picoseconds left = std::max<Picoseconds>(end_of_time - actor.time, 0);
  if (count > static_cast<std::uint64_t>(left / slowdown / unit)) {
    throw Failure("core " + std::to_string(actor.core()) + " computes for " +
                      std::to_string(count) + (unit == 1 ? " ps" : " cycles") +
                      ", and virtual time ends after 53 days",
                  Failure::misuse);
  }
  actor.work(static_cast<Picoseconds>(count) * unit, &Times::computing);
  state_.notify(&Observer::computed, actor, actor.time);
}

void SimulationKernel::read_clock(Actor& actor) {
  // Reads that follow each other may time computation that costs nothing, or wait for a time to
  // come. Only a long run of them is taken as a wait, which then needs longer steps to end soon.
  constexpr std::uint64_t reads_before_wait = 65'536;
  constexpr Picoseconds longest_step = 10'000'000;
  actor.clock_reads = actor.clock_read == actor.time ? actor.clock_reads + 1 : 0;
  if (actor.clock_reads == reads_before_wait && !std::exchange(warned_of_clock_, true)) {
    std::cerr << "tilecast: warning: core " + std::to_string(actor.core()) +
                     " only reads the clock; from here on each read lets up to 10 us pass\n";
  }
  if (actor.clock_reads > 0) {
    const Picoseconds cycle = state_.hardware.cycle(actor.core());
    const std::uint64_t cycles = actor.clock_reads < reads_before_wait
                                     ? 1
                                     : std::min(actor.clock_reads - reads_before_wait,
                                                static_cast<std::uint64_t>(longest_step / cycle));
    compute(actor, std::max<std::uint64_t>(cycles, 1), cycle);
  }
  actor.clock_read = actor.time;
}

void SimulationKernel::sync(Actor& actor, bool pointers) {
  const auto time = static_cast<std::uint64_t>(actor.time);
  if (pointers && job_.conditions.check) {
    ForbiddenRanges ranges{};
    state_.notify(&Observer::list_forbidden, actor, &ranges);
    state_.reader.reply(actor, time, std::as_bytes(std::span(ranges)));
  } else {
    state_.reader.reply(actor, time);
  }
  if (!pointers) return;
  // Virtual time stops while the core runs, so that its plain stores happen at a defined time.
  state_.reader.peek(actor);
  state_.notify(&Observer::ran_with_pointers, actor);
  flags_.changed(actor.core());
}

[[gnu::noinline]] void SimulationKernel::offload(Actor& actor, int context) {
  state_.notify(&Observer::offloaded, actor, context);
  // Submitting a task costs the core as much as issuing a put.
  actor.work(state_.hardware.issue(actor.processor, {}, true), &Times::copying);
  Actor& queue = actor_of(actor.core(), context);
  if (queue.tasks++ != 0 || queue.state != Actor::State::idle) return;
  state_.notify(&Observer::task_began, queue);
  queue.idle_until(actor.time, &Times::waiting);
  queue.wake(state_.events);
}

void SimulationKernel::end_task(Actor& actor) {
  state_.notify(&Observer::task_ended, actor);
  if (--actor.tasks == 0) {
    actor.state = Actor::State::idle;
  } else {
    state_.notify(&Observer::task_began, actor);
  }
}

bool SimulationKernel::release_aligned() {
  if (aligning_.empty() || aligning_.size() + ended_ < cores_.size()) return false;
  const Picoseconds start = (state_.now() + period_ - 1) / period_ * period_;
  for (Actor* actor : std::exchange(aligning_, {})) {
    actor->timeline.times.waiting += start - actor->time;
    actor->time = start;
    actor->clock_read = -1;
    state_.reader.reply(*actor, static_cast<std::uint64_t>(start));
    actor->wake(state_.events);
  }
  return true;
}

Statistics SimulationKernel::statistics() const {
  Statistics statistics;
  for (const Core& core : cores_) {
    statistics.time = std::max(statistics.time, core.actors.front()->time);
    statistics.cores.push_back(core.own.times);
    statistics.remote_bytes.push_back(core.own.remote_bytes + core.offload.remote_bytes);
    if (job_.conditions.offload) statistics.engines.push_back(core.offload.times);
  }
  const Picoseconds cycle = period_of(state_.chip.core.clock_mhz);
  statistics.cycles = static_cast<std::uint64_t>((statistics.time + cycle - 1) / cycle);
  statistics.links = state_.hardware.link_usage();
  statistics.mpbs = state_.hardware.mpb_usage();
  statistics.controllers = state_.hardware.controller_usage();
  return statistics;
}

}  // namespace tilecast::emulator
