/* The parts of RCCE's internal header that programs are known to use. */
#ifndef RCCE_LIB_H
#define RCCE_LIB_H

#include <string.h>

#include "RCCE.h"

#define PAD32byte(n) (((n) + 31) / 32 * 32)

/* The values of RCCE_COMM's `initialized`. */
#define RCCE_COMM_INITIALIZED 45328976
#define RCCE_COMM_NOT_INITIALIZED (-45328976)

#ifdef __cplusplus
extern "C" {
#endif

/* RCCE_init sets these. */
extern int RCCE_NP;
extern int RCCE_IAM;
extern int RC_MY_COREID;

void RC_cache_invalidate(void);
/* Orders two ints, for RCCE_qsort. */
int id_compare(const void* left, const void* right);
/* Prints one line, with the frequency divider of each tile. */
void print_dividers(void);

#ifdef __cplusplus
}
#endif

#endif
