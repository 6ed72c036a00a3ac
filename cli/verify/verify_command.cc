#include "cli/verify/verify_command.hpp"

#include <algorithm>
#include <iostream>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bench/results/wording.hpp"
#include "cli/bench/grid_options.hpp"
#include "cli/plugins/plugins.hpp"

namespace tilecast::cli {
namespace {

using collectives::Choice;
using collectives::Op;
using Subjects = std::vector<std::pair<Op, Choice>>;

constexpr std::uint64_t most_verified_cores = 4096;
constexpr std::uint64_t most_bytes = std::uint64_t{1} << 30U;

constexpr const char* epilogue =
    R"(A LIST has numbers and ranges: 2,8,48 or 32..1M (doubling) or 2..48:1 (in steps).
The collectives with counts are left out. Reductions have elements of 8 bytes.

Examples:
  tilecast verify --plugin libmy_tree.so
  tilecast verify my-tree:k=5 --plugin libmy_tree.so --cores 2..300:1 --chip mesh
  tilecast verify allreduce ring

Exit status: 0; 1 if an algorithm is faulty, or serves none of the cases; 2 for a wrong call.
)";

struct VerifyOptions {
  Plugins plugins;
  std::set<Op> ops;
  std::vector<std::string> specs;
  Cases cases;
  bool cores_given = false;
};

void read_operand(const std::string& word, VerifyOptions& options) {
  base::Text unused;
  if (word.ends_with(".so") || word.find('/') != std::string::npos) {
    options.plugins.load(word);
  } else if (const std::optional<Op> op = collectives::parse_op(word, unused)) {
    if (has_counts(*op)) throw UsageError("verify leaves out the collectives with counts");
    options.ops.insert(*op);
  } else {
    options.specs.push_back(word);
  }
}

void sort_once_each(std::vector<std::uint64_t>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

VerifyOptions read_options(CommandLine& line) {
  VerifyOptions options;
  Cases& cases = options.cases;
  std::vector<std::string> operands;
  std::vector<std::string> chips;
  std::vector<std::string> settings;
  line.operand("WHAT", "A spec, a collective or a FILE.so (default: all that the plug-ins have).",
               append(operands), Occurs::any_number);
  options.plugins.declare(line);
  line.option("--algo", "SPEC", "Verify this, such as my-tree:k=4 or ring; or all.",
              append(options.specs), Occurs::any_number);
  line.option("--chip", "NAME|FILE", "The chips (default: scc, mesh and wormhole).", append(chips),
              Occurs::any_number);
  line.option("--set", "KEY=VALUE", "Override a key of the chips.", append(settings),
              Occurs::any_number);
  line.option("-n,-np,--cores", "LIST", "Core counts (default: 2 to 18, 24, 31 to 33, 48, 64, 65).",
              numbers(cases.cores, 2, most_verified_cores));
  line.option("--sizes", "LIST",
              "Bytes in each core's block, or else in the whole vector (default: from one element "
              "to two for each core, and 4K in small teams).",
              numbers(cases.sizes, 1, most_bytes));
  line.option("--roots", "LIST",
              "The roots (default: all up to 8 cores, then the first, middle and last).",
              numbers(cases.roots, 0, most_verified_cores - 1));
  line.epilogue(epilogue);
  line.parse();

  for (const std::string& word : operands) read_operand(word, options);
  if (chips.empty()) chips = {"scc", "mesh", "wormhole"};
  for (const std::string& chip : chips) cases.chips.push_back(named_chip(chip, settings));
  options.cores_given = !cases.cores.empty();
  if (!options.cores_given)
    numbers(cases.cores, 2, most_verified_cores)("2..18:1,24,31..33:1,48,64,65");
  sort_once_each(cases.cores);
  sort_once_each(cases.sizes);
  cases.plugin_options = options.plugins.options();
  if (options.ops.empty()) {
    for (std::size_t op = 0; op < collectives::op_count; ++op) {
      if (!has_counts(static_cast<Op>(op))) options.ops.insert(static_cast<Op>(op));
    }
  }
  return options;
}

/// Adds the spec for each of the collectives that has such an algorithm.
void add_spec(const std::string& spec, const VerifyOptions& options, Subjects& subjects) {
  const collectives::Registry& registry = options.plugins.registry();
  const std::string name = spec.substr(0, spec.find(':'));
  if (name.empty() || name == "auto") throw UsageError("name an algorithm, or all, and not auto");
  const std::size_t before = subjects.size();
  std::set<std::string> known;
  std::vector<std::string> op_names;
  base::Text error;
  for (const Op op : options.ops) {
    op_names.emplace_back(op_name(op));
    for (const collectives::Algorithm* algorithm : registry.algorithms(op)) {
      known.emplace(algorithm->name);
      if (spec == "all") subjects.emplace_back(op, Choice{algorithm});
    }
    if (registry.find(op, name) == nullptr) continue;
    if (const auto choice = parse_spec(op, spec, error, registry))
      subjects.emplace_back(op, *choice);
  }
  if (subjects.size() > before) return;
  if (!error.empty()) throw UsageError(std::string(error.view()));
  const std::vector<std::string> names(known.begin(), known.end());
  const std::string owner =
      options.ops.size() == 1 ? std::string(op_name(*options.ops.begin())) + " has" : "there is";
  // An operand that is a misspelt collective has been taken for a spec.
  const std::string otherwise = suggest(name, op_names, "; there are " + bench::join(names, ", "));
  throw UsageError(owner + " no algorithm '" + name + "'" + suggest(name, names, otherwise));
}

Subjects subjects_of(const VerifyOptions& options) {
  Subjects subjects;
  for (const std::string& spec : options.specs) add_spec(spec, options, subjects);
  if (!subjects.empty()) return subjects;
  for (const auto& subject : options.plugins.loaded()) {
    if (options.ops.contains(subject.first)) subjects.push_back(subject);
  }
  if (!subjects.empty()) return subjects;
  throw UsageError(options.plugins.paths().empty()
                       ? "name a plug-in or an algorithm; see --help"
                       : "no algorithm of the plug-ins serves such a collective");
}

}  // namespace

int verify_command(CommandLine& line) {
  const VerifyOptions options = read_options(line);
  const bool sweeps_all = std::ranges::count(options.specs, "all") != 0;
  int status = 0;
  for (const auto& [op, choice] : subjects_of(options)) {
    const Verdict verdict = verify_cases(op, choice, options.cases);
    if (!verdict.fault.empty()) {
      std::cerr << "tilecast: " + verdict.fault + '\n';
      status = 1;
      continue;
    }
    if (verdict.passed + verdict.refused == 0) {
      throw UsageError("there is no case: no chip has these cores, or no team these roots");
    }
    std::cout << print_spec(choice).view() << ", " << op_name(op) << ": "
              << (verdict.passed == 0 ? "not verified"
                                      : "correct in " + bench::spell_count(verdict.passed, "case"));
    if (verdict.refused != 0) {
      std::cout << "; " << verdict.refused << " refused, as in: " << verdict.first_refusal;
    }
    if (options.cores_given && !verdict.absent_cores.empty()) {
      std::cout << "; " << bench::spell_count(verdict.absent_cores.size(), "core count")
                << " left out, as no chip has " << verdict.absent_cores.front() << " cores";
    }
    std::cout << '\n' << std::flush;  // The next may crash.
    if (verdict.passed == 0 && !sweeps_all) status = 1;
  }
  return status;
}

}  // namespace tilecast::cli
