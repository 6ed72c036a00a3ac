// In a static library, the linker's --wrap leads to the replacements. Under the C library's names
// they would keep its functions out of a program that is linked with -static.
#define REPLACEMENT(name) __wrap_##name
#define ORIGINAL(name) original_##name

#include "lib/start/main/main.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
int original___libc_start_main(tilecast::hosted::Main* main, int argc, char** argv, void* init,
                               void* fini, void* loader_fini,
                               void* stack_end) asm("__real___libc_start_main");
int original___cxa_atexit(void (*function)(void*), void* argument,
                          void* module) asm("__real___cxa_atexit");
void original___cxa_finalize(void* module) asm("__real___cxa_finalize");
int original_on_exit(void (*function)(int, void*), void* argument) asm("__real_on_exit");
void original_exit(int status) asm("__real_exit");
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#include "lib/start/main/replacements.hpp"
