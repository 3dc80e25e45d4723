#include "bind/expect/reader.h"

#include <math.h>

#include "bind/context.h"
#include "bind/copy.h"
#include "bind/expect/parts.h"
#include "bind/fields.h"
#include "stats/bins.h"

#define READER "ergodic.reader"

enum { VALUE, LENGTH, MEAN, SPREAD, NEIGHBOURS, READINGS };

/* Nodes are in depth-first order, and node i's key is item i + 1 of the table of keys. */
typedef struct {
  size_t descendants;
  size_t column[READINGS]; /* from 1; 0 where the reading is not wanted */
  double weight;           /* of its readings, in columns that it shares with other nodes */
} node;

struct erg_reader {
  size_t width, count;
  node nodes[];
};

typedef struct {
  lua_State *L;
  const node *nodes;
  int keys;
  double *row;
  size_t nan_column;
} reading;

static void record(reading *self, const node *at, int kind, double value) {
  if (at->column[kind] == 0)
    return;
  double *cell = &self->row[at->column[kind] - 1];
  *cell = isnan(*cell) ? at->weight * value : *cell + at->weight * value;
}

/* Summaries are coarsened, so that one such as a simplex's mean comes out constant. */
static void summarise_array(reading *self, const node *at) {
  lua_State *L = self->L;
  double count = 0, origin = 0, sum = 0, squares = 0, lagged = 0, previous = 0;
  for (lua_Integer i = 1; lua_rawgeti(L, -1, i) == LUA_TNUMBER; i++) {
    if (i == 1)
      origin = lua_tonumber(L, -1);
    double value = lua_tonumber(L, -1) - origin;
    lua_pop(L, 1);
    sum += value;
    squares += value * value;
    lagged += (value - previous) * (value - previous);
    previous = value;
    count++;
  }
  lua_pop(L, 1);
  squares = fmax(0, squares - sum * sum / count);
  double mean = origin + sum / count, spread = sqrt(squares / count);
  double magnitude = fabs(mean) + spread;
  if (!isfinite(magnitude))
    return;
  spread = erg_coarsen(spread, magnitude);
  record(self, at, MEAN, erg_coarsen(mean, magnitude));
  record(self, at, SPREAD, spread);
  record(self, at, NEIGHBOURS, spread > 0 ? erg_coarsen(1 - lagged / squares / 2, 1) : 0);
}

/* The depth is that of the outline, which its maker limits. */
static void read_node(reading *self, size_t index, int type) {
  lua_State *L = self->L;
  const node *at = &self->nodes[index];
  if (type == LUA_TNUMBER) {
    double value = lua_tonumber(L, -1);
    if (isnan(value))
      self->nan_column = at->column[VALUE];
    record(self, at, VALUE, value);
  } else if (type == LUA_TBOOLEAN) {
    record(self, at, VALUE, lua_toboolean(L, -1));
  } else if (type == LUA_TSTRING) {
    record(self, at, VALUE, (double)(erg_hash_string(L, -1) >> 40));
  } else if (type == LUA_TTABLE) {
    luaL_checkstack(L, 2, nullptr);
    if (at->column[LENGTH])
      record(self, at, LENGTH, (double)lua_rawlen(L, -1));
    if (at->column[MEAN])
      summarise_array(self, at);
    for (size_t child = index + 1; child <= index + at->descendants;
         child += 1 + self->nodes[child].descendants) {
      lua_rawgeti(L, self->keys, (lua_Integer)child + 1);
      read_node(self, child, lua_rawget(L, -2));
      lua_pop(L, 1);
    }
  }
}

size_t erg_read_statistics(lua_State *L, const erg_reader *reader, int keys, double *row) {
  for (size_t i = 0; i < reader->width; i++)
    row[i] = NAN;
  reading self = {L, reader->nodes, keys, row, 0};
  read_node(&self, 0, lua_type(L, -1));
  return self.nan_column;
}

const erg_reader *erg_check_reader(lua_State *L, int index) {
  const erg_reader *reader = luaL_checkudata(L, index, READER);
  lua_getiuservalue(L, index, 1);
  return reader;
}

size_t erg_reader_width(const erg_reader *reader) {
  return reader->width;
}

/* reader(nodes, width). A node has `key`, `descendants`, `weight`, and the column of each reading
 * that is wanted. */
static int new_reader(lua_State *L) {
  static const char *const names[READINGS] = {"value", "length", "mean", "spread", "neighbours"};
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t count = lua_rawlen(L, 1), width = (size_t)luaL_checkinteger(L, 2);
  luaL_argcheck(L, count > 0, 1, "no root");
  erg_reader *reader = lua_newuserdatauv(L, sizeof *reader + count * sizeof(node), 1);
  *reader = (erg_reader){.width = width, .count = count};
  lua_newtable(L);
  for (size_t i = 0; i < count; i++) {
    node *at = &reader->nodes[i];
    lua_rawgeti(L, 1, (lua_Integer)i + 1);
    at->descendants = erg_size_field(L, -1, "descendants", count - 1 - i);
    at->weight = erg_number_field(L, -1, "weight", 1);
    for (int kind = 0; kind < READINGS; kind++)
      at->column[kind] = erg_size_field(L, -1, names[kind], width);
    lua_getfield(L, -1, "key");
    lua_rawseti(L, -3, (lua_Integer)i + 1);
    lua_pop(L, 1);
  }
  lua_setiuservalue(L, -2, 1);
  luaL_setmetatable(L, READER);
  return 1;
}

void erg_open_reader(lua_State *L) {
  static const luaL_Reg functions[] = {{"reader", new_reader}, {nullptr, nullptr}};
  erg_define_class(L, READER, nullptr, nullptr);
  erg_set_functions(L, functions);
}
