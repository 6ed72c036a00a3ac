// The three observers behind `--check`. docs/checking.md lists what they find.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "emulator/check/report.hpp"
#include "emulator/job/observer.hpp"

namespace tilecast::emulator::check {

/// Races, unwritten and released lines, stale lines, the write-combine buffer, and misused locks.
std::unique_ptr<Observer> make_mpb_checker(const Floorplan& floorplan);
/// Collectives, allocations and releases on which a team's cores differ, and streams whose two ends
/// do.
std::unique_ptr<Observer> make_collective_checker(const Floorplan& floorplan);
/// Private buffers that are in use, or of the wrong size for their message.
std::unique_ptr<Observer> make_buffer_checker(const Floorplan& floorplan);

/// The checkers' base class. It tracks which of the program's calls each core is in.
class Checker : public Observer {
 public:
  explicit Checker(const Floorplan& floorplan) : states_(floorplan.tiles().size()) {
    for (int core = 0; core < floorplan.cores(); ++core) states_[index(core)].site.core = core;
  }

  void entered(ActorTime at, const mpb::Call& call) final {
    CallState& state = states_[index(at.core)];
    if (state.depth++ == 0) {
      state.site = {at.core, call.name, call.where};
      ++state.calls;
    }
    call_began(at, call);
  }
  void left(ActorTime at) final { --states_[index(at.core)].depth; }

 protected:
  /// Also called for a call that the library makes inside another.
  virtual void call_began(ActorTime at, const mpb::Call& call) = 0;

  static std::size_t index(int number) { return static_cast<std::size_t>(number); }

  /// The outermost call that the core is in, or was in last.
  [[nodiscard]] const CallSite& site_of(int core) const { return states_[index(core)].site; }
  /// How many outermost calls the core has begun, which identifies the current one.
  [[nodiscard]] std::uint64_t calls_of(int core) const { return states_[index(core)].calls; }

 private:
  struct CallState {
    CallSite site;
    int depth = 0;
    std::uint64_t calls = 0;
  };

  std::vector<CallState> states_;
};

}  // namespace tilecast::emulator::check
