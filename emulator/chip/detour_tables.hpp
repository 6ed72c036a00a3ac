// Works out the routes round a chip's dead links.
#pragma once

#include <stdexcept>
#include <vector>

#include "emulator/chip/description.hpp"

namespace tilecast::emulator {

/// Its message follows the word "dead_links".
class DeadLinksError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// Only a route that would cross a dead link changes. It becomes a shortest one of those that are
/// left, with the fewest turns.
class DetourTables {
 public:
  /// The chip's grid has a fixed size. Throws a `DeadLinksError` if two routers have no link to
  /// kill, or if some core or memory controller could no longer reach another.
  explicit DetourTables(const Description& chip);

  /// It points into these tables.
  [[nodiscard]] mpb::Detours view() const { return {dead_links_, entries_, segments_}; }

 private:
  void kill(const mpb::Topology& topology, Tile one, Tile other);
  void add_routes(const Description& chip, const mpb::Topology& healthy, int network, Tile from);

  std::vector<mpb::Segment> dead_links_;
  std::vector<mpb::Detours::Entry> entries_;
  std::vector<mpb::Segment> segments_;
};

}  // namespace tilecast::emulator
