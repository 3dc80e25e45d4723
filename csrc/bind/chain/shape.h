/* States in the user's shape, to and from flat arrays of numbers. */
#ifndef ERG_BIND_CHAIN_SHAPE_H
#define ERG_BIND_CHAIN_SHAPE_H

#include "bind/chain/shelf.h"
#include "target/constraint.h"

#define ERG_SHAPE "ergodic.shape"

typedef struct {
  erg_block block;
  size_t rank;    /* 0 for a number, 1 for an array, 2 for a matrix */
  size_t rows;    /* of a matrix */
  size_t columns; /* of an array or a matrix */
} erg_field;

typedef struct {
  size_t size;
  bool bare;    /* the state is its one field, not a table that holds it */
  bool lenient; /* booleans count as numbers, and nothing need be finite */
  erg_shelf shelf;
  size_t field_count;
  erg_field fields[];
} erg_shape;

/* Pushes a new state. */
void erg_push_state(lua_State *L, const erg_shape *shape, const double *values);

/* Raises an error that starts with `what` if the value at `index` has another shape. */
void erg_read_state(lua_State *L, int index, const erg_shape *shape, const char *what,
                    double *values);

/* The first field whose values break its constraint, or nullptr. */
const erg_field *erg_broken_field(const erg_shape *shape, const double *values, bool strictly);

/* Reads a state, and raises also if it breaks a constraint. */
void erg_read_valid_state(lua_State *L, int index, const erg_shape *shape, const char *what,
                          double *values);

void erg_open_shape(lua_State *L);

#endif
