/* Loops that the compiler turns into vector code, `exp` and `log` included. A formula is thus
 * written once, for one number, and a loop over it works on up to eight at a time. It should be
 * inline and call nothing else; if it does, the loop is still right, and as slow as any other. */
#ifndef ERG_BASE_VECTORISED_H
#define ERG_BASE_VECTORISED_H

#include <math.h>

#include "base/cpu.h"

#if ERG_CLONES
/* glibc's libmvec has these, to within 4 ulps. */
[[gnu::simd("notinbranch")]] double exp(double x);
[[gnu::simd("notinbranch")]] double log(double x);
/* Unlike ERG_CLONED it fuses no operations, so arithmetic rounds as it does on one number. */
#define ERG_VECTORISED [[ERG_CLONE_TARGETS, gnu::optimize("O3"), gnu::flatten]]
#else
#define ERG_VECTORISED
#endif

#endif
