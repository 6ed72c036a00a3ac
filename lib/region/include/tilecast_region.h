/* Names stretches of an RCCE, OpenSHMEM or MPI program in tilecast's profiles and traces. */
#ifndef TILECAST_REGION_H
#define TILECAST_REGION_H

#ifdef __cplusplus
extern "C" {
#endif

/* Regions nest. The name is copied. */
void tilecast_region_begin(const char* name);
/* Ends the innermost region. */
void tilecast_region_end(void);

#ifdef __cplusplus
}
#endif

#endif
