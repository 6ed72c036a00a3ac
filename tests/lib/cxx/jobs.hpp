// Runs a core's function on each kind of port, inside the test's process.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tilecast/tilecast.hpp"

namespace tilecast::tests {

using Body = std::function<void(Team&)>;

struct Machine {
  std::string chip = {};  ///< Empty for threads over shared memory.
  std::uint32_t mpb_bytes = 8192;
  bool offload = false;
  std::uint64_t first_count = 0;
  std::string algorithms = {};

  [[nodiscard]] std::string name() const;
};

/// Native with the SCC's MPB and with a roomy one, a chip that pulls, and one that pushes.
std::vector<Machine> machines();

/// Throws `std::runtime_error` if a core fails or throws, or if the cores deadlock.
void run_job(const Machine& machine, int cores, const Body& body);
void run_everywhere(int cores, const Body& body);
/// The message that ends the job, which is run on the emulated SCC; empty if it succeeds.
std::string failure_of(int cores, const Body& body);

/// For use on a core, where Catch2's assertions are not safe.
void expect(bool condition, const char* file = __builtin_FILE(), int line = __builtin_LINE());

/// This core's neighbours in a ring of the team's ranks.
inline int after(const Team& team) { return (team.rank() + 1) % team.size(); }
inline int before(const Team& team) { return (team.rank() + team.size() - 1) % team.size(); }

/// Bytes that differ with the seed and all along their length.
std::vector<std::uint8_t> pattern(std::size_t bytes, std::uint64_t seed);

/// Holds this core up for a time that depends on the seed, and is often none.
void dawdle(Team& team, std::uint64_t seed);

}  // namespace tilecast::tests
