// BookSim's synthetic traffic on its 8 x 8 mesh. There are no cores: each node makes packets at
// random, and hands them to the network in order.
#include <algorithm>
#include <cstdint>
#include <deque>
#include <random>
#include <stdexcept>
#include <vector>

#include "base/text/text.hpp"
#include "bench/results/averages.hpp"
#include "bench/validate/tables.hpp"
#include "emulator/chip/floorplan.hpp"
#include "emulator/network/transaction.hpp"

namespace tilecast::bench {
namespace {

using emulator::Picoseconds;

constexpr int side = 8;
constexpr int nodes = side * side;

// In cycles. Packets are made for a while longer, so that the last measured ones meet the same
// load.
constexpr std::int64_t warm_up = 6000;
constexpr std::int64_t latency_window = 18000;
constexpr std::int64_t overload_window = 10000;
constexpr std::int64_t cool_down = 1000;
/// Near saturation the latency of one run depends much on its random numbers, and a few
/// runs are far slower than the rest. So the result is the median of several.
constexpr int latency_runs = 5;

struct Load {
  std::string_view traffic;
  int flits = 1;
  double offered = 0;  ///< Flits for each node and cycle.
  bool wants_latency = true;
};

int destination(std::string_view traffic, int source, std::uint64_t random) {
  if (traffic == "transpose") return source % side * side + source / side;
  if (traffic == "bit-complement") return nodes - 1 - source;
  constexpr int hot_node = 27;
  constexpr int hot_weight = 8;
  const int drawn =
      static_cast<int>(random % (traffic == "hotspot" ? nodes + hot_weight - 1 : nodes));
  return drawn < nodes ? drawn : hot_node;
}

class SyntheticTraffic {
 public:
  SyntheticTraffic(const emulator::Floorplan& floorplan, const Load& load, int seed)
      : floorplan_(floorplan),
        load_(load),
        seed_(seed),
        width_(link_width(floorplan.description())),
        end_(warm_up + (load.wants_latency ? latency_window : overload_window)),
        network_(floorplan.description(), floorplan.chip().topology, events_, true) {}

  /// The mean latency in cycles, or else the flits that are accepted for each node and cycle.
  double run() {
    std::deque<Source> sources;
    for (int node = 0; node < nodes; ++node) sources.emplace_back(*this, node).await_next(0);
    events_.run();
    if (!load_.wants_latency)
      return static_cast<double>(packets_ * load_.flits) / nodes / overload_window;
    if (packets_ == 0) throw std::invalid_argument("the offered load is too low to make a packet");
    return static_cast<double>(latencies_) / static_cast<double>(packets_ * width_.period);
  }

 private:
  struct Source final : emulator::EventHandler {
    Source(SyntheticTraffic& owner, int its_node)
        : traffic(owner),
          node(its_node),
          random(static_cast<std::uint64_t>(owner.seed_) * nodes +
                 static_cast<std::uint64_t>(its_node)) {}

    /// The node's queue is not stored: a packet is drawn once the one before has left.
    void await_next(Picoseconds free) {
      const double chance = traffic.load_.offered / traffic.load_.flits;
      const Picoseconds period = traffic.width_.period;
      if (!traffic.load_.wants_latency && free >= traffic.end_ * period) return;
      while (++made < traffic.end_ + cool_down) {
        if (static_cast<double>(random() >> 11) * 0x1p-53 >= chance) continue;
        return traffic.events_.schedule(*this, std::max(free, made * period),
                                        emulator::Priority::dma(static_cast<std::size_t>(node)));
      }
    }
    void handle_event() override { traffic.send(*this); }

    SyntheticTraffic& traffic;
    int node;
    std::mt19937_64 random;
    std::int64_t made = -1;  ///< The cycle of its latest packet.
  };

  void send(Source& source) {
    const int target = destination(load_.traffic, source.node, source.random());
    emulator::Transaction& packet = network_.new_transaction();
    packet.send(
        network_.packets().topology().route(floorplan_.tile(source.node), floorplan_.tile(target)),
        static_cast<std::uint32_t>(load_.flits) * width_.bytes_per_cycle,
        emulator::PacketKind::posted, [&source](Picoseconds free) { source.await_next(free); });
    packet.then([this, made = source.made](Picoseconds arrives) {
      const std::int64_t cycle = load_.wants_latency ? made : arrives / width_.period;
      if (cycle < warm_up || cycle >= end_) return;
      ++packets_;
      latencies_ += arrives - made * width_.period;
    });
    packet.run(events_.now());
  }

  const emulator::Floorplan& floorplan_;
  Load load_;
  int seed_;
  emulator::Width width_;
  std::int64_t end_;
  emulator::EventQueue events_;
  emulator::Interconnect network_;
  std::int64_t packets_ = 0;
  Picoseconds latencies_ = 0;
};

double emulate(const emulator::Description& chip, const Load& load) {
  if (chip.grid.columns != side || chip.grid.rows != side || chip.cores_per_tile != 1 ||
      emulator::capacity(chip) != nodes) {
    throw std::invalid_argument(
        "synthetic traffic needs grid=8x8 with one core on every tile, and so no dead_tiles");
  }
  const emulator::Floorplan mesh(chip, nodes);
  const int runs = load.wants_latency ? latency_runs : 1;
  std::vector<double> results(static_cast<std::size_t>(runs));
  int seed = 0;
  for (double& result : results) result = SyntheticTraffic(mesh, load, seed++).run();
  return median(results);
}

}  // namespace

Experiment traffic_experiment(const CsvRow& row) {
  const Load load{row.word("traffic", {"uniform", "transpose", "bit-complement", "hotspot"}),
                  row.integer("packet_flits", 1, 1024), row.positive("offered", 1),
                  !row.text("latency_cycles").empty()};
  const int channels = row.integer("vcs", 1, 64);
  const int buffer = row.integer("vc_buffer_flits", 1, 65536);
  // BookSim's router: allocation, traversal and the link take a cycle each, and so do the sending,
  // the link and the delay of a credit.
  const ChipSettings router = {"grid=8x8",
                               "network.entry_cycles=1",
                               "network.hop_cycles=3",
                               "network.exit_cycles=3",
                               "network.credit_cycles=3",
                               "network.tile_links=true",
                               "flit.run_flits=1",
                               "flit.request_channels=" + std::to_string(channels),
                               "flit.buffer_flits=" + std::to_string(buffer)};
  const base::Text what(load.traffic, " at ", row.text("offered"), ", ", channels, " x ", buffer,
                        " flits, packets of ", load.flits);
  return {
      .chip = "mesh",
      .group = load.wants_latency ? "BookSim, latency" : "BookSim, saturation",
      .what = std::string(what.view()),
      .unit = load.wants_latency ? "cycles" : "flits/node/cycle",
      .measured = load.wants_latency ? row.positive("latency_cycles") : row.positive("accepted", 1),
      .emulate = [=](const ChipSettings& settings) {
        return emulate(emulator::load_chip("mesh", joined(router, settings)), load);
      }};
}

}  // namespace tilecast::bench
