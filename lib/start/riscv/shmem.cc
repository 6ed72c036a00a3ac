// Starts OpenSHMEM on bare-metal RISC-V. Each hart must have its own variables.
#include <new>

#include "lib/shmem/bare/start.hpp"
#include "lib/start/bare/core.hpp"
#include "mpb/riscv/boot.hpp"

tilecast::shmem::Start tilecast::shmem::start_port() {
  namespace riscv = mpb::riscv;
  struct State {
    riscv::Port port = riscv::open_port();
    bare::Core<riscv::Port> core{port};
  };
  alignas(State) static std::array<std::byte, sizeof(State)> memory;
  if (!riscv::has_own_variables) {
    riscv::open_port().fail("OpenSHMEM needs a TILECAST_RISCV_OWN_VARIABLES of 1");
  }
  State& state = *new (memory.data()) State;
  return {.backend = &state.core.backend(),
          .variables = riscv::own_variables(),
          .variables_offset = riscv::own_variables_offset(),
          .constants = riscv::constants(),
          .end_job = riscv::power_off};
}
