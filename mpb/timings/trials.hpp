// The trials for a chip. Each core derives the same list from the chip's description. Sizes that
// are no power of two, long rings and exchanges are there to check a fit, which does not use them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "mpb/timings/trial.hpp"

namespace tilecast::mpb::timings {

/// The cores that the trials use.
struct Placement {
  explicit Placement(const Chip& chip) {
    const auto tile = [&](int core) { return chip.tiles[static_cast<std::size_t>(core)]; };
    const auto apart = [](Tile from, Tile to) {
      return std::max(from.x - to.x, to.x - from.x) + std::max(from.y - to.y, to.y - from.y);
    };
    const auto hops = [&](int core) { return chip.topology.route(tile(0), tile(core)).hops(); };
    Tile corner = tile(0);
    for (int core = 1; core < chip.cores; ++core) {
      if (hops(core) >= hops(far)) far = core;
      if (hops(core) > 0 && (hops(near) == 0 || hops(core) < hops(near))) near = core;
      corner = {std::max(corner.x, tile(core).x), std::max(corner.y, tile(core).y)};
    }
    const Tile centre = {(tile(0).x + corner.x) / 2, (tile(0).y + corner.y) / 2};
    int hub = 0;
    for (int core = 0; core < chip.cores; ++core) {
      if (apart(tile(core), centre) < apart(tile(hub), centre)) hub = core;
      if (tile(core).y == tile(0).y) row.add(core);
    }
    const int wanted = std::min(chip.cores, static_cast<int>(max_members));
    crowd.add(hub);
    for (int distance = 0; static_cast<int>(crowd.size()) < wanted; ++distance) {
      for (int core = 0; core < chip.cores; ++core) {
        if (apart(tile(core), tile(hub)) == distance) crowd.add(core);
      }
    }
  }

  int near = 1;  ///< To core 0, but on another tile if there is one.
  int far = 1;
  Members row;    ///< The cores in the row of core 0.
  Members crowd;  ///< The core in the middle of the chip, and then those nearest to it.
};

/// Core 0, and all cores up to `span` routers east and south of it. None if they are too many.
inline Members rectangle(const Chip& chip, int span) {
  const Tile first = chip.tiles[0];
  const TileRange range = {first, {first.x + span, first.y + span}};
  Members cores;
  for (int core = 0; core < chip.cores; ++core) {
    if (!range.contains(chip.tiles[static_cast<std::size_t>(core)])) continue;
    if (cores.size() == max_members) return {};
    cores.add(core);
  }
  return cores;
}

template <class Visit>
class TrialList {
 public:
  TrialList(const Chip& chip, std::size_t buffer_bytes, Visit& visit)
      : chip_(chip),
        buffer_bytes_(buffer_bytes),
        visit_(visit),
        at_(chip),
        line_(chip.line_bytes),
        // A core that copies takes as long for each line, so long moves would tell nothing new.
        longest_(std::min(area_bytes(chip.mpb_bytes), has_dma() ? UINT32_MAX : 1024)),
        medium_(std::min<std::uint32_t>(longest_, 1024)) {}

  void visit_all() {
    flags();
    moves();
    if (has_dma()) started_moves();
    private_memory();
    contention();
  }

 private:
  using Sizes = std::initializer_list<std::uint32_t>;

  static Members of(std::initializer_list<int> cores) {
    Members members;
    for (const int core : cores) members.add(core);
    return members;
  }
  [[nodiscard]] bool has_dma() const { return chip_.capabilities.dma_ports > 0; }

  /// Leaves out what the chip cannot run, and a size that repeats the one before it.
  [[gnu::noinline]] void add(Kind kind, const Members& cores, Sizes sizes) {
    std::uint32_t previous = UINT32_MAX;
    for (const std::uint32_t bytes : sizes) {
      const Trial trial = {kind, bytes, cores};
      if (bytes != previous && trial.suits(chip_, buffer_bytes_)) visit_(trial);
      previous = bytes;
    }
  }

  void flags() {
    for (const int peer : {0, at_.near, at_.far}) {
      for (const Kind kind : {Kind::flag_write, Kind::flag_read, Kind::ring}) {
        add(kind, of({0, peer}), {0});
      }
    }
    add(Kind::flag_write, of({0, at_.near, at_.far}), {0});
    add(Kind::ring, of({0, at_.near}), {line_, medium_});
    add(Kind::ring, at_.crowd.first(7), {0, 3 * line_, medium_});
  }

