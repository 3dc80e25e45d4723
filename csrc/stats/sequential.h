/* The sequential rule of Gandy and Scott (2020), for looks at fresh samples. */
#ifndef ERG_STATS_SEQUENTIAL_H
#define ERG_STATS_SEQUENTIAL_H

typedef enum { ERG_DECIDE_PASS, ERG_DECIDE_FAIL, ERG_DECIDE_CONTINUE } erg_decision;

/* The decision at look `stage` (from 1) of `stages`, where `adjusted` is the smallest p-value
 * times their number. Over all looks, a true hypothesis fails with chance at most `level`. */
erg_decision erg_sequential_decision(double level, int stages, int stage, double adjusted);

#endif
