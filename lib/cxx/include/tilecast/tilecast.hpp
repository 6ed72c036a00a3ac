// tilecast: message passing for many-core chips. This is the one header that a program includes.
#pragma once

#include "tilecast/grid.hpp"
#include "tilecast/operators.hpp"
#include "tilecast/run.hpp"
#include "tilecast/team.hpp"

#if __STDC_HOSTED__
#include "tilecast/vector.hpp"
#endif
#if __STDC_HOSTED__ && __has_include("tilecast/simulate.hpp")
#include "tilecast/simulate.hpp"
#endif
