// The timings benchmark on bare-metal RISC-V.
#include "mpb/timings/timings.hpp"

#include "mpb/riscv/boot.hpp"

int main() {
  tilecast::mpb::riscv::Port port = tilecast::mpb::riscv::open_port();
  tilecast::mpb::timings::measure(port, tilecast::mpb::riscv::print);
  return 0;
}
