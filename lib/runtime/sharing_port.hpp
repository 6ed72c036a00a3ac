// A port whose waits keep the core's other operations moving. Blocking code that is written
// against it cannot starve a pending request or an open stream.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "mpb/port/port.hpp"

namespace tilecast::lib {

/// All that a core has under way besides the call that it is in.
class Background {
 public:
  [[nodiscard]] virtual bool busy() const = 0;
  /// As the port's, but moving the background on meanwhile.
  virtual mpb::Woken wait_any(std::span<const mpb::Watch> watches) = 0;

 protected:
  ~Background() = default;
};

template <mpb::Port P>
class SharingPort {
 public:
  SharingPort(P& port, Background& background) : port_(port), background_(background) {}

  /// For an offload engine, which leaves the background to the core.
  void set_alone(bool alone) { alone_ = alone; }

  mpb::Woken wait_any(std::span<const mpb::Watch> watches) {
    return !alone_ && background_.busy() ? background_.wait_any(watches) : port_.wait_any(watches);
  }

  [[nodiscard]] P& inner() { return port_; }
  [[nodiscard]] int core() { return port_.core(); }
  [[nodiscard]] const mpb::Chip& chip() { return port_.chip(); }
  [[nodiscard]] std::byte* own_mpb() { return port_.own_mpb(); }
  void move(const mpb::Move& move) { port_.move(move); }
  void start(const mpb::Move& move) { port_.start(move); }
  void expect_write(mpb::Address first, std::size_t bytes)
    requires mpb::Coherent<P>
  {
    port_.expect_write(first, bytes);
  }
  void await_all_but(std::size_t count) { port_.await_all_but(count); }
  void invalidate() { port_.invalidate(); }
  void drain() { port_.drain(); }
  void write_flag(mpb::Signal signal) { port_.write_flag(signal); }
  [[nodiscard]] mpb::FlagValue read_flag(mpb::Address flag) { return port_.read_flag(flag); }
  void relax() { port_.relax(); }
  [[nodiscard]] bool try_lock(int core) { return port_.try_lock(core); }
  void lock(int core) { port_.lock(core); }
  void unlock(int core) { port_.unlock(core); }
  [[nodiscard]] mpb::Picoseconds now() { return port_.now(); }
  void compute(std::uint64_t cycles) { port_.compute(cycles); }
  void fail(std::string_view message) { port_.fail(message); }
  void enter(const mpb::Call& call) { port_.enter(call); }
  void leave() { port_.leave(); }
  void note(const mpb::Event& event) { port_.note(event); }

 private:
  P& port_;
  Background& background_;
  bool alone_ = false;
};

}  // namespace tilecast::lib
