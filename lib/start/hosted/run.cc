// It has a file of its own, so that it is linked only into programs that call `tilecast::run`.
// lib/start/main tells them from the others by that.
#include "tilecast/run.hpp"

#include "lib/start/hosted/process.hpp"

int tilecast::detail::run(Program program) { return hosted::run(program); }
