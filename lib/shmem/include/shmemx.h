/* tilecast's extensions to OpenSHMEM. */
#ifndef TILECAST_SHMEMX_H
#define TILECAST_SHMEMX_H

#include "shmem.h"

/* For shmem_malloc_with_hints: put the block in the MPB, if that has room. */
#define SHMEMX_MALLOC_MPB (1L << 30)

#endif
