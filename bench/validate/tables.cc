#include "bench/validate/tables.hpp"

#include <array>

namespace tilecast::bench {

std::vector<Experiment> parse_table(std::string_view text, const std::string& file) {
  constexpr std::array<std::string_view, 4> shapes = {
      "arch,pattern,mechanism,noc,grid,corner,master,transactions,bytes,cycles",
      "arch,operation,noc,transactions,bytes,a_core,a_peer,b_core,b_peer,a_cycles,b_cycles",
      "chip,operation,mechanism,hops,bytes,cycles",
      "traffic,vcs,vc_buffer_flits,packet_flits,offered,accepted,latency_cycles"};
  constexpr std::array readers = {pattern_experiment, flows_experiment, copy_experiment,
                                  traffic_experiment};
  const Csv csv = parse_csv(text, file, shapes);
  std::vector<Experiment> experiments;
  for (const CsvRow& row : csv.rows) {
    experiments.push_back(readers.at(csv.shape)(row));
    experiments.back().line = row.line();
  }
  return experiments;
}

}  // namespace tilecast::bench
