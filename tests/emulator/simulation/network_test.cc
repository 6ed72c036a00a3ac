// Both models of the network, multicast, dead links, and the tables that validate them. Wormhole
// issues a put in 22 cycles and starts it 49 later; entry and exit take 5 each, and a hop 9.
#include <algorithm>
#include <numeric>
#include <tilecast/simulate.hpp>
#include <tilecast/tilecast.hpp>

#include "bench/validate/tables.hpp"
#include "emulator/network/multicast_tree.hpp"
#include "tests/catch.hpp"
#include "tests/emulator/simulation/trial.hpp"

namespace tilecast::tests {
namespace {

using Catch::Contains;
using mpb::Direction;
using Settings = std::vector<std::string>;

const std::string flits = "network.model=flit";

Trial wormhole(const std::string& tiles, Settings set = {}) {
  set.insert(set.end(), {"dma.ack_bytes_per_cycle=0", "dma.put_bytes_per_cycle=0"});
  return {"wormhole", set, tiles};
}

TEST_CASE("on an idle chip both models take the same cycles") {
  const std::string model = GENERATE(as<std::string>(), "network.model=packet", flits);
  CHECK(Trial{"mesh", {model}, "0,0:3,0"}.time_alone([](Port& port) {
    port.move(put(0, 1, 8 * 256));
  }) == (20 + 30 + 6 + 8 * 16 + 6 + 1) * cycle);
  // 33 flits there and 1 back, once round the row. A second peer costs 13 cycles more to issue.
  const auto two_puts = [&](int second) {
    return wormhole("1,1:2,1:3,1", {model}).time_alone([second](Port& port) {
      port.start(put(0, 1, 32));
      port.move(put(0, second, 1024));
    });
  };
  CHECK(two_puts(1) == (2 * 22 + 49 + 20 + 90 + 33 + 1) * cycle);
  CHECK(two_puts(2) == two_puts(1) + 13 * cycle);
}

TEST_CASE("a transfer takes the network that it names, or else the one that the chip does") {
  const auto hops = [](const char* choice, Direction hint) {
    const auto links = wormhole("2,1:1,1", {choice})
                           .run([hint](Port& port) {
                             if (port.core() == 0) port.move(put(0, 1, 64, hint));
                           })
                           .links;
    return std::ranges::count_if(links, [](const auto& link) { return link.usage.bytes > 0; });
  };
  CHECK(hops("network.choice=shorter", Direction::any) == 1);
  CHECK(hops("network.choice=0", Direction::any) == 9);
  CHECK(hops("network.choice=0", Direction::north) == 1);
}

TEST_CASE("a tile takes one flit a cycle out of the network, from whichever side") {
  const std::string model = GENERATE(as<std::string>(), "network.model=packet", flits);
  const auto cycles = [&](const char* tile_links) {
    return Trial{"mesh", {model, tile_links}, "1,0:0,0:2,0"}
        .run([](Port& port) {
          if (port.core() > 0) port.move(put(port.core(), 0, 64 * 256));
        })
        .cycles;
  };
  CHECK(cycles("network.tile_links=false") == Approx(55 + 64 * 16).margin(4));
  CHECK(cycles("network.tile_links=true") == Approx(55 + 128 * 16).margin(4));
}

TEST_CASE("a buffer that is shorter than the credits' round trip slows a stream") {
  // A flit takes 2 cycles to the next router and its credit 6 to return: 4 flits in 8 cycles.
  const Trial trial = {
      "mesh",
      {flits, "flit.request_channels=1", "flit.buffer_flits=4", "network.credit_cycles=6"},
      "0,0:3,0"};
  CHECK(trial.time_alone([](Port& port) { port.move(put(0, 1, 64 * 256)); }) ==
        Approx((60 + 2 * 64 * 16) * cycle).epsilon(0.01));
}

TEST_CASE("a channel has one flit of buffer, and borrows the others from its link's pool") {
  const std::string runs = GENERATE("flit.run_flits=1", "flit.run_flits=8");
  const auto cycles = [&](const char* pool) {
    return Trial{"mesh",
                 {flits, runs, pool, "flit.request_channels=1", "network.credit_cycles=6"},
                 "0,0:3,0"}
               .time_alone([](Port& port) { port.move(put(0, 1, 64 * 256)); }) /
           cycle;
  };
  // A credit returns after 8 cycles, so 1 + 3 flits fill half of a link, and 1 + 15 all of it.
  CHECK(cycles("flit.pool_flits=3") == Approx(60 + 2 * 64 * 16).epsilon(0.01));
  CHECK(cycles("flit.pool_flits=15") == Approx(60 + 64 * 16).epsilon(0.01));
}

TEST_CASE("credits also limit a tile's way out of the network") {
  // 4 flits leave in the 7 + 1 cycles until the first one's credit is back.
  const Trial trial = {
      "mesh",
      {flits, "flit.request_channels=1", "flit.buffer_flits=4", "network.exit_cycles=7"},
      "0,0:3,0"};
  CHECK(trial.time_alone([](Port& port) { port.move(put(0, 1, 64 * 256)); }) ==
        Approx((70 + 2 * 64 * 16) * cycle).epsilon(0.01));
}

TEST_CASE("with the smallest buffers no route deadlocks, and none crosses a dead link") {
  const std::string topology = GENERATE("mesh", "torus", "one-way-torus");
  const std::string buffers = GENERATE("flit.buffer_flits=1", "flit.pool_flits=1");
  const Trial trial = {"mesh",
                       {flits, "topology=" + topology, "grid=4x4", "dead_tiles=3,3",
                        "dead_links=1,1:2,1:1,2:1,3:2,0:2,1", buffers, "flit.request_channels=1",
                        "flit.answer_channels=1", "flit.open_requests=1"}};
  const emulator::Statistics statistics = trial.run([](Port& port) {
    for (int step = 1; step < 15; ++step) {
      const int peer = (port.core() + step) % 15;
      port.start(put(port.core(), peer, 256, mpb::directions.at(step % 4)));
      port.start(put(peer, port.core(), 256));
    }
    port.await_all_but(0);
  });
  CHECK(statistics.cores.size() == 15);
  const auto joins = [&](mpb::Tile one, mpb::Tile other) {
    return std::ranges::count_if(statistics.links, [&](const emulator::LinkUsage& link) {
      return (link.from == one && link.to == other) || (link.from == other && link.to == one);
    });
  };
  CHECK(joins({1, 1}, {2, 1}) + joins({1, 2}, {1, 3}) + joins({2, 0}, {2, 1}) == 0);
  CHECK(joins({2, 3}, {3, 3}) == 2);
}

TEST_CASE("a detour is a shortest route with the fewest turns") {
  const emulator::Floorplan floorplan(emulator::load_chip("mesh", {"dead_links=1,1:2,1"}));
  const auto shape = [&](mpb::Tile from, mpb::Tile to) {
    const mpb::Route route = floorplan.chip().topology.route(from, to);
    return std::pair(route.hops(), route.size());
  };
  CHECK(shape({0, 1}, {5, 1}) == std::pair(7, 3));
  CHECK(shape({0, 1}, {5, 4}) == std::pair(8, 2));
  CHECK(shape({0, 2}, {5, 2}) == std::pair(5, 1));
}

TEST_CASE("a multicast goes along X or Y first, and a dead link moves only paths that cross it") {
  using mpb::Tile;
  const std::vector<Tile> tiles = {{3, 3}, {4, 3}, {3, 4}, {4, 4}};
  const auto tree = [&](Tile source, Direction network, const Settings& set = {}) {
    const emulator::Floorplan floorplan(emulator::load_chip("wormhole", set));
    return emulator::MulticastTree(floorplan.chip().topology, source, tiles, network).nodes;
  };
  const auto routers = [](const std::vector<emulator::MulticastTree::Node>& nodes) {
    std::vector<Tile> result;
    for (const auto& node : nodes) result.push_back(node.tile);
    return result;
  };
  const auto first = tree({2, 2}, Direction::east);
  CHECK(routers(first) == std::vector<Tile>{{2, 2}, {3, 2}, {3, 3}, {4, 3}, {3, 4}, {4, 4}});
  const auto second = tree({6, 5}, Direction::north);
  CHECK(routers(second) ==
        std::vector<Tile>{{6, 5}, {6, 4}, {6, 3}, {5, 3}, {4, 3}, {3, 3}, {5, 4}, {4, 4}, {3, 4}});
  CHECK(tree({2, 2}, Direction::east, {"dead_links=8,9:9,9"}) == first);
  CHECK(tree({6, 5}, Direction::north, {"dead_links=8,9:9,9"}) == second);
  // The unicast to 4,4 passes 4,2 and 4,3. The tree has 4,3 already, and needs only the last link.
  const auto mended = tree({2, 2}, Direction::east, {"dead_links=3,4:4,4"});
  REQUIRE(routers(mended) == routers(first));
  CHECK(std::equal(first.begin(), first.end() - 1, mended.begin()));
  CHECK(mended[mended.back().parent].tile == Tile{4, 3});
}

TEST_CASE("a chip that is cut in two is refused, with the links that cut it") {
  CHECK_THROWS_WITH(emulator::load_chip("mesh", {"grid=3x2", "dead_links=1,0:2,0:0,0:0,1:1,1:2,1"}),
                    Contains("cuts the chip in two: no route leads from tile 0,0 to tile 2,0. The "
                             "dead links in the way are 1,0 to 2,0; 1,1 to 2,1"));
  // No link of the first network leaves 1,1, and none of the second enters 3,3.
  CHECK_THROWS_WITH(emulator::load_chip("wormhole", {"dead_links=1,1:2,1:1,1:1,2:3,3:4,3:3,3:3,4"}),
                    Contains("from tile 1,1 to tile 3,3") && Contains("cannot change networks") &&
                        !Contains("in two"));
}

TEST_CASE("a multicast reserves its path for each packet, unless it is linked") {
  const std::string model = GENERATE(as<std::string>(), "network.model=packet", flits);
  const auto cycles = [&](std::size_t count, bool linked) {
    return wormhole("1,1:2,1:3,1:4,1", {model}).time_alone([=](Port& port) {
      const std::vector moves(count, put(0, 0, 2048));
      port.multicast({moves, {{2, 1}, {4, 1}}, false, linked});
      port.await_all_but(0);
    }) / cycle;
  };
  // The request enters, and goes 3 hops at 9 cycles out and 7 back. Three answers arrive together.
  const int reservation = 5 + 3 * 16;
  CHECK(cycles(1, false) == 22 + 49 + reservation + 20 + 90 + 65 + 3);
  CHECK(cycles(3, false) - cycles(1, false) == Approx(2 * (reservation + 65)).margin(2));
  CHECK(cycles(3, true) - cycles(1, true) == Approx(2 * 65).margin(6));
}

TEST_CASE(
    "a program's multicast gives the same data on every chip, and is faster where it can be") {
  const auto program = [](Team& world) {
    auto table = world.share<int>(3000);
    std::vector<int> data(3000);
    std::iota(data.begin(), data.end(), 1);
    // On Wormhole the first are a rectangle without its corner, and the second are none.
    const std::vector<int> rectangle = {1, 2, 8, 9, 10};
    const std::vector<int> scattered = {3, 7};
    if (world.rank() == 0) table.multicast(data, rectangle);
    if (world.rank() == 5) table.on_network(1).multicast(data, scattered);
    world.barrier();
    if (std::ranges::count(rectangle, world.rank()) + std::ranges::count(scattered, world.rank()) ==
        0) {
      std::ranges::fill(data, 0);
    }
    return std::ranges::equal(table.local(), data) ? 0 : 1;
  };
  const std::string model = GENERATE(as<std::string>(), "network.model=packet", flits);
  const auto cycles = [&](const char* chip, const char* setting) {
    return simulate(chip, 11, program, {.set = {model, setting}, .check = true}).cycles;
  };
  CHECK(cycles("wormhole", "network.multicast=true") + 500 <
        cycles("wormhole", "network.multicast=false"));
  CHECK_NOTHROW(cycles("wormhole", "dead_links=2,1:3,1"));
  CHECK_NOTHROW(cycles("mesh", "network.multicast=true"));
  CHECK_NOTHROW(cycles("scc", "network.multicast=true"));
}

TEST_CASE("a table means the same however it was saved, and a wrong cell is named") {
  const std::string header = "chip,operation,mechanism,hops,bytes,cycles\n";
  for (const std::string& text :
       {header + "mesh,put,dma,3,256,80\n",
        std::string("\xEF\xBB\xBFMy runs\r\n\r\nCycles;Chip;note;Operation;Mechanism;Hops;Bytes\r\n"
                    "80; \"MESH\";a, b;PUT;dma;3.0;256\r\n;;;;;;\r\n")}) {
    const auto rows = bench::parse_table(text, "my.csv");
    REQUIRE(rows.size() == 1);
    CHECK(rows[0].measured == 80);
    CHECK(rows[0].emulate({}) == 20 + 30 + 6 + 16 + 6 + 1);
  }
  CHECK_THROWS_WITH(bench::parse_table(header + "mesh,put,dma,3,\"1,024\",80", "my.csv"),
                    Contains("my.csv:2: bytes must be a whole number"));
  CHECK_THROWS_WITH(bench::parse_table("chip,operation,mechanism,bytes,cycles", "my.csv"),
                    Contains("lacks the column hops"));
}

TEST_CASE("a pattern leaves out dead peers, and a row that does not fit the chip says why") {
  const auto rows = bench::parse_table(
      "arch,pattern,mechanism,noc,grid,corner,master,transactions,bytes,cycles\n"
      "mesh,one-to-all,unicast,0,2x1,2:0,0:0,1,256,80\n",
      "my.csv");
  // Only the put over 3 hops is left.
  CHECK(rows[0].emulate({"dead_tiles=2,0"}) == 20 + 30 + 6 + 16 + 6 + 1);
  CHECK_THROWS_WITH(rows[0].emulate({"dead_tiles=2,0:3,0"}),
                    Contains("every peer is among dead_tiles"));
  CHECK_THROWS_WITH(rows[0].emulate({"dead_tiles=0,0"}),
                    Contains("0,0 has no core, because it is among dead_tiles"));
  CHECK_THROWS_WITH(rows[0].emulate({"grid=3x3"}), Contains("try --set grid="));
}

TEST_CASE("a master turns to its peers by rows, unless the table says by columns") {
  const auto rows = bench::parse_table(
      "arch,pattern,mechanism,noc,grid,corner,master,transactions,bytes,cycles,order\n"
      "mesh,one-to-all,unicast,0,2x3,0:0,1:2,1,16,80,\n"
      "mesh,one-to-all,unicast,0,2x3,0:0,1:2,1,16,80,columns\n",
      "my.csv");
  // The master is last in both orders. Before it comes 0:2, or else 1:1, which is dead, and so 1:0.
  const Settings set = {"dead_tiles=1,1"};
  CHECK(rows[0].emulate(set) == 4 * 20 + 30 + 2 * (2 + 1));
  CHECK(rows[1].emulate(set) == 4 * 20 + 30 + 2 * (4 + 1));
}

TEST_CASE("synthetic traffic has BookSim's idle latency, and a hot spot is limited by its exit") {
  const auto rows = bench::parse_table(
      "traffic,vcs,vc_buffer_flits,packet_flits,offered,accepted,latency_cycles\n"
      "bit-complement,4,16,16,0.005,0.005,44\nhotspot,4,16,16,1,0.139,\n",
      "my.csv");
  const std::string model = GENERATE(as<std::string>(), "network.model=packet", flits);
  // 8 hops on average, and the hot node gets 8 of 71 flits.
  CHECK(rows[0].emulate({model}) == Approx(3 * 8 + 4 + 16).epsilon(0.04));
  // The flit model's exit idles whenever the input that it grants prefers another output.
  const double share_of_exit = rows[1].emulate({model}) / (71.0 / 8 / 64);
  CHECK(share_of_exit > (model == flits ? 0.75 : 0.88));
  CHECK(share_of_exit < (model == flits ? 1 : 1.12));
  CHECK_THROWS_WITH(rows[0].emulate({"dead_tiles=2,2"}), Contains("no dead_tiles"));
}

TEST_CASE("the flit model's allocator loses as many cycles as BookSim's") {
  // BookSim 2 accepts 0.397. An allocator that leaves no usable link idle accepts 0.42.
  const auto rows = bench::parse_table(
      "traffic,vcs,vc_buffer_flits,packet_flits,offered,accepted,latency_cycles\n"
      "uniform,4,16,16,1,0.397,\n",
      "my.csv");
  CHECK(rows[0].emulate({flits}) == Approx(rows[0].measured).epsilon(0.025));
}

}  // namespace
}  // namespace tilecast::tests
