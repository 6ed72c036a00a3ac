// Each paper's claim is from its abstract. The results are computed here, from emulated runs.
#include "cli/reproduce/reproduce_command.hpp"

#include <algorithm>
#include <array>
#include <iostream>
#include <sstream>

#include "bench/results/wording.hpp"
#include "cli/command/paragraph.hpp"
#include "cli/reproduce/experiments.hpp"

namespace tilecast::cli {
namespace {

struct Paper {
  const char* name;
  const char* source;
  const char* claim;
  const char* differences;
  Finding (*rerun)();
};

constexpr auto papers = std::to_array<Paper>({
    {"oc-bcast",
     "Petrović, Shahmirzadi, Ropars, Schiper: High-performance RMA-based broadcast on the Intel "
     "SCC. SPAA 2012.",
     "OC-Bcast has almost three times the throughput of the best broadcast built on send and "
     "receive, and at least 27% better latency.",
     "The paper ran on the chip. Here its 48 cores are emulated, with cold buffers.",
     rerun_oc_bcast},
    {"recursive-multiplying",
     "Ruefenacht, Bull, Booth: Generalisation of recursive doubling for AllReduce. EuroMPI 2016.",
     "Recursive multiplying takes 8% to 40% less time than recursive doubling.",
     "The paper ran on a Cray XC30, whose nodes pipeline their sends. Here 8 bytes are summed on "
     "the emulated wormhole, whose DMA engines do too, and on the SCC, whose cores cannot.",
     rerun_recursive_multiplying},
    {"multilink",
     "Chan, van de Geijn, Gropp, Thakur: Collective communication on architectures that support "
     "simultaneous communication over multiple links. PPoPP 2006.",
     "With several links at once, collectives cost less than the lower bounds for one port.",
     "The paper's tori join nodes. Here it is the generic torus of 8 x 8 tiles, with four DMA "
     "ports each, so the gain cannot pass 4. The bound for one port is the bytes that a core must "
     "take in, at one link's rate.",
     rerun_multilink},
    {"offload",
     "Moody, Fernandez, Petrini, Panda: Scalable NIC-based reduction on large-scale clusters. SC "
     "2003.",
     "On 1,812 processors the network interface sums one integer 121% faster than the production "
     "MPI, and one double 39% faster, with a standard deviation up to 100 times lower.",
     "The paper ran on a cluster, with that cluster's own noise. Here it is the generic mesh, "
     "whose cores are each taken away for 50 us in every millisecond. Its engine's speed is "
     "assumed. The time includes the wait for cores that are away when it starts, which no engine "
     "can shorten.",
     rerun_offload},
    {"streaming",
     "Contini, Queiser, Ramesh, Subramoni, Panda: A streaming collectives interface targeting "
     "dataflow acceleration and HPC workloads. SC 2025.",
     "With streamed collectives HPL gains up to 18% throughput on up to 16 FPGAs.",
     "The paper's kernels stream through their hosts and MPI. Here examples/lu factorises a small "
     "matrix on the cores of one emulated chip, with the same declared computation both ways.",
     rerun_streaming},
});

void reproduce(const Paper& paper) {
  constexpr std::size_t indent = 10;
  std::cout << paper.name << '\n'
            << paragraph("Paper", paper.source, indent) << paragraph("Claim", paper.claim, indent)
            << std::flush;
  const Finding finding = paper.rerun();
  std::cout << paragraph("Result", finding.summary, indent)
            << paragraph("Set-up", paper.differences, indent) << '\n';
  std::istringstream lines(finding.table);
  for (std::string line; std::getline(lines, line);) {
    std::cout << std::string(indent + 1, ' ') << line << '\n';
  }
  std::cout << '\n';
}

}  // namespace

int reproduce_command(CommandLine& line) {
  std::vector<std::string> names;
  for (const Paper& paper : papers) names.emplace_back(paper.name);
  std::vector<std::string> chosen;
  line.operand(
      "PAPER", "Any of " + bench::join(names, ", ") + " (default: all).",
      [&](const std::string& name) { choice(chosen.emplace_back(), names)(name); },
      Occurs::any_number);
  line.parse();
  for (const Paper& paper : papers) {
    if (chosen.empty() || std::count(chosen.begin(), chosen.end(), paper.name) > 0)
      reproduce(paper);
  }
  return 0;
}

}  // namespace tilecast::cli
