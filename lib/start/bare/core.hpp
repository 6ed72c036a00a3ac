// Starts the library on a port that has no operating system, in either configuration.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "base/configuration/configuration.hpp"
#include "lib/cxx/calls/run_program.hpp"

#if TILECAST_SMALL
#include "lib/small/runtime.hpp"
#else
#include "lib/runtime/runtime.hpp"
#endif

namespace tilecast::bare {

/// All of the library's state on one core, with its arena.
template <mpb::Port P>
class Core {
 public:
  /// The port must outlive it.
#if TILECAST_SMALL
  explicit Core(P& port) : runtime_(port, arena_, lib::compiled_plans) {}
#else
  explicit Core(P& port) : runtime_(port, checked(port, arena_), lib::Settings{}) {}
#endif

  [[nodiscard]] lib::Backend& backend() { return runtime_; }
  /// What a port's `tilecast::detail::run` returns.
  int run(detail::Program program) { return lib::run_program(runtime_, program); }

 private:
  alignas(std::max_align_t) std::array<std::byte, configuration::arena_bytes> arena_;
#if TILECAST_SMALL
  lib::SmallRuntime<P> runtime_;
#else
  static std::span<std::byte> checked(P& port, std::span<std::byte> arena) {
    const std::size_t needed = lib::Runtime<P>::least_arena_bytes(port.chip().cores);
    if (arena.size() < needed) rma::fail(port, "this job needs a TILECAST_ARENA_BYTES of ", needed);
    return arena;
  }

  lib::Runtime<P> runtime_;
#endif
};

}  // namespace tilecast::bare
