#include "lib/start/statics/statics.hpp"

#include <pthread.h>

#include <optional>

#include "base/host/sandbox.hpp"
#include "base/mapping/fork_copy.hpp"
#include "lib/start/statics/core_variables.hpp"
#include "lib/start/statics/module.hpp"

namespace tilecast::hosted {
namespace {

/// Empty in a forked child, whose variables are its own.
constinit std::optional<base::ForkCopy> fork_copy;

void map_over(const LoadedModule& program, base::SparseMemory& memory, std::span<std::byte> pages) {
  std::byte* const first = program.pages().data();
  program.copy_pages(pages.data());
  memory.map_at(pages, first);
  base::allow_in_sandbox(first, pages.size());
  fork_copy.emplace(memory, pages, first);
  pthread_atfork(
      [] {
        if (fork_copy) fork_copy->before_fork();
      },
      [] {
        if (fork_copy) fork_copy->after_fork_in_parent();
      },
      [] {
        if (fork_copy) fork_copy->after_fork_in_child();
        fork_copy.reset();
      });
}

}  // namespace

Statics share_statics(base::SparseMemory& memory, std::size_t part) {
  const LoadedModule program = LoadedModule::all().front();
  const std::span<std::byte> pages = memory.reserve_alias(part, program.pages());
  if (CoreVariables* const swapped = CoreVariables::in_use()) {
    swapped->move_program_image(memory, pages);
  } else {
    map_over(program, memory, pages);
  }
  return {program.pages(), static_cast<std::size_t>(pages.data() - memory.part(part)),
          program.constants()};
}

}  // namespace tilecast::hosted
