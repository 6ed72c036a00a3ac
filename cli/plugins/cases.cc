#include "cli/plugins/cases.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>

#include "base/memory/memo.hpp"
#include "cli/command/command.hpp"
#include "cli/plugins/crash_guard.hpp"
#include "collectives/plugins/user_call.hpp"
#include "collectives/registry/feasible_schedules.hpp"
#include "collectives/verifier/verifier.hpp"
#include "emulator/chip/floorplan.hpp"

namespace tilecast::cli {
namespace {

using collectives::Op;
using collectives::Order;
using collectives::Problem;
using collectives::Schedule;
using std::to_string;
using Numbers = std::set<std::size_t>;

// The verifier keeps 8 bytes for each element of all ranks' buffers.
constexpr std::size_t most_elements = std::size_t{1} << 27U;
constexpr std::size_t most_usual_elements = std::size_t{1} << 18U;

struct Team {
  Team(const NamedChip& named, int cores)
      : options(named.options),
        floorplan(named.description, cores),
        chip(floorplan.chip()),
        group(rma::make_group(chip, cores)) {
    group.memo = &tables->memo;
  }
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() = default;

  /// Ample, so that no candidate is left out which a larger MPB would run.
  [[nodiscard]] collectives::BufferBudget budget() const {
    return {.pushes = chip.capabilities.posted_writes,
            .cells = 256,
            .inline_bytes = chip.line_bytes - mpb::flag_bytes,
            .slot_bytes = 1U << 16U,
            .whole_bytes = 1U << 17U,
            .scratch_bytes = 1U << 30U,
            .posts_signals = chip.capabilities.posted_writes,
            .multicasts = chip.capabilities.multicast};
  }

  std::string options;
  emulator::Floorplan floorplan;
  mpb::Chip chip;
  std::unique_ptr<base::OwningMemo> tables = std::make_unique<base::OwningMemo>();
  collectives::Group group;
};

class Sweep {
 public:
  Sweep(Op op, const collectives::Choice& choice, const Cases& cases)
      : op_(op), choice_(choice), cases_(cases), element_(combines(op) ? sizeof(double) : 1) {}

  Verdict run() {
    for (const std::uint64_t cores : cases_.cores) {
      if (!verify_teams(static_cast<int>(cores))) break;
    }
    return verdict_;
  }

 private:
  // These return false at a fault.

  bool verify_teams(int cores) {
    std::vector<std::unique_ptr<Team>> teams;
    for (const NamedChip& chip : cases_.chips) {
      try {
        teams.push_back(std::make_unique<Team>(chip, cores));
      } catch (const std::invalid_argument& error) {
        if (cases_.cores.size() == 1 && cases_.chips.size() == 1) throw UsageError(error.what());
      }
    }
    if (teams.empty()) verdict_.absent_cores.push_back(static_cast<std::uint64_t>(cores));
    for (const std::size_t bytes : sizes(static_cast<std::size_t>(cores))) {
      for (const std::size_t root : roots(static_cast<std::size_t>(cores))) {
        for (const auto& team : teams) {
          const Problem problem{op_, &team->group, static_cast<int>(root), bytes, element_};
          if (!verify_problem(*team, problem)) return false;
        }
      }
    }
    return true;
  }

  bool verify_problem(const Team& team, Problem problem) {
    for (const Order order : {Order::any, Order::by_rank, Order::fixed}) {
      if (order != Order::any && !combines(op_)) break;
      problem.order = order;
      for (const std::size_t chunk : chunks(problem.bytes / element_)) {
        collectives::Parameters given = choice_.parameters;
        given.chunk = chunk;
        if (!verify_candidates(team, problem, given)) return false;
      }
    }
    return true;
  }

  bool verify_candidates(const Team& team, const Problem& problem,
                         const collectives::Parameters& given) {
    std::string fault;
    try {
      begin_case(team, problem, given);
      const collectives::FeasibleSchedules schedules(*choice_.algorithm, problem, team.budget(),
                                                     given);
      if (schedules.empty() && problem.order == Order::any && verdict_.refused++ == 0) {
        verdict_.first_refusal = schedules.refusal().view();
      }
      for (const Schedule& schedule : schedules) {
        begin_case(team, problem, schedule.parameters);
        if (!has_room(problem, schedule.shape(problem).scratch_bytes)) continue;
        fault = collectives::verifier::verify(schedule, problem);
        if (!fault.empty()) break;
        ++verdict_.passed;
      }
    } catch (const collectives::plugins::Fault& error) {
      fault = error.cause();
    }
    if (fault.empty()) return true;
    verdict_.fault = describe(team, problem) + ":\n  " + fault + '\n' + advice_;
    return false;
  }

