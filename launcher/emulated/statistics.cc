// Writes the statistics. The only text in them is the chip's name, which needs no escapes.
#include "launcher/emulated/statistics.hpp"

#include <fmt/core.h>

#include <array>

namespace tilecast::launcher {
namespace {

using emulator::Picoseconds;
using emulator::Tile;
using emulator::TileUsage;
using emulator::Times;
using emulator::Usage;

constexpr std::array<const char*, 4> directions = {"east", "west", "south", "north"};

double microseconds(Picoseconds time) { return static_cast<double>(time) / 1e6; }

double percent(double part, double whole) { return whole == 0 ? 0 : 100 * part / whole; }

std::string usage_fields(const Usage& usage) {
  return fmt::format(R"("packets": {}, "bytes": {}, "busy_us": {}, "queued_us": {})", usage.packets,
                     usage.bytes, microseconds(usage.busy), microseconds(usage.queued));
}

std::string tile_fields(Tile tile) { return fmt::format(R"("x": {}, "y": {})", tile.x, tile.y); }

/// An object for each element, on a line of its own.
template <class Element, class Fields>
std::string list(const char* name, const std::vector<Element>& elements, Fields fields) {
  std::string json;
  for (const Element& element : elements) {
    json += (json.empty() ? "\n  {" : ",\n  {") + fields(element) + '}';
  }
  return fmt::format(",\n \"{}\": [{}]", name, json);
}

std::string times_list(const char* name, const std::vector<Times>& all,
                       const emulator::Floorplan& floorplan) {
  return list(name, all, [&](const Times& times) {
    const auto core = static_cast<int>(&times - all.data());
    return fmt::format(
        R"("core": {}, {}, "copying_us": {}, "waiting_us": {}, "computing_us": {}, "interrupted_us": {})",
        core, tile_fields(floorplan.tile(core)), microseconds(times.copying),
        microseconds(times.waiting), microseconds(times.computing),
        microseconds(times.interrupted));
  });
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
  const auto tile_usage = [](const TileUsage& place) {
    return tile_fields(place.tile) + ", " + usage_fields(place.usage);
  };
  const auto link_usage = [](const emulator::LinkUsage& link) {
    return fmt::format(R"({}, "to_x": {}, "to_y": {}, "direction": "{}", {})",
                       tile_fields(link.from), link.to.x, link.to.y,
                       directions[emulator::index_of(link.direction)], usage_fields(link.usage));
  };
  return fmt::format(R"({{"format": 1, "time_us": {}, "cycles": {}, "contention": {},)"
                     "\n"
                     R"( "chip": "{}", "topology": "{}", "columns": {}, "rows": {})",
                     microseconds(statistics.time), statistics.cycles, job.conditions.contention,
                     chip.name, emulator::topology_name(chip.topology), chip.grid.columns,
                     chip.grid.rows) +
         times_list("cores", statistics.cores, job.floorplan) +
         times_list("engines", statistics.engines, job.floorplan) +
         list("links", statistics.links, link_usage) + list("mpbs", statistics.mpbs, tile_usage) +
         list("controllers", statistics.controllers, tile_usage) + "}\n";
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
