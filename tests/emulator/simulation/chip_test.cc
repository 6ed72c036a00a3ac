// Chip files as people write and save them, and where a job's cores go.
#include "emulator/chip/floorplan.hpp"
#include "emulator/chip/presets.hpp"
#include "tests/catch.hpp"

namespace tilecast::emulator {
namespace {

using Catch::Contains;

std::string understood(const std::string& text) { return print_chip(parse_chip(text, "my.toml")); }

TEST_CASE("a printed chip reads back the same") {
  CHECK(presets().size() == 6);
  for (const Preset& preset : presets()) {
    const std::string printed = print_chip(load_chip(std::string(preset.name)));
    CHECK(understood(printed) == printed);
    CHECK_THAT(printed, Contains("name = \"" + std::string(preset.name) + '"'));
  }
}

TEST_CASE("whatever --set accepts can be printed and read back") {
  for (const char* setting :
       {"network.hop_cycles=-0", "network.hop_cycles=1e-200", "name=Zürich"}) {
    const std::string printed = print_chip(load_chip("mesh", {setting}));
    CHECK(understood(printed) == printed);
  }
  CHECK_THROWS_WITH(load_chip("mesh", {"name=Z\xFCrich"}), Contains("UTF-8"));
}

TEST_CASE("a newer file is refused for its format, wherever it says so") {
  CHECK_THROWS_WITH(understood("layers = 2\nformat = 2\n"),
                    "my.toml:2: format must be 1, the only one that this release reads, not '2'");
}

TEST_CASE("a chip file means the same however it was saved") {
  const std::string plain =
      understood("topology = 'one-way-torus'\ngrid = '6x4'\nmpb = 16384\n[dma]\nports = 2\n");
  CHECK_THAT(plain, Contains("mpb = \"16K\"") && Contains("ports = 2"));
  for (const char* variant : {
           "\xEF\xBB\xBFtopology = 'one-way-torus'\r\ngrid = '6x4'\r\nmpb = "
           "'16K'\r\n[dma]\r\nports = 2",
           "Topology = 'One_Way_Torus'\nGRID = '6 X 4'\nMpb = '16 KiB'\n[DMA]\nPorts = 2.0\n",
           "topology = ' one-way-torus '\ngrid = [6, 4]\nmpb = 16_384\ndma = {ports = '2'}\n",
       }) {
    CHECK(understood(variant) == plain);
  }
  CHECK(print_chip(load_chip("SCC", {"Core.Clock-MHz = 800", "memory.controllers=0,0:5,3"})) ==
        print_chip(load_chip("scc", {"core.clock_mhz=800", "memory.controllers=0, 0 : 5, 3"})));
}

TEST_CASE("a wrong chip file gets its line, its key and what is allowed") {
  const auto [line, message] = GENERATE(table<std::string, std::string>({
      {"mbp = '8K'", "there is no key 'mbp'; allowed are format, name, topology"},
      {"dma.port = 2", "there is no key 'dma.port'; allowed are dma.ports, dma.put_issue_cycles"},
      {"mpb = 0", "mpb must be a size from 512 to 16M bytes, not '0'"},
      {"mpb = -8192", "mpb must be a size from"},
      {"mpb = '99999999999999999999G'", "mpb must be a size from"},
      {"mpb = 1000", "mpb must be a multiple of line, 32"},
      {"line = 48", "line must be 32 or 64"},
      {"core.clock_mhz = nan", "core.clock_mhz must be a number from 1 to 100000"},
      {"dma.ports = 1.5", "dma.ports must be a whole number from 0 to 4"},
      {"dma.ports = true", "dma.ports must be a whole number from 0 to 4, not 'true'"},
      {"topology = 'ring'", "topology must be mesh, torus or one-way-torus"},
      {"l1.size = 100", "l1.size must be a multiple of line times ways, 128"},
      {"memory.controllers = [[6, 0]]",
       "memory.controllers must lie within the grid, which is 6x4"},
      {"network.model = 'fluid'", "network.model must be packet or flit"},
      {"dead_tiles = [[6, 0]]", "dead_tiles must lie within the grid, which is 6x4"},
      {"dead_links = [[1, 1]]", "dead_links must be a list with two routers for each link"},
      {"dead_links = [[0, 0], [5, 0]]", "dead_links names 0,0 and 5,0, which no link joins"},
      {"dead_links = [[[0, 0], [1, 0]], [[0, 0], [0, 1]]]", "dead_links cuts the chip in two"},
      {"Grid = '2x2'", "Grid was already given at my.toml:1"},
      {"mpb = 8K", "'mpb = 8K' is not TOML"},
  }));
  CHECK_THROWS_WITH(understood("grid = '6x4'\n\n" + line), Contains("my.toml:3: " + message));
}

TEST_CASE("what is absurd or missing is refused, with the limit") {
  CHECK_THROWS_WITH(understood(""), Contains("grid is missing"));
  CHECK_THROWS_WITH(load_chip("sc"), Contains("epiphany, mesh, scc, torus, wormhole"));
  CHECK_THROWS_WITH(load_chip("/"), Contains("directory"));
  CHECK_THROWS_WITH(load_chip("/dev/zero"), Contains("at most 1 MiB"));
  CHECK_THROWS_WITH(load_chip("mesh", {"grid"}), Contains("KEY=VALUE"));
  for (const char* grid : {"grid=0x4", "grid=513x512", "grid=1000x1000", "grid=99999999999x2"}) {
    CHECK_THROWS_WITH(load_chip("mesh", {grid}), Contains("--set grid=") && Contains("262144"));
  }
  CHECK_THROWS_WITH(Floorplan(load_chip("scc"), 49), Contains("from 1 to 48 cores, not 49"));
  CHECK_THROWS_WITH(Floorplan(load_chip("mesh"), 262145), Contains("262144"));
  CHECK_THROWS_WITH(Floorplan(load_chip("mesh", {"mpb=16M"}), 1024), Contains("4 GiB"));
}

TEST_CASE("cores go row by row, or where the user puts them") {
  CHECK(Floorplan(load_chip("scc")).tile(2 * (6 * 3 + 4) + 1) == Tile{4, 3});
  const Floorplan wormhole(load_chip("wormhole"));
  CHECK(wormhole.cores() == 80);
  CHECK(wormhole.tile(4) == Tile{6, 1});
  CHECK(wormhole.tile(40) == Tile{1, 7});

  CHECK(Floorplan(load_chip("scc"), 0, parse_tiles("5,3:0,0:5,3")).tile(2) == Tile{5, 3});
  CHECK_THROWS_WITH(Floorplan(load_chip("scc"), 0, parse_tiles("1,1:1,1:1,1")),
                    Contains("more often"));
  CHECK_THROWS_WITH(Floorplan(load_chip("wormhole"), 0, parse_tiles("5,1")),
                    Contains("has no core"));
  CHECK_THROWS_WITH(Floorplan(load_chip("scc"), 3, parse_tiles("1,1")), Contains("a tile each"));
  CHECK_THROWS_WITH(parse_tiles("1,1:2"), Contains("X,Y:X,Y"));
}

TEST_CASE("a generic chip is fitted to its job") {
  const auto [cores, columns, rows] = GENERATE(table<int, int, int>({{0, 8, 8},
                                                                     {1, 1, 1},
                                                                     {2, 2, 1},
                                                                     {7, 3, 3},
                                                                     {48, 8, 6},
                                                                     {512, 32, 16},
                                                                     {1812, 43, 43},
                                                                     {16384, 128, 128}}));
  const mpb::Chip chip = Floorplan(load_chip("torus"), cores).chip();
  CHECK(std::pair(chip.topology.columns, chip.topology.rows) == std::pair(columns, rows));
}

}  // namespace
}  // namespace tilecast::emulator
