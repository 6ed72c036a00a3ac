// `tilecast::run` on bare-metal RISC-V.
#include "lib/cxx/calls/run_program.hpp"
#include "lib/runtime/runtime.hpp"
#include "mpb/riscv/boot.hpp"

int tilecast::detail::run(Program program) {
  alignas(64) std::array<std::byte, 1 << 20> arena;  // Half of the hart's stack.
  mpb::riscv::Port port = mpb::riscv::open_port();
  lib::Runtime runtime(port, arena, lib::Settings{});
  return lib::run_program(runtime, program);
}
