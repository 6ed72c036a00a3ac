/* Declares the original's internal names itself, as its programs do. Core 0 prints the core ids
   in falling order, and the dividers after the last core's domain has slowed down. */
#include "RCCE.h"

/* NOLINTBEGIN(readability-redundant-declaration,modernize-redundant-void-arg) */
extern int RC_COREID[RCCE_MAXNP];
extern int RC_MY_COREID, RCCE_NP, RCCE_IAM;
int RCCE_qsort(char*, size_t, size_t, int (*)(const void*, const void*));
int id_compare(const void*, const void*);
void print_dividers(void);
void RC_cache_invalidate(void);
/* NOLINTEND(readability-redundant-declaration,modernize-redundant-void-arg) */

int RCCE_APP(int argc, char** argv) {
  int ids[RCCE_MAXNP];
  int i;
  RCCE_init(&argc, &argv);
  if (RC_COREID[RCCE_IAM] != RC_MY_COREID) return 1;
  for (i = 0; i < RCCE_NP; ++i) ids[i] = -RC_COREID[i];
  if (RCCE_qsort((char*)ids, (size_t)RCCE_NP, sizeof(int), id_compare) != RCCE_SUCCESS) return 1;
  if (RCCE_IAM == RCCE_NP - 1) RCCE_set_frequency_divider(8, &i);
  RCCE_barrier(&RCCE_COMM_WORLD);
  RC_cache_invalidate();
  if (RCCE_IAM != 0) return 0;
  printf("ids");
  for (i = 0; i < RCCE_NP; ++i) printf(" %d", -ids[i]);
  printf("\n");
  print_dividers();
  return 0;
}
