/* Calls on families whose values are vectors or matrices: one value, or an array of them. */
#ifndef ERG_BIND_DIST_POINTS_H
#define ERG_BIND_DIST_POINTS_H

#include "bind/dist/call.h"

typedef struct {
  size_t dim;
  bool square; /* values are dim x dim matrices, not vectors */
  bool whole;
  bool valid; /* if not, every result is NaN */
  const void *law;
  void (*draw)(erg_stream *stream, const void *law, double *x);
  double (*logpdf)(const void *law, double *x); /* may destroy x */
} erg_point_law;

/* Pushes one draw if `count` is negative, else an array of them. Returns 1. */
int erg_push_point_draws(lua_State *L, const erg_point_law *law, lua_Integer count);

/* Pushes the logpdf or pdf, as the running call asks, of the value or values at `index`. */
int erg_push_point_density(lua_State *L, const erg_point_law *law, int index);

/* Reads an array of `dim` rows of `dim` numbers. */
void erg_read_square(lua_State *L, int index, const char *name, size_t dim, double *matrix);

#endif
