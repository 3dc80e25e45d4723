#include "graph/run/widths.h"

#if ERG_DISPATCH
#define ERG_LANES 8
#define ERG_RUN erg_run_avx512
#include "graph/run/interpreter.h"
#endif
