// `tilecast::run` on bare-metal RISC-V.
#include "lib/start/bare/core.hpp"
#include "mpb/riscv/boot.hpp"

int tilecast::detail::run(Program program) {
  mpb::riscv::Port port = mpb::riscv::open_port();
  return bare::Core(port).run(program);
}
