/* Very far from the posterior, rounding hides what any one coordinate does to the density. This
 * moves all those that dominate it together, as parameters in the same odd units need. */
#ifndef ERG_ADAPT_SLIDE_H
#define ERG_ADAPT_SLIDE_H

#include "kernel/kernel.h"

/* Does nothing at a point that is not so far off. `work` has room for twice the dimension. */
void erg_slide(erg_target *target, erg_point *point, double *work);

#endif
