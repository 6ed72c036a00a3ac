// One core's messenger with all that a runtime would put round it, and payloads that can be
// checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "rma/memory/lender.hpp"
#include "rma/messages/messenger.hpp"

namespace tilecast::tests {

using Bytes = std::vector<std::byte>;

/// No two nearby messages, and no two nearby offsets in one, have the same bytes.
Bytes payload(std::uint64_t message, std::size_t bytes);

/// Catch2's assertions are not for threads or fibers.
inline void expect(bool condition, const std::string& what) {
  if (!condition) throw std::runtime_error(what);
}

struct Setup {
  bool synchronous = false;
  mpb::FlagValue first_count = 0;
  std::uint32_t lent_lines = 64;
};

template <mpb::Port P>
class Endpoint final : public rma::Lender {
 public:
  explicit Endpoint(P& port, const Setup& setup = {})
      : port_(port),
        barrier_flag_(rma::Messenger<P>::reserved_bytes(port.chip())),
        lent_{barrier_flag_ + port.chip().line_bytes, setup.lent_lines * port.chip().line_bytes},
        arena_({memory_.get(), arena_bytes}),
        messenger_(port, arena_, *this, setup.synchronous, setup.first_count),
        watches_(3 * static_cast<std::size_t>(port.chip().cores) + 8) {
    barrier();
  }

  rma::Messenger<P>* operator->() { return &messenger_; }
  [[nodiscard]] int core() const { return port_.core(); }
  [[nodiscard]] P& port() const { return port_; }
  [[nodiscard]] int cores() const { return port_.chip().cores; }

  /// Independent of messages, which move on while it waits.
  void barrier() {
    port_.write_flag({{core(), barrier_flag_}, ++barriers_});
    for (int other = 0; other < cores(); ++other) {
      const mpb::Watch arrived{{other, barrier_flag_}, barriers_};
      wait_until([&] { return arrived.met_by(port_.read_flag(arrived.flag)); }, &arrived);
    }
  }

  rma::Arrival wait(rma::MessageOp& op) {
    wait_until([&] { return op.done; }, nullptr);
    rma::messages::await_dma(port_, op);
    return op.arrival;
  }

  rma::Arrival probe(const rma::Envelope& from, bool waits = false) {
    rma::MessageOp op;
    messenger_.start_probe(op, from, waits);
    return wait(op);
  }

  void poll() {
    rma::WatchList unused({});
    messenger_.advance(unused);
  }

  /// Lets other cores overtake this one.
  void delay(std::uint64_t cycles) {
    port_.compute(cycles);
    port_.relax();
  }

  rma::Extent lend() override {
    expect(!out_, "the lines are lent twice");
    out_ = lent_.bytes > 0;
    return lent_;
  }
  void take_back() override { expect(std::exchange(out_, false), "nothing was lent"); }
  [[nodiscard]] bool lent_out() const { return out_; }

 private:
  static constexpr std::size_t arena_bytes = 2 << 20;

  template <class Condition>
  void wait_until(Condition done, const mpb::Watch* also) {
    rma::WatchList watches(watches_);
    for (messenger_.advance(watches); !done(); messenger_.advance(watches)) {
      if (also != nullptr) watches.add(*also);
      expect(!watches.empty(), "an operation is stuck, and names no flag to wait for");
      watches.wait(port_);
    }
  }

  P& port_;
  std::uint32_t barrier_flag_;
  rma::Extent lent_;
  bool out_ = false;
  mpb::FlagValue barriers_ = 0;
  std::unique_ptr<std::byte[]> memory_ = std::make_unique_for_overwrite<std::byte[]>(arena_bytes);
  base::Arena arena_;
  rma::Messenger<P> messenger_;
  std::vector<mpb::Watch> watches_;
};

}  // namespace tilecast::tests
