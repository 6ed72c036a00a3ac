// The experiments of the tables that were measured on silicon. They use the port directly, because
// the original benchmarks used almost no library.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include "base/text/text.hpp"
#include "bench/results/averages.hpp"
#include "bench/validate/tables.hpp"
#include "emulator/chip/keys.hpp"
#include "emulator/chip/presets.hpp"
#include "emulator/hosts/fibers.hpp"
#include "rma/access/multicast.hpp"

namespace tilecast::bench {
namespace {

using emulator::Description;
using emulator::Floorplan;
using emulator::Picoseconds;
using emulator::Port;
using mpb::Tile;

constexpr int max_transactions = 1 << 16;
constexpr int max_bytes = 16 << 20;

template <class... Words>
std::string text_of(const Words&... words) {
  return std::string(base::Text(words...).view());
}

/// A preset in any letter case, or else a path.
std::string chip_of(const CsvRow& row, std::string_view column) {
  if (row.text(column).empty()) row.refuse(column, "a built-in chip or a chip file");
  const emulator::Preset* const preset = emulator::find_preset(row.text(column));
  return preset != nullptr ? std::string(preset->name) : row.text(column);
}

/// Equal transfers between a core's private memory and MPBs.
struct Burst {
  bool reads = false;
  mpb::Direction hint = mpb::Direction::any;
  int transactions = 1;
  std::size_t bytes = 0;

  [[nodiscard]] mpb::Move move(int peer, std::byte* buffer) const {
    if (!reads)
      return {.from_private = buffer, .to_address = {peer, 0}, .bytes = bytes, .hint = hint};
    return {.from_address = {peer, 0}, .to_private = buffer, .bytes = bytes, .hint = hint};
  }

  void start(Port& port, int peer, std::byte* buffer) const {
    // A move in flight holds its data on the host. So many keep any DMA queue full.
    const std::size_t window = std::max<std::size_t>(32, (2 << 20) / bytes);
    for (int count = 0; count < transactions; ++count) {
      port.start(move(peer, buffer));
      port.await_all_but(window);
    }
  }
};

Burst burst_of(const CsvRow& row, bool reads) {
  return {reads, row.integer("noc", 0, 1) == 0 ? mpb::Direction::east : mpb::Direction::north,
          row.integer("transactions", 1, max_transactions),
          static_cast<std::size_t>(row.integer("bytes", 1, max_bytes))};
}

/// Returns the core cycles until each core's transfers are complete. All share one private buffer.
std::vector<double> run(const Description& chip, const std::vector<Tile>& tiles, std::size_t bytes,
                        const std::function<void(Port&, std::byte* buffer)>& transfers) {
  if (bytes > chip.mpb) {
    throw std::invalid_argument(
        text_of(bytes, " bytes do not fit an MPB of ", chip.mpb, "; raise it with --set mpb=SIZE"));
  }
  std::vector<std::byte> buffer(bytes, std::byte{1});
  std::vector<double> cycles(tiles.size());
  emulator::run_on_fibers({Floorplan(chip, 0, tiles)}, [&](Port& port) {
    transfers(port, buffer.data());
    port.await_all_but(0);
    cycles[static_cast<std::size_t>(port.core())] =
        static_cast<double>(port.now()) /
        static_cast<double>(emulator::period_of(chip.core.clock_mhz));
  });
  return cycles;
}

/// The core on that tile, which is added if it is new.
int core_on(Tile tile, std::vector<Tile>& tiles) {
  const auto index = std::ranges::find(tiles, tile) - tiles.begin();
  if (index == std::ssize(tiles)) tiles.push_back(tile);
  return static_cast<int>(index);
}

/// Counts only the columns and rows that have cores.
class LogicalGrid {
 public:
  explicit LogicalGrid(const Description& chip) {
    const Floorplan whole(chip);
    for (const Tile tile : whole.tiles()) {
      columns_.insert(tile.x);
      rows_.insert(tile.y);
    }
  }

  [[nodiscard]] Tile router(Tile worker) const {
    if (worker.x >= std::ssize(columns_) || worker.y >= std::ssize(rows_)) {
      throw std::invalid_argument(text_of(
          "worker ", worker.x, ':', worker.y, " lies outside the ", columns_.size(), 'x',
          rows_.size(),
          " that the chip has; try --set grid=COLUMNSxROWS, or fewer empty_rows or empty_columns"));
    }
    return {*std::next(columns_.begin(), worker.x), *std::next(rows_.begin(), worker.y)};
  }