  void moves() {
    const int between = chip_.cores / 2;
    add(Kind::put, of({0}), {line_, medium_, longest_});
    for (const Kind kind : {Kind::put, Kind::get}) {
      for (std::uint32_t bytes = line_; bytes < longest_; bytes *= 4) {
        add(kind, of({0, at_.near}), {bytes});
      }
      add(kind, of({0, at_.near}), {longest_});
      add(kind, of({0, at_.far}), {line_, medium_});
      add(kind, of({0, between}), {3 * line_, longest_ / 4 * 3});
    }
    add(Kind::put_multicast, rectangle(chip_, 1), {line_, medium_ * 3, longest_});
    add(Kind::put_multicast, rectangle(chip_, 3), {line_, medium_, medium_ * 3, longest_});
    add(Kind::put_multicast, rectangle(chip_, 5), {line_});
  }

  void started_moves() {
    for (const Kind kind : {Kind::put_issue, Kind::get_issue}) {
      add(kind, of({0, at_.near}), {line_});
      add(kind, of({0, at_.near, at_.far}), {line_});
    }
    for (const Kind kind : {Kind::put_burst, Kind::get_burst}) {
      add(kind, of({0, at_.near}), {line_, medium_, medium_ / 4 * 3});
      add(kind, at_.crowd.first(1 + burst), {medium_, std::min(longest_, 4 * medium_)});
    }
  }

  void private_memory() {
    for (const Kind kind : {Kind::put_private, Kind::get_private}) {
      add(kind, of({0}), {line_, medium_});
      add(kind, of({0, at_.near}), {medium_});
      add(kind, of({0, at_.far}), {medium_ / 4 * 3});
    }
    for (const Kind kind :
         {Kind::fold_int32, Kind::fold_int64, Kind::fold_float32, Kind::fold_float64}) {
      add(kind, of({0}), {line_, medium_, std::min(longest_, 4 * medium_)});
    }
    add(Kind::fold_float64, of({0, at_.far}), {medium_ / 4 * 3});
    for (const Kind kind : {Kind::put_remote, Kind::get_remote}) {
      add(kind, of({0, at_.far}), {line_, medium_, medium_ / 4 * 3});
    }
    // The time for each byte rises where a cache ends.
    add(Kind::copy, of({0}), {line_, 512});
    for (std::uint32_t bytes = 1024; bytes <= buffer_bytes_ / 2; bytes *= 2) {
      add(Kind::copy, of({0}), {bytes, bytes / 4 * 5, bytes / 4 * 6, bytes / 4 * 7});
      add(Kind::sweep, of({0}), {bytes / 2 * 3, 2 * bytes});
    }
  }

  void contention() {
    const Members few = at_.crowd.first(5);
    const Members more = at_.crowd.first(12);
    add(Kind::crowd_put, at_.crowd.first(3), {medium_, longest_});
    add(Kind::crowd_put, few, {medium_ / 4, medium_, std::min(longest_, 4 * medium_), longest_});
    add(Kind::crowd_put, more, {medium_ / 2, medium_ / 4 * 3});
    add(Kind::crowd_get, more, {medium_, medium_ / 4 * 3});
    // Fewer links lead to a corner, which tells a link's limit from that of an MPB.
    Members at_corner = of({0});
    for (const int core : has_dma() ? more : at_.crowd) at_corner.add(core);
    if (has_dma()) {
      add(Kind::crowd_put, at_corner, {medium_ / 2});
      add(Kind::crowd_put, at_.crowd.first(24), {line_, 4 * line_});
    } else {
      add(Kind::crowd_get, at_corner, {medium_});
      add(Kind::crowd_get, at_.crowd, {medium_, medium_ / 4 * 3});
    }
    if (!chip_.controllers.empty()) add(Kind::crowd_get_remote, at_.crowd, {medium_ / 2});
    add(Kind::pairs, at_.row.first(12),
        {medium_ / 4, medium_, std::min(longest_, 8 * medium_), longest_ / 4 * 3});
    add(Kind::exchange, at_.crowd.first(8), {line_, medium_});
  }

  const Chip& chip_;
  std::size_t buffer_bytes_;
  Visit& visit_;
  Placement at_;
  std::uint32_t line_;
  std::uint32_t longest_;
  std::uint32_t medium_;
};

}  // namespace tilecast::mpb::timings
