#include "bind/chain/description.h"

erg_block erg_check_constraint(lua_State *L, int table, size_t size) {
  static const char *const constraints[] = {"real",    "above",   "below",    "interval",
                                            "ordered", "simplex", "discrete", nullptr};
  erg_block block = {.constraint = erg_option_field(L, table, "constraint", constraints),
                     .offset = erg_count_field(L, table, "offset"),
                     .count = erg_count_field(L, table, "count"),
                     .lo = erg_number_field(L, table, "lo", 0),
                     .hi = erg_number_field(L, table, "hi", 0)};
  if (block.count > size || block.offset > size - block.count)
    luaL_error(L, "the state has more numbers than the density takes");
  return block;
}

erg_blocks erg_check_blocks(lua_State *L, int table, size_t size, erg_arena *arena) {
  table = lua_absindex(L, table);
  size_t count = lua_rawlen(L, table);
  erg_block *blocks = ERG_NEW(arena, erg_block, count);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, table, (lua_Integer)i + 1);
    blocks[i] = erg_check_constraint(L, -1, size);
    lua_pop(L, 1);
  }
  return (erg_blocks){blocks, count};
}
