// Times a port's accesses, and prints the table from which `tilecast calibrate` makes a chip file.
// It is freestanding, and uses nothing of the library above the port.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/text/text.hpp"
#include "mpb/port/port.hpp"
#include "mpb/timings/format.hpp"
#include "mpb/timings/timer.hpp"
#include "mpb/timings/trials.hpp"

namespace tilecast::mpb::timings {

inline constexpr std::size_t least_buffer_bytes = 1024;
inline constexpr std::size_t most_buffer_bytes = std::size_t{64} << 20U;

template <class Print>
class TablePrinter {
 public:
  explicit TablePrinter(Print& print) : print_(print) {}

  /// All that the port says of itself but `Chip::costs`, which the timings are to replace.
  void describe(const Chip& chip, std::size_t buffer_bytes) {
    const Topology& topology = chip.topology;
    line("format", format);
    line("cores", chip.cores);
    line("line", chip.line_bytes);
    line("mpb", chip.mpb_bytes);
    line("buffer", buffer_bytes);
    line("dma-ports", chip.capabilities.dma_ports);
    line("remote-memory", static_cast<int>(chip.capabilities.remote_memory));
    line("atomics", static_cast<int>(chip.capabilities.atomics));
    line("multicast", static_cast<int>(chip.capabilities.multicast));
    line("topology", topology_names[static_cast<std::size_t>(topology.kind)]);
    line("columns", topology.columns);
    line("rows", topology.rows);
    if (topology.default_hint != Direction::any) {
      line("network", is_forward(topology.default_hint) ? 0 : 1);
    }
    tiles("tiles", chip.tiles);
    tiles("controllers", chip.controllers);
    for (const Segment& link : topology.detours.dead_links) {
      if (!is_forward(link.direction)) continue;
      tiles("dead-link", std::array{link.from, topology.neighbour(link.from, link.direction)});
    }
  }

  void row(const Trial& trial, Picoseconds time) {
    print_(line_mark);
    word(trial.name());
    word(trial.bytes);
    word("bytes");
    word(time);
    word("ps");
    word("cores");
    for (const int core : trial.cores) word(core);
    print_("\n");
  }

  void end() { line("end", checksum_.value()); }

 private:
  template <class... Parts>
  [[gnu::noinline]] void word(Parts... parts) {
    const base::Text text(parts...);
    checksum_.add(text.view());
    print_(" ");
    print_(text.view());
  }
  void line(const char* name, auto value) {
    print_(line_mark);
    word(name);
    word(value);
    print_("\n");
  }
  void tiles(const char* name, std::span<const Tile> all) {
    constexpr std::size_t per_line = 12;
    for (std::size_t at = 0; at < all.size(); at += per_line) {
      print_(line_mark);
      word(name);
      for (const Tile tile : all.subspan(at, std::min(per_line, all.size() - at))) {
        word(tile.x, ',', tile.y);
      }
      print_("\n");
    }
  }

  Print& print_;
  Checksum checksum_;
};

/// Every core of a new job calls this, each with private memory of the same size. To find a cache,
/// that must be twice as large as the cache. Core 0 hands `print` the table, piece by piece.
template <Port P>
void measure(P& port, auto print, std::span<std::byte> buffer) {
  const Chip& chip = port.chip();
  if (chip.cores < 2 || chip.mpb_bytes < least_mpb_bytes || buffer.size() < least_buffer_bytes) {
    port.fail(base::Text("the timings need 2 cores, each with an MPB of ", least_mpb_bytes,
                         " bytes and a buffer of ", least_buffer_bytes)
                  .view());
  }
  buffer = buffer.first(std::min(buffer.size(), most_buffer_bytes));
  __builtin_memset(buffer.data(), 0, buffer.size());

  TablePrinter table(print);
  if (port.core() == 0) table.describe(chip, buffer.size());
  Timer<P> timer(port, buffer, Sampling::median);
  const auto run = [&](const Trial& trial) {
    const Picoseconds time = timer.time(trial);
    if (port.core() == 0) table.row(trial, time);
  };
  TrialList(chip, buffer.size(), run).visit_all();
  if (port.core() == 0) table.end();
  timer.finish();
}

/// With 2 KiB of the stack, which is enough for a core that has no cache.
template <Port P>
void measure(P& port, auto print) {
  alignas(max_line_bytes) std::array<std::byte, 2048> buffer;
  measure(port, print, buffer);
}

}  // namespace tilecast::mpb::timings
