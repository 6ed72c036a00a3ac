// The port's clock, and the controls that only some chips have.
#pragma once

#include <cstdint>
#include <optional>

#include "lib/runtime/services.hpp"
#include "mpb/port/port.hpp"

namespace tilecast::lib {

template <mpb::Port P>
class PortClock final : public Clock {
 public:
  explicit PortClock(P& port) : port_(port) {}

  mpb::Picoseconds now() override { return port_.now(); }
  [[nodiscard]] bool in_call() const override {
    if constexpr (P::capabilities.virtual_time) return port_.in_call();
    return false;
  }
  void compute(std::uint64_t cycles) override { port_.compute(cycles); }
  void compute_work([[maybe_unused]] std::uint64_t flops,
                    [[maybe_unused]] std::uint64_t bytes) override {
    if constexpr (P::capabilities.virtual_time) port_.compute_work(flops, bytes);
  }
  void charge_program() override {
    if constexpr (P::capabilities.virtual_time) port_.charge_program();
  }

  void set_divider([[maybe_unused]] int core, [[maybe_unused]] int divider) override {
    if constexpr (P::capabilities.clock_control) port_.set_clock_divider(core, divider);
  }

  std::optional<mpb::ClusterLink> emulated_link() override {
    if constexpr (P::capabilities.virtual_time) return port_.cluster_link();
    return std::nullopt;
  }

  void idle_until([[maybe_unused]] mpb::Picoseconds time) override {
    if constexpr (P::capabilities.virtual_time) port_.idle_until(time);
  }

 private:
  P& port_;
};

}  // namespace tilecast::lib
