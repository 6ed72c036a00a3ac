// Formats an emulated job's statistics: as JSON for --stats, and as a summary for the terminal.
#include "launcher/emulated/statistics.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>
#include <utility>

namespace tilecast::launcher {
namespace {

using emulator::Picoseconds;
using emulator::Tile;
using emulator::TileUsage;
using emulator::Times;
using emulator::Usage;
using Json = nlohmann::ordered_json;

constexpr std::array<const char*, 4> directions = {"east", "west", "south", "north"};

double microseconds(Picoseconds time) { return static_cast<double>(time) / 1e6; }

double percent(double part, double whole) { return whole == 0 ? 0 : 100 * part / whole; }

Json with_usage(Json resource, const Usage& usage) {
  resource["packets"] = usage.packets;
  resource["bytes"] = usage.bytes;
  resource["busy_us"] = microseconds(usage.busy);
  resource["queued_us"] = microseconds(usage.queued);
  return resource;
}

Json tile_list(const std::vector<TileUsage>& resources) {
  Json list = Json::array();
  for (const auto& [tile, usage] : resources) {
    list.push_back(with_usage({{"x", tile.x}, {"y", tile.y}}, usage));
  }
  return list;
}

Json link_list(const std::vector<emulator::LinkUsage>& links) {
  Json list = Json::array();
  for (const emulator::LinkUsage& link : links) {
    Json ends = {{"x", link.from.x}, {"y", link.from.y}, {"to_x", link.to.x}, {"to_y", link.to.y}};
    ends["direction"] = directions[emulator::index_of(link.direction)];
    list.push_back(with_usage(std::move(ends), link.usage));
  }
  return list;
}

Json times_list(const std::vector<Times>& all, const emulator::Floorplan& floorplan) {
  Json list = Json::array();
  for (const Times& times : all) {
    const auto core = static_cast<int>(list.size());
    list.push_back({{"core", core},
                    {"x", floorplan.tile(core).x},
                    {"y", floorplan.tile(core).y},
                    {"copying_us", microseconds(times.copying)},
                    {"waiting_us", microseconds(times.waiting)},
                    {"computing_us", microseconds(times.computing)},
                    {"interrupted_us", microseconds(times.interrupted)}});
  }
  return list;
}

std::string shares_of_time(const std::vector<Times>& cores) {
  std::array<double, 4> sums{};
  for (const Times& core : cores) {
    sums[0] += microseconds(core.copying);
    sums[1] += microseconds(core.waiting);
    sums[2] += microseconds(core.computing);
    sums[3] += microseconds(core.interrupted);
  }
  const double total = sums[0] + sums[1] + sums[2] + sums[3];
  std::string text =
      fmt::format("{:.0f}% copying, {:.0f}% waiting, {:.0f}% computing", percent(sums[0], total),
                  percent(sums[1], total), percent(sums[2], total));
  if (sums[3] > 0) text += fmt::format(", {:.0f}% interrupted", percent(sums[3], total));
  return text;
}

std::string busiest_resource(const emulator::Statistics& statistics) {
  Picoseconds most = 0;
  std::string name;
  const auto consider = [&](const Usage& usage, Tile tile, const std::string& what) {
    if (usage.busy <= most) return;
    most = usage.busy;
    name = fmt::format("the {} of {},{}", what, tile.x, tile.y);
  };
  for (const emulator::LinkUsage& link : statistics.links) {
    consider(link.usage, link.from,
             std::string("link ") + directions[emulator::index_of(link.direction)]);
  }
  for (const TileUsage& port : statistics.mpbs) consider(port.usage, port.tile, "MPB port");
  for (const TileUsage& controller : statistics.controllers) {
    consider(controller.usage, controller.tile, "memory controller");
  }
  if (name.empty()) return name;
  return fmt::format("; busiest is {}, {:.1f}% of the time", name,
                     percent(microseconds(most), microseconds(statistics.time)));
}

}  // namespace

std::string statistics_json(const emulator::Job& job, const emulator::Statistics& statistics) {
  const emulator::Description& chip = job.floorplan.description();
  Json json = {{"format", 1},
               {"time_us", microseconds(statistics.time)},
               {"cycles", statistics.cycles},
               {"contention", job.conditions.contention},
               {"chip", chip.name},
               {"topology", emulator::topology_name(chip.topology)},
               {"columns", chip.grid.columns},
               {"rows", chip.grid.rows},
               {"cores", times_list(statistics.cores, job.floorplan)},
               {"engines", times_list(statistics.engines, job.floorplan)},
               {"links", link_list(statistics.links)},
               {"mpbs", tile_list(statistics.mpbs)},
               {"controllers", tile_list(statistics.controllers)}};
  for (std::size_t core = 0; core < statistics.remote_bytes.size(); ++core) {
    json["cores"][core]["remote_bytes"] = statistics.remote_bytes[core];
  }
  return json.dump(1) + '\n';
}

std::string statistics_summary(const emulator::Job& job, const emulator::Statistics& statistics) {
  const int cores = job.floorplan.cores();
  return fmt::format("{} {} of {} took {:.3f} us ({} cycles){}\n  {}{}", cores,
                     cores == 1 ? "core" : "cores", job.floorplan.description().name,
                     microseconds(statistics.time), statistics.cycles,
                     job.conditions.contention ? "" : " without contention",
                     shares_of_time(statistics.cores), busiest_resource(statistics));
}

}  // namespace tilecast::launcher
