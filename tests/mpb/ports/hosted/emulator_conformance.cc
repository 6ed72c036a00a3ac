// The conformance program on the emulator's port, on every chip, and with timing perturbed.
#include <cstdio>

#include "emulator/hosts/fibers.hpp"
#include "mpb/conformance/conformance.hpp"

int main() {
  namespace emulator = tilecast::emulator;
  const auto print = [](std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stderr);
  };
  for (const char* chip : {"scc", "wormhole", "blackhole", "epiphany", "mesh", "torus"}) {
    for (const bool perturb : {false, true}) {
      std::fprintf(stderr, "%s%s\n", chip, perturb ? ", perturbed" : "");
      for (const char* model : {"network.model=packet", "network.model=flit"}) {
        const emulator::Job job{emulator::Floorplan(emulator::load_chip(chip, {model}), 9),
                                {.seed = 1, .perturb = perturb}};
        emulator::run_on_fibers(
            job, [&](emulator::Port& port) { tilecast::mpb::conformance::check(port, print); });
      }
    }
  }
}
