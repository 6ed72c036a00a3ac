// Algorithm specs, as `OP=SPEC`: refused with a reason, or printed so that they parse to the same.
// Whatever its numbers, an accepted spec must then give correct schedules or a refusal.
#include "collectives/registry/spec.hpp"

#include "base/memory/memo.hpp"
#include "collectives/registry/feasible_schedules.hpp"
#include "collectives/verifier/verifier.hpp"
#include "tests/fuzz/target.hpp"

namespace {

namespace collectives = tilecast::collectives;

void check_schedules(collectives::Op op, const collectives::Choice& choice) {
  const std::array<tilecast::mpb::Tile, 6> tiles = {
      {{0, 0}, {1, 0}, {2, 0}, {0, 1}, {1, 1}, {2, 1}}};
  tilecast::mpb::Chip chip{.cores = 6,
                           .topology = {tilecast::mpb::Topology::Kind::torus, 3, 2},
                           .tiles = tiles,
                           .costs = {}};
  static tilecast::base::OwningMemo tables;
  collectives::Group group = tilecast::rma::make_group(chip, chip.cores);
  group.memo = &tables.memo;
  // Elements are bytes, since it is the planner that fits a chunk to longer ones.
  const collectives::Problem problem{
      .op = op, .group = &group, .bytes = op == collectives::Op::barrier ? 0U : 104U};
  const collectives::BufferBudget budget{.cells = 8,
                                         .inline_bytes = 24,
                                         .slot_bytes = 7680,
                                         .whole_bytes = 7936,
                                         .scratch_bytes = 1 << 20};
  const collectives::FeasibleSchedules schedules(*choice.algorithm, problem, budget,
                                                 choice.parameters);
  require(!schedules.empty() || !schedules.refusal().empty(), "a refusal has a reason");
  for (const collectives::Schedule& schedule : schedules) {
    const std::string fault = collectives::verifier::verify(schedule, problem);
    require(fault.empty(), fault.c_str());
  }
}

}  // namespace

void fuzz(std::string_view text) {
  const std::size_t equals = text.find('=');
  tilecast::base::Text error;
  const auto op = collectives::parse_op(text.substr(0, equals), error);
  const auto choice =
      op ? collectives::parse_spec(*op, text.substr(equals + 1), error) : std::nullopt;
  require(choice.has_value() == error.empty(), "there is a reason exactly if it is refused");
  if (!choice) return;
  const auto again = collectives::parse_spec(*op, collectives::print_spec(*choice).view(), error);
  require(again == choice, "a printed spec parses to the same choice");
  if (choice->algorithm != nullptr && !has_counts(*op)) check_schedules(*op, *choice);
}
