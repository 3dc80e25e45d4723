#include "bind/dist/points.h"

static size_t size_of(const erg_point_law *law) {
  return law->square ? law->dim * law->dim : law->dim;
}

static void push_draw(lua_State *L, const erg_point_law *law, double *x) {
  if (law->valid)
    law->draw(&erg_context_of(L)->stream, law->law, x);
  else
    for (size_t i = 0; i < size_of(law); i++)
      x[i] = NAN;
  if (!law->square) {
    erg_push_values(L, law->dim, x, law->whole);
    return;
  }
  lua_createtable(L, (int)law->dim, 0);
  for (size_t i = 0; i < law->dim; i++) {
    erg_push_values(L, law->dim, x + i * law->dim, false);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

int erg_push_point_draws(lua_State *L, const erg_point_law *law, lua_Integer count) {
  /* An array's own table costs about as much as four numbers. */
  if ((double)count * (double)(size_of(law) + 4) > ERG_MAX_LENGTH)
    erg_misuse(L, "%I draws of %I numbers each are too many for one call", count,
               (lua_Integer)size_of(law));
  erg_scratch scratch;
  double *x = erg_room(L, &scratch, size_of(law));
  if (count < 0) {
    push_draw(L, law, x);
    return 1;
  }
  lua_createtable(L, (int)count, 0);
  for (lua_Integer i = 0; i < count; i++) {
    push_draw(L, law, x);
    lua_rawseti(L, -2, i + 1);
    erg_poll_sometimes(L, (size_t)i, size_of(law));
  }
  return 1;
}

void erg_read_square(lua_State *L, int index, const char *name, size_t dim, double *matrix) {
  size_t rows = erg_array_length(L, index, name);
  if (rows != dim)
    erg_misuse(L, "%s must have %I rows, got %I", name, (lua_Integer)dim, (lua_Integer)rows);
  for (size_t i = 0; i < dim; i++) {
    erg_read_row(L, index, name, i + 1, dim, matrix + i * dim);
    erg_poll_sometimes(L, i, dim);
  }
}

/* Whether the table at `index` is an array of values, rather than one value. */
static bool holds_many(lua_State *L, const erg_point_law *law, int index) {
  int top = lua_gettop(L);
  int first = lua_rawgeti(L, index, 1);
  bool many = first == LUA_TNIL ||
              (first == LUA_TTABLE && (!law->square || lua_rawgeti(L, -1, 1) == LUA_TTABLE));
  lua_settop(L, top);
  return many;
}

static void read_item(lua_State *L, const erg_point_law *law, int index, size_t item, double *x) {
  if (!law->square) {
    erg_read_row(L, index, "x", item, law->dim, x);
    return;
  }
  lua_rawgeti(L, index, (lua_Integer)item);
  erg_read_square(L, lua_gettop(L), "each x", law->dim, x);
  lua_pop(L, 1);
}

static double logpdf_at(const erg_point_law *law, double *x) {
  return law->valid ? law->logpdf(law->law, x) : NAN;
}

int erg_push_point_density(lua_State *L, const erg_point_law *law, int index) {
  bool logs = erg_call_of(L)->operation == ERG_LOGPDF;
  size_t length = erg_array_length(L, index, "x");
  erg_scratch scratch;
  double *x = erg_room(L, &scratch, size_of(law));
  if (!holds_many(L, law, index)) {
    if (law->square)
      erg_read_square(L, index, "x", law->dim, x);
    else
      erg_read_exactly(L, index, "x", law->dim, x);
    lua_pushnumber(L, logs ? logpdf_at(law, x) : exp(logpdf_at(law, x)));
    return 1;
  }
  double total = 0;
  if (!logs)
    lua_createtable(L, (int)length, 0);
  for (size_t i = 0; i < length; i++) {
    read_item(L, law, index, i + 1, x);
    double logpdf = logpdf_at(law, x);
    total += logpdf;
    if (!logs) {
      lua_pushnumber(L, exp(logpdf));
      lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    erg_poll_sometimes(L, i, size_of(law));
  }
  if (logs)
    lua_pushnumber(L, total);
  return 1;
}
