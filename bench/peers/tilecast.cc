// The contestant for tilecast, natively and on the emulator.
#include "bench/measure/team_library.hpp"
#include "bench/peers/contestant.hpp"

int main(int argc, char** argv) {
  return tilecast::run([&](tilecast::Team& world) {
    tilecast::bench::TeamLibrary library(world);
    tilecast::bench::compete(library, {argv, argv + argc});
  });
}
