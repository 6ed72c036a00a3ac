// The three observers behind `--check`. docs/checking.md lists what they find.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "emulator/check/report.hpp"
#include "emulator/job/observer.hpp"

namespace tilecast::emulator::check {

/// Races, unwritten and released lines, stale lines and the write-combine buffer.
std::unique_ptr<Observer> make_mpb_checker(const Floorplan& layout);
/// Collectives, allocations and releases on which a team's members differ.
std::unique_ptr<Observer> make_collective_checker(const Floorplan& layout);
/// Private buffers that are in use, or of the wrong size for their message.
std::unique_ptr<Observer> make_buffer_checker(const Floorplan& layout);

/// Knows which of the program's calls each core is in.
class Checker : public Observer {
 public:
  explicit Checker(const Floorplan& layout) : places_(layout.tiles().size()) {
    for (int core = 0; core < layout.cores(); ++core) places_[index(core)].site.core = core;
  }

  void entered(Moment at, const mpb::Call& call) final {
    Place& place = places_[index(at.core)];
    if (place.depth++ == 0) {
      place.site = {at.core, call.name, call.where};
      ++place.calls;
    }
    call_began(at, call);
  }
  void left(Moment at) final { --places_[index(at.core)].depth; }

 protected:
  /// Also for a call that the library makes inside another.
  virtual void call_began(Moment at, const mpb::Call& call) = 0;

  static std::size_t index(int number) { return static_cast<std::size_t>(number); }

  /// The outermost call that the core is in, or was in last.
  [[nodiscard]] const Site& site_of(int core) const { return places_[index(core)].site; }
  /// Tells that call from the core's others.
  [[nodiscard]] std::uint64_t calls_of(int core) const { return places_[index(core)].calls; }

 private:
  struct Place {
    Site site;
    int depth = 0;
    std::uint64_t calls = 0;
  };

  std::vector<Place> places_;
};

}  // namespace tilecast::emulator::check
