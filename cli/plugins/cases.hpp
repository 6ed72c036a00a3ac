// Runs the symbolic verifier on one algorithm for many problems, the smallest first.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "collectives/registry/spec.hpp"
#include "emulator/chip/description.hpp"

namespace tilecast::cli {

struct NamedChip {
  std::string options;  ///< Those that name it on a command line.
  emulator::Description description;
};

/// Sizes and roots that are left empty get values that suit each count of cores.
struct Cases {
  std::vector<NamedChip> chips;
  std::vector<std::uint64_t> cores;  ///< Rising. Each chip leaves out those that it cannot have.
  std::vector<std::uint64_t> sizes = {};  ///< Rising.
  std::vector<std::uint64_t> roots = {};
  bool quick = false;  ///< Fewer sizes, roots and chunks.
  /// The plug-ins' options, for the command that repeats a case.
  std::string plugin_options = {};
};

struct Verdict {
  std::size_t passed = 0;
  std::size_t refused = 0;  ///< Problems that the algorithm says it does not serve.
  std::string first_refusal = {};
  std::vector<std::uint64_t> absent_cores = {};  ///< The counts that no chip can have.
  /// The case, what is wrong, and the command that repeats it, on a line each. Empty if all pass.
  std::string fault = {};
};

/// Stops at the first fault. It throws UsageError for a size that cannot be verified.
Verdict verify_cases(collectives::Op op, const collectives::Choice& choice, const Cases& cases);

}  // namespace tilecast::cli
