/* Metrics that minimise the Fisher divergence of the whitened target from a standard normal
 * (Seyboldt, Carlson and Carpenter). They use draws and gradients together, and are exact for a
 * normal target whether or not the draws have mixed.
 *
 * Gradients do not see the walls of a support, so no variance may exceed `most_excess` times that
 * of the draws. */
#ifndef ERG_ADAPT_FISHER_H
#define ERG_ADAPT_FISHER_H

#include "adapt/window.h"

/* Multiplies each scale by the fourth root of var(z) / var(force), as the metric whitens them. */
void erg_fit_scales(erg_window *window, double most_excess, erg_metric *metric);

typedef struct erg_stretcher erg_stretcher;

/* Room for erg_fit_stretches. It keeps nothing between calls. */
erg_stretcher *erg_stretcher_new(erg_arena *arena, const erg_metric *metric);

/* Keeps the metric's scales and replaces its factor by the directions that repay their work, which
 * may be none. Returns whether it could look at every direction. */
bool erg_fit_stretches(erg_stretcher *stretcher, erg_window *window, double most_excess,
                       erg_stream *stream, erg_metric *metric);

#endif