 private:
  std::set<int> columns_;
  std::set<int> rows_;
};

/// tt-metal does not say what its cards had harvested. On Wormhole, the time to reserve a
/// multicast's path shows one row among 3 to 5. For Blackhole these are another card's columns.
ChipSettings harvest_of(const std::string& chip) {
  if (chip == "wormhole") return {"empty_rows=0,4,6"};
  if (chip == "blackhole") return {"empty_columns=0,7,8,9,10"};
  return {};
}

struct Pattern {
  Burst burst;
  Tile size;
  Tile corner;
  std::optional<Tile> master;  ///< Empty if every peer is one.
  bool multicast = false;
  bool linked = false;
  bool by_columns = false;  ///< The order in which a master turns to the peers.

  /// In that order. A dead tile is left out.
  [[nodiscard]] std::vector<Tile> live_peers(const Description& chip,
                                             const LogicalGrid& grid) const {
    std::vector<Tile> tiles;
    for (int index = 0; index < size.x * size.y; ++index) {
      const Tile at =
          by_columns ? Tile{index / size.y, index % size.y} : Tile{index % size.x, index / size.x};
      const Tile tile = grid.router({corner.x + at.x, corner.y + at.y});
      if (std::ranges::count(chip.dead_tiles, tile) == 0) tiles.push_back(tile);
    }
    const bool only_master =
        master && size != Tile{1, 1} && tiles == std::vector{grid.router(*master)};
    if (tiles.empty() || only_master) throw std::invalid_argument("every peer is among dead_tiles");
    return tiles;
  }

