// Defines replacements for the C library's functions that begin and end a program. Unless cores are
// fibers with variables of their own, each passes its call on. The file that includes this defines
// REPLACEMENT(name), their names, and ORIGINAL(name), the C library's function.
#pragma once

#include <cstddef>

#include "lib/start/main/main.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,misc-definitions-in-headers,readability-inconsistent-declaration-parameter-name)
#ifdef REPLACEMENT
extern "C" {

int REPLACEMENT(__libc_start_main)(tilecast::hosted::Main* main, int argc, char** argv, void* init,
                                   void* fini, void* loader_fini, void* stack_end) {
  // Without a loader the program is static, and no function of the C library works yet.
  if (loader_fini != nullptr) {
    tilecast::hosted::run_if_one_process(main, {argv, static_cast<std::size_t>(argc)});
  }
  return ORIGINAL(__libc_start_main)(main, argc, argv, init, fini, loader_fini, stack_end);
}

int REPLACEMENT(__cxa_atexit)(void (*function)(void*), void* argument, void* module) noexcept {
  if (!tilecast::hosted::is_cores_own(module)) {
    return ORIGINAL(__cxa_atexit)(function, argument, module);
  }
  tilecast::hosted::add_exit_handler([=](int /*status*/) { function(argument); });
  return 0;
}

// It would run the handlers that the process has for the module, and drop those of `fork`.
void REPLACEMENT(__cxa_finalize)(void* module) {
  if (!tilecast::hosted::is_cores_own(module)) ORIGINAL(__cxa_finalize)(module);
}

int REPLACEMENT(on_exit)(void (*function)(int, void*), void* argument) noexcept {
  if (!tilecast::hosted::is_cores_own(reinterpret_cast<const void*>(function))) {
    return ORIGINAL(on_exit)(function, argument);
  }
  tilecast::hosted::add_exit_handler([=](int status) { function(status, argument); });
  return 0;
}

void REPLACEMENT(exit)(int status) noexcept {
  if (tilecast::hosted::is_cores_own(nullptr)) tilecast::hosted::exit_core(status);
  ORIGINAL(exit)(status);
  __builtin_unreachable();
}
}
#endif
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,misc-definitions-in-headers,readability-inconsistent-declaration-parameter-name)
