/* OpenSHMEM's profiling interface. shmem.h declares each function's pshmem_ twin beside it. */
#include "shmem.h"
