/* Random-walk Metropolis with normal steps. */
#ifndef ERG_KERNEL_METROPOLIS_H
#define ERG_KERNEL_METROPOLIS_H

#include "kernel/kernel.h"
#include "kernel/spread.h"

erg_kernel *erg_metropolis_new(erg_arena *arena, erg_spread *spread);

/* The Metropolis-Hastings decision, which it also reports. A NaN ratio is a rejection. */
bool erg_accept(double log_ratio, erg_stream *stream, erg_step_report *report);

#endif
