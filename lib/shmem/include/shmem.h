/* OpenSHMEM 1.5 on tilecast, with the deprecated names and the additions of 1.6. */
#ifndef TILECAST_SHMEM_H
#define TILECAST_SHMEM_H

#include "shmem/constants.h"
#include "shmem/functions.h"

#if !defined(__cplusplus) && defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#include "shmem/generic.h"
#endif

#endif
