/* iRCCE's internal header. Programs include it for the names of these two. */
#ifndef IRCCE_LIB_H
#define IRCCE_LIB_H

#include "RCCE_lib.h"
#include "iRCCE.h"

#endif
