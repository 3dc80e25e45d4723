#include "bind/fit/columns.h"

#include <math.h>
#include <stdint.h>

#include "bind/context.h"
#include "bind/draws.h"

/* About 100 microseconds of summarising. */
enum { DRAWS_PER_POLL = 2048 };

erg_columns erg_check_columns(lua_State *L, int index, erg_arena *arena) {
  luaL_checktype(L, index, LUA_TTABLE);
  size_t chains = lua_rawlen(L, index);
  luaL_argcheck(L, chains > 0, index, "no chains");
  erg_draws *draws = ERG_NEW(arena, erg_draws, chains);
  size_t *lengths = ERG_NEW(arena, size_t, chains);
  size_t count = 0, shortest = SIZE_MAX;
  for (size_t i = 0; i < chains; i++) {
    lua_rawgeti(L, index, (lua_Integer)i + 1);
    draws[i] = *erg_check_draws(L, -1);
    lua_pop(L, 1);
    luaL_argcheck(L, draws[i].rows > 0 && draws[i].columns == draws[0].columns, index,
                  "an empty chain, or chains of different widths");
    lengths[i] = draws[i].rows;
    count += lengths[i];
    shortest = lengths[i] < shortest ? lengths[i] : shortest;
  }
  if (count > INT32_MAX)
    luaL_error(L, "too many draws: at most %d can be summarised", INT32_MAX);
  erg_chains gathered = {ERG_NEW(arena, double, count), lengths, chains, count, shortest};
  return (erg_columns){draws, draws[0].columns, gathered};
}

void erg_gather_column(lua_State *L, erg_columns *source, size_t column) {
  for (size_t due = 0; due < source->chains.count; due += DRAWS_PER_POLL)
    erg_poll(L);
  double *value = source->chains.values;
  for (size_t i = 0; i < source->chains.chains; i++)
    for (size_t row = 0; row < source->draws[i].rows; row++)
      *value++ = erg_draws_row(&source->draws[i], row)[column];
}
