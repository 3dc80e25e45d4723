/* The latest warm-up draws with their gradients, and how they look under a metric. */
#ifndef ERG_ADAPT_WINDOW_H
#define ERG_ADAPT_WINDOW_H

#include "kernel/kernel.h"
#include "kernel/metric.h"

typedef struct {
  size_t dim, width, capacity;
  size_t added;          /* draw n is row n % capacity */
  double *x, *gradients; /* rows of `width` */

  size_t count; /* how many of the latest are selected */
  double *mean_x, *mean_gradient;
  double *z, *forces; /* the selected rows, centred and whitened */
  double *scratch;
} erg_window;

erg_window erg_window_new(erg_arena *arena, size_t dim, size_t capacity);

void erg_window_add(erg_window *window, const double *x, const double *gradient);

/* Selects the latest `count` draws, or as many as there are. */
void erg_window_select(erg_window *window, size_t count);

/* Fills `z` and `forces`. */
void erg_window_whiten(erg_window *window, const erg_metric *metric);

/* How far the whitened draws are from a standard normal, for which force = -z: the reciprocal of
 * the correlation between the two. It is 1 at best, however few or ill-mixed the draws. */
double erg_window_misfit(const erg_window *window);

void erg_window_transfer(erg_window *window, erg_archive *archive);

#endif
