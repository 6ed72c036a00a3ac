#include "cli/export_plans/source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/version/version.hpp"

namespace tilecast::cli {
namespace {

template <class Enum>
int number_of(Enum value) {
  return static_cast<int>(value);
}

std::string print_checks(std::span<const ExportedPlan> plans) {
  Needs most;
  for (const ExportedPlan& plan : plans) {
    most = {std::max(most.step_width, plan.needs.step_width),
            std::max(most.scratch_bytes, plan.needs.scratch_bytes)};
  }
  return fmt::format(
      R"(static_assert(base::version == "{0}", "these plans are for tilecast {0}: export them again");
static_assert(rma::step_width >= {1}, "these plans need a TILECAST_STEP_WIDTH of {1}");
static_assert(configuration::arena_bytes + 1 > {2}, "these plans need a TILECAST_ARENA_BYTES of {2}");
)",
      base::version, most.step_width, most.scratch_bytes);
}

/// Only the choice of a plan reads a chip's costs, so they are left out.
std::string print_chip(const mpb::Chip& chip) {
  std::string tiles;
  for (const mpb::Tile tile : chip.tiles) tiles += fmt::format("    {{{}, {}}},\n", tile.x, tile.y);
  const mpb::Topology& topology = chip.topology;
  return fmt::format(R"(constexpr mpb::Tile tiles[] = {{
{0}}};

constexpr mpb::Chip chip{{
    .cores = {1},
    .mpb_bytes = {2},
    .line_bytes = {3},
    .topology = {{mpb::Topology::Kind{{{4}}}, {5}, {6}, {7}, mpb::Direction{{{8}}}}},
    .tiles = tiles,
    .capabilities = {{.dma_ports = {9}, .posted_writes = {10}}},
    .processors = {1},
    .costs = {{}},
}};
)",
                     tiles, chip.cores, chip.mpb_bytes, chip.line_bytes, number_of(topology.kind),
                     topology.columns, topology.rows, topology.follows_hints,
                     number_of(topology.default_hint), chip.capabilities.dma_ports,
                     chip.capabilities.posted_writes);
}

std::string print_plan(const ExportedPlan& plan) {
  const lib::CompiledPlan& compiled = plan.compiled;
  const collectives::Parameters& parameters = compiled.schedule.parameters;
  return fmt::format(R"(    // {0}
    {{Op::{1}, Order{{{2}}}, {3}, {4},
     schedule_of(Op::{1}, "{5}", {{{6}, {{{7}}}}})}},
)",
                     plan.spec, collectives::operation(compiled.op).call, number_of(compiled.order),
                     compiled.element_bytes, compiled.most_bytes, plan.algorithm, parameters.chunk,
                     fmt::join(parameters.values, ", "));
}

}  // namespace

std::string print_source(const lib::CompiledPlans& target, std::span<const ExportedPlan> plans) {
  std::string rows;
  for (const ExportedPlan& plan : plans) rows += print_plan(plan);
  const rma::RankGrid& grid = target.world.grid;
  const rma::ChannelLayout& channel = target.channel;
  return fmt::format(R"(// Written by `tilecast export-plans`. To change it, export the plans again.
#include "lib/small/plan_source.hpp"

namespace tilecast::lib {{
namespace {{

using collectives::Op;
using collectives::Order;

{}
{}
constexpr CompiledPlan plans[] = {{
{}}};

}}  // namespace

constinit const CompiledPlans compiled_plans{{
    .world = {{.chip = &chip, .size = chip.cores, .grid = {{{}, {}, {}}}}},
    .channel = {{.line_bytes = chip.line_bytes, .whole = {{{}, {}}}, .cells = {}, .slots = {{{}, {}}}}},
    .program_lines = {{{}, {}}},
    .plans = plans,
}};

}}  // namespace tilecast::lib
)",
                     print_checks(plans), print_chip(*target.world.chip), rows, grid.columns,
                     grid.rows, grid.per_tile, channel.whole.offset, channel.whole.bytes,
                     channel.cells, channel.slots.offset, channel.slots.bytes,
                     target.program_lines.offset, target.program_lines.bytes);
}

}  // namespace tilecast::cli
