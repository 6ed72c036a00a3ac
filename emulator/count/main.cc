// The filter that as.sh puts in front of the assembler.
#include <iostream>
#include <sstream>

#include "base/host/counters.hpp"
#include "emulator/count/instrument.hpp"

int main() {
  if (!tilecast::base::has_counters) {
    std::cerr << "tilecast-count: only programs for x86-64 and glibc can be counted\n";
    return 1;
  }
  std::ios::sync_with_stdio(false);
  std::ostringstream assembly;
  assembly << std::cin.rdbuf();
  std::cout << tilecast::emulator::count::instrument(assembly.view()) << std::flush;
  return std::cout ? 0 : 1;
}
