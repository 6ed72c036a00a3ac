// The help of rccerun, which is its manual page too.
#pragma once

#include "cli/command/usage.hpp"

namespace tilecast::cli {

inline Usage rccerun_usage() {
  return {
      "rccerun",
      "Run an RCCE program.",
      " -nue N [-f FILE] [-clock GHZ] [-emulator | -rsh COMMAND] PROGRAM [ARG]...",
      {{{"-nue", "-np"}, "N", "How many cores."},
       {{"-f"},
        "FILE",
        "A host file with one core id on each line. The first N are used, and ranks follow their "
        "sorted order (default: 00, 01, ...)."},
       {{"-clock"}, "GHZ", "The clock of a real SCC's cores, for RCCE_wtime (default 0.533)."},
       {{"-emulator"}, "", "Run on the emulated SCC, in virtual time."},
       {{"-rsh"},
        "COMMAND",
        "Run on a real SCC, and start each core with this remote shell, such as ssh (default: "
        "$RCCE_RSH)."}},
      "With neither of the last two, the job runs natively. 'tilecast run' starts the same "
      "programs, and\nhas more options.\n"};
}

}  // namespace tilecast::cli
