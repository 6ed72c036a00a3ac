// As C++, the program's own declarations have C++ linkage.
#include "tests/lib/rcce/internals.c"  // NOLINT(bugprone-suspicious-include)
