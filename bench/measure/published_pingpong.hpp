// A ping-pong by RCCE's `rendezvous` or iRCCE's `pipelined`, which no public call offers. Like
// RCCE it takes all of the MPB that is free.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "bench/measure/team_library.hpp"
#include "lib/runtime/backend.hpp"
#include "rma/baselines/rendezvous.hpp"

namespace tilecast::bench {

/// The protocols are written for a port, and a team offers only the backend above its port.
class BackendPort {
 public:
  static constexpr mpb::Capabilities capabilities{};

  explicit BackendPort(const detail::TeamState& world) : to_(*world.backend), core_(world.rank) {}

  [[nodiscard]] int core() const { return core_; }
  [[nodiscard]] const mpb::Chip& chip() const { return to_.chip(); }
  std::byte* own_mpb() { return to_.access().own(mpb::Space::mpb); }

  // The backend's moves are complete on return, and do their own invalidating and draining.
  void move(const mpb::Move& move) { to_.access().move(move); }
  void start(const mpb::Move& move) { to_.access().move(move); }
  void await_all_but(std::size_t /*count*/) {}
  void invalidate() {}
  void drain() {}

  void write_flag(mpb::Signal signal) { to_.access().write_flag(signal); }
  mpb::FlagValue read_flag(mpb::Address flag) { return to_.access().read_flag(flag); }
  mpb::Woken wait_any(std::span<const mpb::Watch> watches) {
    if (watches.size() != 1) fail("a backend waits for one flag at a time");
    return {0, to_.access().wait(watches.front())};
  }
  void relax() { to_.progress().relax(); }

  bool try_lock(int core) { return to_.access().try_lock(core); }
  void lock(int core) { to_.access().lock(core); }
  void unlock(int core) { to_.access().unlock(core); }

  mpb::Picoseconds now() { return to_.clock().now(); }
  void compute(std::uint64_t cycles) { to_.clock().compute(cycles); }
  void fail(std::string_view message) { to_.fail(message); }
  void enter(const mpb::Call& call) { to_.enter(call); }
  void leave() { to_.leave(); }
  void note(const mpb::Event& event) { to_.note(event); }

 private:
  lib::Backend& to_;
  int core_;
};

class PublishedPingpong : public TeamLibrary {
 public:
  /// Collective, as is the destructor.
  PublishedPingpong(Team& world, bool pipelined)
      : TeamLibrary(world),
        world_(state_of(world)),
        port_(world_),
        lines_(
            world_.backend->teams().allocate(world_, world.mpb_available(), std::nullopt).value()),
        protocol_(port_, lines_),
        pipelined_(pipelined) {
    for (std::uint32_t line = 0; line < Protocol::flag_lines; ++line) {
      port_.write_flag({{rank(), lines_.offset + line * port_.chip().line_bytes}, 0});
    }
    world.barrier();
  }
  PublishedPingpong(const PublishedPingpong&) = delete;
  PublishedPingpong& operator=(const PublishedPingpong&) = delete;
  ~PublishedPingpong() {
    world_.backend->teams().release(world_, lines_.offset, detail::unwinding());
  }

  void call(const Workload& workload, int root) {
    const std::span<std::byte> data = workload.all();
    if (rank() == root) {
      pipelined_ ? protocol_.send_pipelined(1 - root, data) : protocol_.send(1 - root, data);
    } else if (rank() == 1 - root) {
      pipelined_ ? protocol_.receive_pipelined(root, data) : protocol_.receive(root, data);
    }
  }

 private:
  using Protocol = rma::Rendezvous<BackendPort>;

  detail::TeamState& world_;
  BackendPort port_;
  rma::Extent lines_;
  Protocol protocol_;
  bool pipelined_;
};

}  // namespace tilecast::bench
