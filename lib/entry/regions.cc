// tilecast_region.h for OpenSHMEM and MPI, whose programs may have threads.
#include "tilecast_region.h"

#include "lib/entry/entry.hpp"
#include "lib/start/launch/start.hpp"

void tilecast_region_begin(const char* name) {
  const tilecast::entry::Exclusive exclusive;
  tilecast::lib::begin_c_region(tilecast::hosted::attach(), name);
}

void tilecast_region_end() {
  const tilecast::entry::Exclusive exclusive;
  tilecast::hosted::attach().end_region();
}
