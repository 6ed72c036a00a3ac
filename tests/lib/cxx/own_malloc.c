// An allocator in the program itself, which comes before any that is preloaded.
#include <stddef.h>

void* __libc_malloc(size_t bytes);

void* malloc(size_t bytes) { return __libc_malloc(bytes); }
