/* A sequence of numbers, reduced to what a picture can show. Only finite values count. */
#include <math.h>

#include "bind/arrays.h"
#include "bind/context.h"
#include "bind/draws.h"
#include "bind/fit/parts.h"
#include "bind/memory.h"

#define SERIES "ergodic.series"

typedef struct {
  size_t count;
  double values[];
} series;

/* series(draws, column) */
static int new_series(lua_State *L) {
  erg_poll(L);
  const erg_draws *draws = erg_check_draws(L, 1);
  size_t column = erg_check_position(L, 2, draws->columns);
  series *made = lua_newuserdatauv(L, sizeof *made + draws->rows * sizeof(double), 0);
  made->count = draws->rows;
  for (size_t row = 0; row < made->count; row++)
    made->values[row] = erg_draws_row(draws, row)[column];
  luaL_setmetatable(L, SERIES);
  return 1;
}

static int series_length(lua_State *L) {
  const series *self = luaL_checkudata(L, 1, SERIES);
  lua_pushinteger(L, (lua_Integer)self->count);
  return 1;
}

/* The argument as a number of parts, cut down to one for each value. */
static size_t check_parts(lua_State *L, const series *self) {
  lua_Integer parts = luaL_checkinteger(L, 2);
  luaL_argcheck(L, parts >= 1, 2, "must be positive");
  return (size_t)parts < self->count ? (size_t)parts : self->count;
}

static void append(lua_State *L, int array, double value) {
  lua_pushnumber(L, value);
  lua_rawseti(L, array, (lua_Integer)lua_rawlen(L, array) + 1);
}

/* series:thin(most) returns evenly spaced values, whether finite or not. */
static int series_thin(lua_State *L) {
  const series *self = luaL_checkudata(L, 1, SERIES);
  size_t parts = check_parts(L, self);
  lua_newtable(L);
  for (size_t part = 0; part < parts; part++)
    append(L, lua_gettop(L), self->values[part * self->count / parts]);
  return 1;
}

/* Finds the least and greatest finite values in [from, to); false if there are none. */
static bool find_extremes(const double *values, size_t from, size_t to, size_t *low, size_t *high) {
  double least = INFINITY;
  double greatest = -INFINITY;
  for (size_t i = from; i < to; i++) {
    if (values[i] < least && isfinite(values[i])) {
      least = values[i];
      *low = i;
    }
    if (values[i] > greatest && isfinite(values[i])) {
      greatest = values[i];
      *high = i;
    }
  }
  return least <= greatest;
}

/* series:envelope(parts) returns the positions and values of each part's extremes, in order. Unlike
 * thinning, this keeps every spike. */
static int series_envelope(lua_State *L) {
  const series *self = luaL_checkudata(L, 1, SERIES);
  size_t parts = check_parts(L, self);
  lua_settop(L, 2);
  lua_newtable(L);
  lua_newtable(L);
  for (size_t part = 0; part < parts; part++) {
    size_t low = 0;
    size_t high = 0;
    size_t from = part * self->count / parts;
    if (!find_extremes(self->values, from, (part + 1) * self->count / parts, &low, &high))
      continue;
    size_t ends[2] = {low < high ? low : high, low < high ? high : low};
    for (int end = low == high; end < 2; end++) {
      append(L, 3, (double)ends[end] + 1);
      append(L, 4, self->values[ends[end]]);
    }
  }
  return 2;
}

/* The last of `bins` ascending edges that is at most `value`, with no branch to mispredict. */
static size_t find_bin(const double *edges, size_t bins, double value) {
  size_t first = 0;
  for (; bins > 1; bins -= bins / 2)
    first += edges[first + bins / 2] <= value ? bins / 2 : 0;
  return first;
}

/* series:counts(edges) returns the number of values in each bin. A bin holds its lower edge, and
 * the last its upper edge too. */
static int series_counts(lua_State *L) {
  const series *self = luaL_checkudata(L, 1, SERIES);
  lua_settop(L, 2);
  erg_lua_arena memory = erg_push_arena(L);
  size_t size = 0;
  const double *edges = erg_check_numbers(L, 2, "edges", &memory.arena, &size);
  luaL_argcheck(L, size >= 2, 2, "a bin has two edges");
  double *counts = ERG_NEW(&memory.arena, double, size - 1);
  for (size_t i = 0; i < self->count; i++) {
    double value = self->values[i];
    if (isfinite(value) && value >= edges[0] && value <= edges[size - 1])
      counts[find_bin(edges, size - 1, value)]++;
  }
  erg_push_numbers(L, counts, size - 1);
  return 1;
}

void erg_open_series(lua_State *L) {
  static const luaL_Reg methods[] = {{"thin", series_thin},
                                     {"envelope", series_envelope},
                                     {"counts", series_counts},
                                     {nullptr, nullptr}};
  static const luaL_Reg metamethods[] = {{"__len", series_length}, {nullptr, nullptr}};
  static const luaL_Reg functions[] = {{"series", new_series}, {nullptr, nullptr}};
  erg_define_class(L, SERIES, methods, metamethods);
  erg_set_functions(L, functions);
}
