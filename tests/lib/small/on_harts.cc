// Every collective in a real small build, whose steps have 16-bit offsets.
#include "all_collectives.hpp"
#include "mpb/riscv/boot.hpp"

int main() {
  return tilecast::run([](tilecast::Team& world) {
    const char* const failed = tilecast::tests::AllCollectives(world).run();
    if (failed != nullptr) tilecast::mpb::riscv::open_port().fail(failed);
  });
}
