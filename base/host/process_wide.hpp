// Where cores are fibers with variables of their own, each has a copy of the library's variables
// too, which is swapped in and out. A variable that is marked with this has no copies.
#pragma once

#define TILECAST_PROCESS_WIDE [[gnu::section("tilecast_process_wide")]]
