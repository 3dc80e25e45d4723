#include "bind/draws.h"

#include <stdint.h>
#include <string.h>

#include "bind/arrays.h"
#include "bind/context.h"
#include "bind/fields.h"
#include "bind/module.h"

enum { MOST_NUMBERS = INT32_MAX };

erg_draws *erg_push_draws(lua_State *L, size_t columns) {
  erg_draws *draws = lua_newuserdatauv(L, sizeof *draws, 1);
  *draws = (erg_draws){.columns = columns};
  luaL_setmetatable(L, ERG_DRAWS);
  return draws;
}

erg_draws *erg_check_draws(lua_State *L, int index) {
  return luaL_checkudata(L, index, ERG_DRAWS);
}

void erg_reserve_draws(lua_State *L, int index, size_t more) {
  index = lua_absindex(L, index);
  erg_draws *draws = erg_check_draws(L, index);
  if (more <= draws->capacity - draws->rows)
    return;
  size_t most_rows = MOST_NUMBERS / draws->columns;
  if (more > most_rows - draws->rows)
    luaL_error(L, "too many draws: a chain of %I columns holds at most %I in memory",
               (lua_Integer)draws->columns, (lua_Integer)most_rows);
  size_t capacity = draws->capacity + draws->capacity / 2;
  if (capacity < draws->rows + more || capacity > most_rows)
    capacity = draws->rows + more;
  double *values = lua_newuserdatauv(L, capacity * draws->columns * sizeof *values, 0);
  if (draws->rows > 0)
    memcpy(values, draws->values, draws->rows * draws->columns * sizeof *values);
  lua_setiuservalue(L, index, 1);
  draws->values = values;
  draws->capacity = capacity;
}

size_t erg_check_position(lua_State *L, int argument, size_t count) {
  lua_Integer position = luaL_checkinteger(L, argument);
  luaL_argcheck(L, position >= 1 && (size_t)position <= count, argument, "out of range");
  return (size_t)position - 1;
}

/* draws(columns) */
static int new_draws(lua_State *L) {
  erg_push_draws(L, erg_check_position(L, 1, MOST_NUMBERS) + 1);
  return 1;
}

/* draws_from_array(array) returns draws of one column; or nil and the position of an item that is
 * no number. */
static int draws_from_array(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t count = erg_dense_length(L, 1);
  erg_draws *draws = erg_push_draws(L, 1);
  erg_reserve_draws(L, -1, count);
  draws->rows = erg_get_numbers(L, 1, 0, count, draws->values);
  if (draws->rows == count)
    return 1;
  lua_pushnil(L);
  lua_pushinteger(L, (lua_Integer)draws->rows + 1);
  return 2;
}

static int count_rows(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)erg_check_draws(L, 1)->rows);
  return 1;
}

static int count_columns(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)erg_check_draws(L, 1)->columns);
  return 1;
}

/* draws:reserve(more) */
static int reserve(lua_State *L) {
  erg_reserve_draws(L, 1, (size_t)luaL_checkinteger(L, 2));
  return 0;
}

static int clear(lua_State *L) {
  erg_check_draws(L, 1)->rows = 0;
  return 0;
}

/* draws:append(row) */
static int append(lua_State *L) {
  erg_draws *draws = erg_check_draws(L, 1);
  erg_reserve_draws(L, 1, 1);
  erg_read_numbers(L, 2, "row", erg_draws_row(draws, draws->rows), draws->columns);
  draws->rows++;
  return 0;
}

/* draws:row(i [, first [, count]]) */
static int get_row(lua_State *L) {
  const erg_draws *draws = erg_check_draws(L, 1);
  size_t row = erg_check_position(L, 2, draws->rows);
  size_t first = lua_isnoneornil(L, 3) ? 0 : erg_check_position(L, 3, draws->columns + 1);
  size_t count = (size_t)luaL_optinteger(L, 4, (lua_Integer)(draws->columns - first));
  luaL_argcheck(L, count <= draws->columns - first, 4, "out of range");
  erg_push_numbers(L, erg_draws_row(draws, row) + first, count);
  return 1;
}

/* draws:column(j [, into]) appends to the array `into`, or to a new one, and returns it. */
static int get_column(lua_State *L) {
  const erg_draws *draws = erg_check_draws(L, 1);
  size_t column = erg_check_position(L, 2, draws->columns);
  if (lua_isnoneornil(L, 3)) {
    lua_createtable(L, (int)draws->rows, 0);
  } else {
    luaL_checktype(L, 3, LUA_TTABLE);
    lua_settop(L, 3);
  }
  size_t length = lua_rawlen(L, -1);
  for (size_t start = 0; start < draws->rows; start += ERG_BLOCK) {
    double block[ERG_BLOCK];
    size_t count = erg_block_size(start, draws->rows);
    for (size_t i = 0; i < count; i++)
      block[i] = erg_draws_row(draws, start + i)[column];
    erg_set_numbers(L, length + start, count, block, false);
  }
  return 1;
}

void erg_open_draws(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"rows", count_rows}, {"columns", count_columns}, {"reserve", reserve},   {"clear", clear},
      {"append", append},   {"row", get_row},           {"column", get_column}, {nullptr, nullptr}};
  static const luaL_Reg functions[] = {
      {"draws", new_draws}, {"draws_from_array", draws_from_array}, {nullptr, nullptr}};
  erg_define_class(L, ERG_DRAWS, methods, nullptr);
  erg_set_functions(L, functions);
}
