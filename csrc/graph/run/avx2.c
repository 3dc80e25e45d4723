#include "graph/run/widths.h"

#if ERG_DISPATCH
#define ERG_LANES 4
#define ERG_RUN erg_run_avx2
#include "graph/run/interpreter.h"
#endif
