// A program's one-sided calls, joined to the progress engine and the observer.
#pragma once

#include <cstddef>

#include "lib/runtime/progress_engine.hpp"
#include "lib/runtime/requests.hpp"
#include "rma/access/one_sided.hpp"
#include "rma/access/wait_mode.hpp"

namespace tilecast::lib {

template <mpb::Port P>
class PortAccess final : public Access {
 public:
  PortAccess(P& port, ProgressEngine<P>& progress, rma::OneSided<P>& one_sided)
      : port_(port), progress_(progress), one_sided_(one_sided) {}

  std::byte* own_mpb() override { return exposed_mpb_ = port_.own_mpb(); }
  [[nodiscard]] const std::byte* exposed_mpb() const override { return exposed_mpb_; }

  std::byte* shared_memory([[maybe_unused]] std::size_t bytes) override {
    if constexpr (P::capabilities.shared_memory) return port_.shared_memory(bytes);
    return nullptr;
  }

  void move(const mpb::Move& move) override {
    note_buffers(port_, {move.from_private, move.from_private != nullptr ? move.bytes : 0},
                 {move.to_private, move.to_private != nullptr ? move.bytes : 0});
    rma::move(port_, move);
  }

  Pending* begin_move(TeamState& team, const mpb::Move& move) override {
    auto& pending = make_pending<MoveRequest>(team);
    pending.number = one_sided_.start(move);
    return &pending;
  }

  void write_flag(mpb::Signal signal) override { one_sided_.write_flag(signal); }
  void write_flag_byte(mpb::Address byte, std::byte value) override {
    one_sided_.write_flag_byte(byte, value);
  }
  mpb::FlagValue read_flag(mpb::Address flag) override { return port_.read_flag(flag); }
  mpb::FlagValue wait(const mpb::Watch& watch) override {
    return rma::WaitMode::block(progress_).await(port_, watch);
  }

  bool try_lock(int core) override { return port_.try_lock(core); }
  void unlock(int core) override { one_sided_.unlock(core); }

  void lock(int core) override {
    // A core cannot sleep on a lock and on flags together, so it polls while it has other work.
    while (progress_.busy()) {
      if (port_.try_lock(core)) return;
      progress_.relax();
    }
    port_.lock(core);
  }

 private:
  P& port_;
  ProgressEngine<P>& progress_;
  rma::OneSided<P>& one_sided_;
  std::byte* exposed_mpb_ = nullptr;
};

}  // namespace tilecast::lib
