// The conformance program on bare-metal RISC-V.
#include "mpb/conformance/conformance.hpp"

#include "mpb/riscv/boot.hpp"

int main() {
  tilecast::mpb::riscv::Port port = tilecast::mpb::riscv::open_port();
  tilecast::mpb::conformance::check(port, tilecast::mpb::riscv::print);
  return 0;
}
