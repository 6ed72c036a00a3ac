// How a process on an SCC core becomes part of a job: `tilecast::run`, and what RCCE starts with.
#include "lib/start/launch/start.hpp"

#include <array>
#include <cstdio>
#include <new>

#include "lib/cxx/calls/run_program.hpp"
#include "lib/runtime/runtime.hpp"
#include "mpb/scc/port.hpp"
#include "tilecast/vector.hpp"

namespace tilecast {
namespace {

struct Core {
  mpb::scc::Port port;
  alignas(64) std::array<std::byte, 32 << 20> arena;
  lib::Runtime<mpb::scc::Port> runtime{port, arena, lib::Settings{}};
};

// Never destroyed, since a program may use the library until its last destructor.
alignas(Core) std::array<std::byte, sizeof(Core)> storage;
Core* core = nullptr;
bool left = false;

}  // namespace

lib::Backend& hosted::attach() {
  if (core == nullptr) {
    // Output goes through a pipe, and what a core printed before it was stopped tells why.
    std::fflush(stdout);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    core = new (storage.data()) Core;
  }
  if (left) core->port.fail("it joins the job a second time; a job runs one program, once");
  return core->runtime;
}

void hosted::detach() {
  if (core == nullptr || left) return;
  core->runtime.finish();
  left = true;
}

// No transfer is zero-copy here, and remote memory is uncached.
void* detail::allocate_remote(std::size_t /*count*/, std::size_t /*element_bytes*/,
                              std::size_t /*alignment*/) noexcept {
  return nullptr;
}
bool detail::release_remote(void* /*block*/) noexcept { return false; }

int detail::run(Program program) {
  const int status = lib::run_program(hosted::attach(), program);
  left = true;
  return status;
}

}  // namespace tilecast
