// The engine's loop, and what each request does.
#include "emulator/kernel/kernel.hpp"

namespace tilecast::emulator {
namespace {

/// About 53 days, which leaves room to add to any time.
constexpr Picoseconds end_of_time = Picoseconds{1} << 62;

constexpr bool touches_others(Opcode ask) {
  return ask == Opcode::move || (ask >= Opcode::write_flag && ask <= Opcode::unlock);
}

}  // namespace

[[gnu::flatten]] void Actor::act() { engine.act(*this); }

SimulationKernel::SimulationKernel(const Job& job, Host& host, const Observers& observers)
    : job_(job),
      host_(host),
      stage_(job, host, observers),
      flags_(stage_, host.mpbs()),
      locks_(stage_),
      moves_(stage_, flags_),
      cores_(stage_.cores) {
  int number = 0;
  for (Core& core : cores_) {
    core.own.noise = Interruptions(job.conditions.noise, job.conditions.seed, number++);
  }
}

Statistics SimulationKernel::run() {
  for (const auto& observer : stage_.observers) observer->job_began(flags_);
  try {
    run_to_end();
  } catch (...) {
    for (const auto& observer : stage_.observers) observer->job_ended(stage_.now(), true);
    throw;
  }
  for (const auto& observer : stage_.observers) observer->job_ended(stage_.now(), false);
  return statistics();
}

void SimulationKernel::run_to_end() {
  for (int core = 0; core < job_.layout.cores(); ++core) {
    Actor& actor = actor_of(core, 0);
    stage_.exchange.answer(actor);
    actor.wake(stage_.events);
  }
  do {
    stage_.events.run();
  } while (release_aligned());
  if (ended_ < cores_.size())
    fail({.core = -1, .time = stage_.now()}, deadlock_report(), Failure::finding);
}

[[gnu::noinline]] void SimulationKernel::fail(Moment at, const std::string& message,
                                              int status) const {
  for (const auto& observer : stage_.observers) observer->failing(at, message);
  throw Failure(message, status);
}

Actor& SimulationKernel::actor_of(int core, int context) {
  Core& state = cores_[static_cast<std::size_t>(core)];
  for (int next = static_cast<int>(state.actors.size()); next <= context; ++next) {
    state.actors.push_back(
        std::make_unique<Actor>(*this, next == 0 ? state.own : state.engine, core, next));
  }
  return *state.actors[static_cast<std::size_t>(context)];
}

void SimulationKernel::act(Actor& actor) {
  actor.acting = true;
  while (actor.state == Actor::State::ready) {
    // The tasks of an offload engine take turns on it.
    actor.time = std::max(actor.time, actor.workload.busy_until);
    if (!stage_.events.proceed(actor, actor.time, actor.rank())) break;
    if (actor.copying != nullptr) {
      moves_.copy_line(actor);
      continue;
    }
    for (const Serial move : actor.returned) stage_.tell(&Observer::move_returned, actor, move);
    actor.returned.clear();

    const Command request = stage_.exchange.peek(actor);
    const Body body = Exchange::body(actor, request);
    if (touches_others(request.ask) && holds_back(actor, request, body)) continue;
    Exchange::pop(actor, request);
    execute(actor, request, body);
  }
  actor.acting = false;
}

bool SimulationKernel::holds_back(Actor& actor, const Command& request, Body body) {
  if (job_.conditions.perturb && !std::exchange(actor.perturbed, true)) {
    // Mostly short, but one delay in 2^k is up to 2^k issues long.
    const std::uint64_t bits = scramble(job_.conditions.seed, actor.rank(), actor.draws++);
    const auto longest =
        static_cast<std::uint64_t>(stage_.hardware.issue(actor.processor, -1, true))
        << __builtin_ctzll(bits | 1U << 10);
    actor.work(static_cast<Picoseconds>((bits >> 16) % longest), &Times::interrupted);
    return true;
  }
  const int core = actor.core();
  Picoseconds lands = moves_.flags_land(core);
  // A core sees its own flag writes, and whoever takes a lock after it sees them all.
  if (lands > stage_.now() && request.ask != Opcode::unlock) {
    lands = 0;
    const auto touch = [&](mpb::Address start, std::uint64_t bytes) {
      lands = std::max(lands, moves_.flags_land(core, start, bytes));
    };
    if (request.ask == Opcode::move) {
      const auto order = load<MoveOrder>(body.data());
      touch(order.from_mpb, order.bytes);
      touch(order.to_mpb, order.bytes);
    } else if (request.ask == Opcode::read_flag || request.ask == Opcode::wait) {
      for (std::size_t at = 0; at < body.size(); at += sizeof(mpb::Watch)) {
        touch(load<mpb::Address>(&body[at]), mpb::flag_bytes);
      }
    }
  }
  if (lands > stage_.now()) {
    actor.rest_until(lands, &Times::copying);
    return true;
  }
  actor.perturbed = false;
  return false;
}

void SimulationKernel::execute(Actor& actor, const Command& request, Body body) {
  const auto number = static_cast<int>(request.value);
  switch (request.ask) {
    case Opcode::move:
      return moves_.begin(actor, load<MoveOrder>(body.data()), body.subspan(sizeof(MoveOrder)));
    case Opcode::await:
      return moves_.await_all_but(actor, request.value);
    case Opcode::write_flag:
      return moves_.write_flag(actor, load<mpb::Signal>(body.data()));
    case Opcode::read_flag:
      return flags_.read(actor, load<mpb::Address>(body.data()));
    case Opcode::wait:
      actor.watches.resize(body.size() / sizeof(mpb::Watch));
      std::memcpy(actor.watches.data(), body.data(), body.size());
      return flags_.wait(actor);
    case Opcode::try_lock:
      return locks_.try_lock(actor, number);
    case Opcode::lock:
      return locks_.lock(actor, number);
    case Opcode::unlock:
      return locks_.unlock(actor, number);
    case Opcode::compute:
      return compute(actor, request.value, stage_.hardware.cycle(actor.core()));
    case Opcode::pass_time:
      return compute(actor, request.value, 1);
    case Opcode::idle_until:
      return actor.rest_until(std::min(static_cast<Picoseconds>(request.value), end_of_time),
                              &Times::waiting);
    case Opcode::relax:
      return actor.work(stage_.hardware.overhead(actor.processor), &Times::waiting);
    case Opcode::read_clock:
      read_clock(actor);
      [[fallthrough]];
    case Opcode::catch_up:
      return catch_up(actor, request.value == with_pointers);
    case Opcode::align:
      grain_ = std::max<Picoseconds>(1, static_cast<Picoseconds>(request.value));
      actor.state = Actor::State::aligning;
      return aligning_.push_back(&actor);
    case Opcode::forget_caches:
      return stage_.hardware.forget_caches(actor.core());
    case Opcode::set_divider: {
      const auto change = load<Divider>(body.data());
      return stage_.hardware.set_clock_divider(change.core, change.divider);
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
      return stage_.tell(&Observer::core_ended, actor);
    case Opcode::fail:
      fail(stage_.moment(actor), {reinterpret_cast<const char*>(body.data()), body.size()}, number);
    default:
      return observe(actor, request, body);
  }
}

[[gnu::noinline]] void SimulationKernel::observe(Actor& actor, const Command& request, Body body) {
  if (request.ask == Opcode::leave) return stage_.tell(&Observer::left, actor);
  if (request.ask == Opcode::invalidate) return stage_.tell(&Observer::invalidated, actor);
  if (request.ask == Opcode::drain) return stage_.tell(&Observer::drained, actor);
  if (request.ask == Opcode::note) {
    return stage_.tell(&Observer::noted, actor, load<mpb::Event>(body.data()), request.value);
  }
  if (request.ask != Opcode::enter) {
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
  stage_.tell(&Observer::entered, actor, call);
}

[[gnu::noinline]] void SimulationKernel::compute(Actor& actor, std::uint64_t count,
                                                 Picoseconds unit) {
  const Noise noise = job_.conditions.noise;
  const Picoseconds stretch =
      noise.length == 0 ? 1 : noise.period / (noise.period - noise.length) + 1;
  const Picoseconds left = std::max<Picoseconds>(end_of_time - actor.time, 0);
  if (count > static_cast<std::uint64_t>(left / stretch / unit)) {
    throw Failure("core " + std::to_string(actor.core()) + " computes for " +
                      std::to_string(count) + " cycles, and virtual time ends after 53 days",
                  Failure::misuse);
  }
  actor.work(static_cast<Picoseconds>(count) * unit, &Times::computing);
  stage_.tell(&Observer::computed, actor, actor.time);
}

void SimulationKernel::read_clock(Actor& actor) {
  if (actor.clock_read != actor.time) {
    actor.clock_loop_began = actor.time;
  } else {
    // A loop that only reads the clock takes growing steps, and so overshoots by 1/64 at most.
    const Picoseconds cycle = stage_.hardware.cycle(actor.core());
    const Picoseconds cycles = (actor.time - actor.clock_loop_began) / 64 / cycle;
    compute(actor, static_cast<std::uint64_t>(std::max<Picoseconds>(cycles, 1)), cycle);
  }
  actor.clock_read = actor.time;
}

void SimulationKernel::catch_up(Actor& actor, bool pointers) {
  stage_.exchange.answer(actor, static_cast<std::uint64_t>(actor.time));
  if (!pointers) return;
  // Time stands still while the core runs, so its plain stores have their place in it.
  stage_.exchange.peek(actor);
  stage_.tell(&Observer::ran_with_pointers, actor);
  flags_.changed(actor.core());
}

[[gnu::noinline]] void SimulationKernel::offload(Actor& actor, int context) {
  stage_.tell(&Observer::offloaded, actor, context);
  // The core hands a task over as it would a transfer.
  actor.work(stage_.hardware.issue(actor.processor, -1, true), &Times::copying);
  Actor& queue = actor_of(actor.core(), context);
  if (queue.tasks++ != 0 || queue.state != Actor::State::idle) return;
  stage_.tell(&Observer::task_began, queue);
  queue.rest_until(actor.time, &Times::waiting);
  queue.wake(stage_.events);
}

void SimulationKernel::end_task(Actor& actor) {
  stage_.tell(&Observer::task_ended, actor);
  if (--actor.tasks == 0) {
    actor.state = Actor::State::idle;
  } else {
    stage_.tell(&Observer::task_began, actor);
  }
}

bool SimulationKernel::release_aligned() {
  if (aligning_.empty() || aligning_.size() + ended_ < cores_.size()) return false;
  const Picoseconds start = (stage_.now() + grain_ - 1) / grain_ * grain_;
  for (Actor* actor : std::exchange(aligning_, {})) {
    actor->workload.times.waiting += start - actor->time;
    actor->time = start;
    actor->clock_read = -1;
    stage_.exchange.answer(*actor, static_cast<std::uint64_t>(start));
    actor->wake(stage_.events);
  }
  return true;
}

Statistics SimulationKernel::statistics() const {
  Statistics statistics;
  for (const Core& core : cores_) {
    statistics.time = std::max(statistics.time, core.actors.front()->time);
    statistics.cores.push_back(core.own.times);
    if (job_.conditions.offload) statistics.engines.push_back(core.engine.times);
  }
  const Picoseconds cycle = period_of(stage_.chip.core.clock_mhz);
  statistics.cycles = static_cast<std::uint64_t>((statistics.time + cycle - 1) / cycle);
  statistics.links = stage_.hardware.link_usage();
  statistics.mpbs = stage_.hardware.mpb_usage();
  statistics.controllers = stage_.hardware.controller_usage();
  return statistics;
}

}  // namespace tilecast::emulator
