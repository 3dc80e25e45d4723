#include "graph/run/widths.h"

#define ERG_LANES 2
#define ERG_RUN erg_run_two_lanes
#include "graph/run/interpreter.h"
