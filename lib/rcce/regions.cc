// tilecast_region.h for RCCE.
#include "tilecast_region.h"

#include "lib/rcce/session.hpp"

void tilecast_region_begin(const char* name) {
  tilecast::lib::begin_c_region(tilecast::rcce::backend(), name);
}

void tilecast_region_end() { tilecast::rcce::backend().end_region(); }
