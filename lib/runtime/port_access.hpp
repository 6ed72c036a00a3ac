// A program's one-sided calls, joined to the progress engine and the observer.
#pragma once

#include <cstddef>
#include <optional>

#include "lib/runtime/request_state.hpp"
#include "rma/access/multicast.hpp"
#include "rma/access/one_sided.hpp"
#include "rma/messages/allocation.hpp"

namespace tilecast::lib {

/// `Engine` is the progress engine, of which it needs `busy`, `wait` and `relax`.
template <mpb::Port P, class Engine>
class PortAccess final : public Access {
 public:
  PortAccess(P& port, base::Arena& arena, Engine& progress, rma::OneSided<P>& one_sided)
      : port_(port), arena_(arena), progress_(progress), one_sided_(one_sided) {}

  std::byte* own(mpb::Space space) override {
    if constexpr (P::capabilities.remote_memory) {
      if (space == mpb::Space::remote) return own_remote_memory_ = port_.own_remote_memory();
    }
    return own_mpb_ = port_.own_mpb();
  }
  [[nodiscard]] const std::byte* own_if_known(mpb::Space space) const override {
    return space == mpb::Space::remote ? own_remote_memory_ : own_mpb_;
  }
  std::byte* pointer_to(mpb::Address address) override {
    if constexpr (requires { port_.pointer_to(address); }) return port_.pointer_to(address);
    return address.core == port_.core() ? own(address.space) + address.offset : nullptr;
  }
  std::byte* shared_memory([[maybe_unused]] std::size_t bytes) override {
    if constexpr (P::capabilities.shared_memory) return port_.shared_memory(bytes);
    return nullptr;
  }

  void move(const mpb::Move& move) override {
    note_buffers(port_, {move.from_private, move.from_private != nullptr ? move.bytes : 0},
                 {move.to_private, move.to_private != nullptr ? move.bytes : 0});
    rma::move(port_, move);
  }

  void put(mpb::Address target, const std::byte* source, std::size_t bytes) override {
    if constexpr (requires { port_.put(target, source, bytes); }) {
      port_.put(target, source, bytes);
    } else {
      move({.from_private = source, .to_address = target, .bytes = bytes});
    }
  }

  void start(const mpb::Move& move) override { one_sided_.start(move); }

  Pending* begin_move(TeamState& team, const mpb::Move& move) override {
    auto& pending = make_pending<MoveRequest>(team);
    pending.number = one_sided_.start(move);
    return &pending;
  }

  void multicast(const TeamState& team, std::span<const int> ranks,
                 const mpb::Move& move) override {
    note_buffers(port_, {move.from_private, move.from_private != nullptr ? move.bytes : 0}, {});
    const auto core_of = [&](int rank) { return team.group.core(rank); };
    std::optional<mpb::Multicast> puts;
    if (ranks.size() > 1 && mpb::has<&mpb::Capabilities::multicast>(port_)) {
      puts = rma::multicast_to(port_.chip(), port_.core(), ranks, core_of);
    }
    if (puts) {
      puts->moves = {&move, 1};
      rma::start_multicast(port_, *puts);
    } else {
      for (const int rank : ranks) rma::start(port_, copy_for(core_of(rank), move));
    }
    port_.await_all_but(0);
  }

  void quiet() override { one_sided_.complete_all(); }

  std::uint64_t atomic(const mpb::Atomic& atomic) override {
    if (configuration::small && !P::capabilities.remote_memory) {
      port_.fail("in the small configuration atomics need remote memory");
    }
    one_sided_.complete_all();
    if constexpr (P::capabilities.atomics) {
      if (mpb::has<&mpb::Capabilities::atomics>(port_)) return port_.atomic(atomic);
    }
    // The owner's lock guards its words. If the program holds that lock, it guards them already.
    const int owner = atomic.word.core;
    const bool held = holds(owner);
    port_.note(
        {.kind = mpb::Event::Kind::atomic_begins, .lines = atomic.word, .bytes = atomic.bytes});
    if (!held) acquire(owner);
    const std::uint64_t old = one_sided_.read_modify_write(atomic);
    if (!held) port_.unlock(owner);
    port_.note({.kind = mpb::Event::Kind::atomic_ends});
    return old;
  }

  void write_flag(mpb::Signal signal) override { one_sided_.write_flag(signal); }
  void write_flag_byte(mpb::Address byte, std::byte value) override {
    if (configuration::small) port_.fail("RCCE is not in the small configuration");
    one_sided_.write_flag_byte(byte, value);
  }
  mpb::FlagValue read_flag(mpb::Address flag) override { return port_.read_flag(flag); }
  mpb::FlagValue wait(const mpb::Watch& watch) override {
    return progress_.busy() ? progress_.wait(watch) : rma::wait(port_, watch);
  }
  void wait_any(std::span<const mpb::Watch> watches) override {
    if (progress_.busy()) return progress_.relax();
    port_.wait_any(watches);
  }

  bool try_lock(int core) override {
    if (!port_.try_lock(core)) return false;
    record_held(core, true);
    return true;
  }
  void lock(int core) override {
    acquire(core);
    record_held(core, true);
  }
  void unlock(int core) override {
    one_sided_.unlock(core);
    record_held(core, false);
  }

 private:
  void acquire(int core) {
    // A core cannot sleep on a lock and on flags together, so it polls while it has other work.
    while (progress_.busy()) {
      if (port_.try_lock(core)) return;
      progress_.relax();
    }
    port_.lock(core);
  }

  bool holds(int core) {
    if (configuration::small && held_count_ > 0) {
      port_.fail("the small configuration has no atomics here while a lock is held");
    }
    return !configuration::small && !held_.empty() && held_[static_cast<std::size_t>(core)];
  }

  void record_held(int core, bool held) {
    if (mpb::has<&mpb::Capabilities::atomics>(port_)) return;
    if constexpr (configuration::small) {
      held_count_ += held ? 1 : -1;
      return;
    }
    if (held_.empty()) {
      const auto cores = static_cast<std::size_t>(port_.chip().cores);
      held_ = rma::messages::allocate_array<bool>(port_, arena_, cores);
      std::fill(held_.begin(), held_.end(), false);
    }
    held_[static_cast<std::size_t>(core)] = held;
  }

  P& port_;
  base::Arena& arena_;
  Engine& progress_;
  rma::OneSided<P>& one_sided_;
  std::byte* own_mpb_ = nullptr;
  std::byte* own_remote_memory_ = nullptr;
  std::span<bool> held_;  ///< By core: the program holds its lock. Allocated when first needed.
  int held_count_ = 0;    ///< In its place, where nothing can be allocated.
};

}  // namespace tilecast::lib