  void begin_case(const Team& team, const Problem& problem,
                  const collectives::Parameters& parameters) {
    spec_ = collectives::print_spec({choice_.algorithm, parameters}).view();
    advice_ = "To repeat it: tilecast verify " + std::string(op_name(op_)) + " --algo " + spec_ +
              cases_.plugin_options + ' ' + team.options + " -n " + to_string(problem.size());
    if (op_ != Op::barrier) advice_ += " --sizes " + to_string(problem.bytes);
    if (is_rooted(op_)) advice_ += " --roots " + to_string(problem.root);
    guard_.set_advice(advice_);
  }

  [[nodiscard]] std::string describe(const Team& team, const Problem& problem) const {
    std::string text = "'" + spec_ + "' is faulty in " + std::string(op_name(op_));
    if (op_ != Op::barrier) text += " of " + to_string(problem.bytes) + " B";
    text += " on " + to_string(problem.size()) + " cores of " + team.floorplan.description().name;
    if (is_rooted(op_)) text += ", root " + to_string(problem.root);
    if (combines(op_)) text += ", in elements of " + to_string(element_) + " B";
    if (problem.order == Order::by_rank) text += ", in rank order";
    if (problem.order == Order::fixed) text += ", in the fixed order";
    return text;
  }

  /// About how many elements all ranks' inputs and outputs have for each of a block's.
  [[nodiscard]] std::size_t copies(std::size_t cores) const {
    if (!has_blocks(op_)) return 2 * cores;
    return is_rooted(op_) ? 2 * cores : 2 * cores * cores;
  }

  /// Only a quick sweep may leave a case out in silence.
  [[nodiscard]] bool has_room(const Problem& problem, std::size_t scratch_bytes) const {
    const auto cores = static_cast<std::size_t>(problem.size());
    if (problem.bytes / element_ <= most_elements / copies(cores) &&
        scratch_bytes / element_ <= most_elements / cores) {
      return true;
    }
    if (cases_.quick) return false;
    throw UsageError("'" + spec_ + "' cannot be verified for " + to_string(problem.bytes) +
                     " B on " + to_string(cores) + " cores, with " + to_string(scratch_bytes) +
                     " B of scratch space: the limit is " + to_string(most_elements) +
                     " elements on all cores together");
  }

  /// Fewer elements than cores, as many, and more; and in small teams some that are many lines.
  [[nodiscard]] Numbers sizes(std::size_t cores) const {
    if (op_ == Op::barrier) return {0};
    Numbers bytes;
    for (const std::uint64_t size : cases_.sizes) {
      bytes.insert((size + element_ - 1) / element_ * element_);
    }
    if (!bytes.empty()) return bytes;
    Numbers counts = {2 * cores + 1};
    if (!cases_.quick) counts.insert({2, cores});
    if (!cases_.quick && cores <= 5) counts.insert(7);
    if (cores <= (cases_.quick ? 3U : 5U)) counts.insert(4096 / element_ + 1);
    bytes = {element_};
    for (const std::size_t count : counts) {
      if (count <= most_usual_elements / copies(cores)) bytes.insert(count * element_);
    }
    return bytes;
  }

  [[nodiscard]] Numbers roots(std::size_t cores) const {
    if (!is_rooted(op_)) return {0};
    Numbers roots(cases_.roots.begin(), cases_.roots.end());
    if (roots.empty()) {
      roots = {0, cores - 1};
      if (!cases_.quick) roots.insert(cores / 2);
      for (std::size_t root = 1; !cases_.quick && cores <= 8 && root < cores; ++root) {
        roots.insert(root);
      }
    }
    roots.erase(roots.lower_bound(cores), roots.end());
    return roots;
  }

  /// Zero, which comes first, is one chunk for all.
  [[nodiscard]] Numbers chunks(std::size_t elements) const {
    const std::size_t given = choice_.parameters.chunk;
    if (given != 0) return {std::max(given - given % element_, element_)};
    if (!choice_.algorithm->pipelined || elements < 2) return {0};
    Numbers chunks = {0, (elements + 2) / 3 * element_};
    if (!cases_.quick && elements <= 16) chunks.insert(element_);
    return chunks;
  }

  Op op_;
  const collectives::Choice& choice_;
  const Cases& cases_;
  std::size_t element_;
  CrashGuard guard_;
  std::string spec_;
  std::string advice_;
  Verdict verdict_;
};

}  // namespace

Verdict verify_cases(Op op, const collectives::Choice& choice, const Cases& cases) {
  return Sweep(op, choice, cases).run();
}

}  // namespace tilecast::cli
