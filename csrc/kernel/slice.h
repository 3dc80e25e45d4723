/* Slice sampling along each axis of a spread in turn. */
#ifndef ERG_KERNEL_SLICE_H
#define ERG_KERNEL_SLICE_H

#include "kernel/kernel.h"
#include "kernel/spread.h"

erg_kernel *erg_slice_new(erg_arena *arena, erg_spread *spread);

#endif
