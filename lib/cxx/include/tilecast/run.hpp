// The entry point of a program.
#pragma once

#include <type_traits>

#include "tilecast/team.hpp"

namespace tilecast {
namespace detail {

/// A core's function, without its type. It returns the core's exit status.
struct Program {
  int (*call)(void* function, Team& world) = nullptr;
  void* function = nullptr;
};

/// `function` must outlive the result.
template <class Function>
Program program_of(Function& function) {
  static_assert(std::is_invocable_v<Function&, Team&>,
                "A core's function takes one argument, a tilecast::Team&.");
  const auto call = [](void* erased, Team& world) -> int {
    Function& typed = *static_cast<Function*>(erased);
    if constexpr (std::is_void_v<std::invoke_result_t<Function&, Team&>>) {
      typed(world);
      return 0;
    } else {
      return typed(world);
    }
  };
  return {call, &function};
}

/// Each port's start-up code defines this.
int run(Program program);

}  // namespace detail

/// Joins the job that started this process, or else makes one of a single core, and calls
/// `function(world)`. Returns the exit status: what the function returns, or 0 if that is void.
template <class Function>
int run(Function function) {
  return detail::run(detail::program_of(function));
}

}  // namespace tilecast