  [[nodiscard]] double emulate(const Description& chip) const {
    const LogicalGrid grid(chip);
    const mpb::TileRange range = {grid.router(corner),
                                  grid.router({corner.x + size.x - 1, corner.y + size.y - 1})};
    std::vector<Tile> tiles = live_peers(chip, grid);
    const int peers = static_cast<int>(tiles.size());
    const int lone = master ? core_on(grid.router(*master), tiles) : -1;
    std::vector<double> cycles = run(chip, tiles, burst.bytes, [&](Port& port, std::byte* buffer) {
      if (master && port.core() != lone) return;
      if (multicast) {
        const std::vector moves(static_cast<std::size_t>(burst.transactions),
                                burst.move(0, buffer));
        return rma::start_multicast(port, {moves, range, true, linked});
      }
      for (int peer = 0; peer < peers; ++peer) {
        if (peer != lone || peers == 1) burst.start(port, peer, buffer);
      }
    });
    if (master) return cycles[static_cast<std::size_t>(lone)];
    return median(std::move(cycles));
  }
};

}  // namespace

Experiment pattern_experiment(const CsvRow& row) {
  const std::string name(row.word("pattern", {"one-to-one", "one-from-one", "one-to-all",
                                              "one-from-all", "all-to-all", "all-from-all"}));
  const std::string_view mechanism =
      row.word("mechanism", {"unicast", "multicast", "multicast-linked"});
  Pattern pattern{burst_of(row, name.find("from") != std::string::npos),
                  row.pair("grid", 'x', 1),
                  row.pair("corner", ':', 0),
                  std::nullopt,
                  mechanism != "unicast",
                  mechanism == "multicast-linked",
                  row.has("order") && row.word("order", {"rows", "columns"}) == "columns"};
  if (pattern.multicast && pattern.burst.reads) row.refuse("mechanism", "unicast for a read");
  if (name.starts_with("all")) {
    static_cast<void>(row.word("master", {"all"}));
  } else {
    pattern.master = row.pair("master", ':', 0);
  }

  std::string group = name.ends_with("one") ? "two cores" : "one master, unicast";
  if (!pattern.master) group = name;
  std::string what = text_of(name, ' ', mechanism, ' ', pattern.size.x, 'x', pattern.size.y, " at ",
                             pattern.corner.x, ':', pattern.corner.y);
  if (pattern.master) what += text_of(" by ", pattern.master->x, ':', pattern.master->y);
  if (pattern.by_columns) what += " in columns";
  const std::string chip = chip_of(row, "arch");
  return {.chip = chip,
          .group = pattern.multicast ? "multicast" : group,
          .what = text_of(what, ", ", pattern.burst.transactions, " x ", pattern.burst.bytes, " B"),
          .measured = row.positive("cycles"),
          .emulate = [=](const ChipSettings& settings) {
            return pattern.emulate(emulator::load_chip(chip, joined(harvest_of(chip), settings)));
          }};
}

Experiment flows_experiment(const CsvRow& row) {
  const std::string_view operation = row.word("operation", {"put", "get"});
  const Burst burst = burst_of(row, operation == "get");
  std::vector<Tile> tiles;
  std::vector<std::pair<int, int>> flows;
  std::string what(operation);
  for (const auto& [from, to] : {std::pair("a_core", "a_peer"), {"b_core", "b_peer"}}) {
    const Tile core = row.pair(from, ':', 0);
    const Tile peer = row.pair(to, ':', 0);
    const int issuer = core_on(core, tiles);
    flows.emplace_back(issuer, core_on(peer, tiles));
    what += text_of(' ', core.x, ':', core.y, '-', peer.x, ':', peer.y, ',');
  }
  const std::string chip = chip_of(row, "arch");
  const auto emulate = [=](const ChipSettings& settings) {
    // This benchmark's loop is slower than the one that the presets have.
    const ChipSettings loop = {"dma.put_issue_cycles=35", "dma.get_issue_cycles=35"};
    const auto transfers = [&](Port& port, std::byte* buffer) {
      for (const auto& [core, peer] : flows) {
        if (core == port.core()) burst.start(port, peer, buffer);
      }
    };
    return std::ranges::max(
        run(emulator::load_chip(chip, joined(loop, settings)), tiles, burst.bytes, transfers));
  };
  return {.chip = chip,
          .group = "two flows",
          .what = text_of(what, ' ', burst.transactions, " x ", burst.bytes, " B"),
          .measured = std::max(row.positive("a_cycles"), row.positive("b_cycles")),
          .emulate = emulate};
}

Experiment copy_experiment(const CsvRow& row) {
  const std::string_view operation = row.word("operation", {"put", "get", "put-one-way"});
  const std::string_view mechanism = row.word("mechanism", {"dma", "memcpy"});
  const int hops = row.integer("hops", 1, 2046);
  const Burst burst{.reads = operation == "get",
                    .bytes = static_cast<std::size_t>(row.integer("bytes", 1, max_bytes))};
  const bool sixteen_cores = emulator::canonical(row.text("chip")) == "epiphany_iii";
  const std::string chip = sixteen_cores ? "epiphany" : chip_of(row, "chip");
  ChipSettings own;
  if (sixteen_cores) own.emplace_back("grid=4x4");
  if (mechanism == "memcpy") own.emplace_back("dma.ports=0");

  const auto emulate = [=](const ChipSettings& settings) {
    const Floorplan whole(emulator::load_chip(chip, joined(own, settings)));
    const Tile first = whole.tile(0);
    const auto peer = std::ranges::find(whole.tiles(), hops, [&](Tile tile) {
      return whole.chip().topology.route(first, tile).hops();
    });
    if (peer == whole.tiles().end()) {
      throw std::invalid_argument(
          text_of("no core is ", hops, " hops from the first; try --set grid=COLUMNSxROWS"));
    }
    const bool one_way = operation == "put-one-way";
    const auto transfers = [&](Port& port, std::byte* buffer) {
      if (port.core() == 0) return port.move(burst.move(1, buffer));
      if (one_way) rma::wait(port, {mpb::word_of({1, burst.bytes - 1}), 0, mpb::Until::different});
    };
    return run(whole.description(), {first, *peer}, burst.bytes, transfers)[one_way ? 1 : 0];
  };
  return {
      .chip = chip,
      .group = std::string(operation == "put-one-way" ? "one way" : "two cores"),
      .what = text_of(operation, " by ", mechanism, ", distance ", hops, ", ", burst.bytes, " B"),
      .measured = row.positive("cycles"),
      .emulate = emulate};
}

}  // namespace tilecast::bench
