#include "bench/measure/forecast.hpp"

#include <algorithm>
#include <memory>

#include "base/text/suggestion.hpp"
#include "bench/bounds/bounds.hpp"
#include "bench/measure/bursts.hpp"
#include "bench/results/wording.hpp"
#include "collectives/planner/planner.hpp"
#include "collectives/registry/registry.hpp"
#include "lib/runtime/backend.hpp"
#include "lib/runtime/choices.hpp"

namespace tilecast::bench {
namespace {

double microseconds(Bound bound) { return static_cast<double>(bound.time) / 1e6; }

Forecast forecast_collective(detail::TeamState& team, const Point& point, Caches caches) {
  const Cell cell = cell_of(point);
  collectives::Problem problem{.op = cell.op.collective, .group = &team.group, .bytes = cell.bytes};
  if (cell.bytes == 0 && cell.op != Op::barrier) return {};  // An empty call does nothing.
  if (collectives::combines(cell.op.collective)) {
    problem.element_bytes = size_of(cell.element);
    if (cell.element == Element::float64) problem.arithmetic = mpb::Arithmetic::floating;
  }
  base::Text unused;
  const collectives::Registry& registry = registry_of(team.backend->settings());
  lib::Choices choices(registry);
  choices.set_defaults(team.backend->settings().algorithms, unused);
  const collectives::Choice& choice = *choices.find(problem.op, point.algorithm);
  const collectives::BufferBudget budget = team.backend->collectives().budget(team);
  const collectives::Query query{problem, budget, choice, true, registry};
  const auto planner = std::make_unique<collectives::Planner>();
  const collectives::Decision* decision = planner->decide(query);
  if (decision == nullptr) return {.refusal = std::string(refusal(query).view())};
  return {.chosen = std::string(decision->spec().view()),
          .bound_us = microseconds(lower_bound(problem, caches))};
}

Forecast forecast_burst(const Team& team, const Point& point) {
  if (Bursts::places_in(team, point.bytes) == 0) {
    return {.refusal = "it does not fit in the " + spell_bytes(team.mpb_available()) +
                       " of MPB that are free"};
  }
  using Kind = Burst::Kind;
  const Burst burst{.kind = cell_of(point).op == PairOp::put ? Kind::put : Kind::get,
                    .peer = Bursts::peer_in(team),
                    .bytes = point.bytes,
                    .count = static_cast<std::size_t>(point.burst)};
  return {.bound_us = microseconds(burst_bound(state_of(team).backend->chip(), burst))};
}

}  // namespace

Cell cell_of(const Point& point) {
  return {find_op(point.op).value(), point.bytes,
          named<Element>(element_names, point.type).value_or(Element::float64)};
}

std::vector<std::string> algorithm_names(TimedOp op, const collectives::Registry& registry) {
  if (op == PairOp::pingpong) return {"auto", "rendezvous", "pipelined"};
  std::vector<std::string> names = {"auto"};
  if (!is_collective(op)) return names;
  for (const auto* algorithm : registry.algorithms(op.collective)) {
    names.emplace_back(algorithm->name);
  }
  return names;
}

std::string spec_error(TimedOp op, const std::string& spec, const collectives::Registry& registry) {
  if (is_collective(op)) {
    base::Text error;
    return parse_spec(op.collective, spec, error, registry) ? "" : std::string(error.view());
  }
  const std::vector<std::string> names = algorithm_names(op, registry);
  if (std::find(names.begin(), names.end(), spec) != names.end()) return "";
  return std::string(name_of(op)) + " has no algorithm '" + spec + "'; it has " +
         join(names, ", ") + std::string(base::did_you_mean(spec, names).view());
}

Forecast forecast(const Team& team, const Point& point) {
  const TimedOp op = cell_of(point).op;
  const Caches caches = point.cold ? Caches::cold : Caches::warm;
  if (is_collective(op)) return forecast_collective(state_of(team), point, caches);
  if (is_one_sided(op)) return forecast_burst(team, point);
  if (team.size() < 2) return {.refusal = "a ping-pong takes two cores"};
  if (point.bytes == 0 && point.algorithm != "auto") {
    return {.refusal = "this protocol sends nothing for an empty message"};
  }
  return {.bound_us = microseconds(
              message_bound(state_of(team).backend->chip(), 0, 1, point.bytes, caches))};
}

}  // namespace tilecast::bench
