#include "bind/chain/moves.h"

#include <string.h>

#include "bind/fields.h"

/* The Lua side limits the nesting. */
static erg_move *build_scan(erg_move_builder *builder, int plan) {
  lua_State *L = builder->L;
  erg_arena *arena = &builder->memory->arena;
  lua_getfield(L, plan, "parts");
  size_t count = lua_rawlen(L, -1);
  erg_move **parts = ERG_NEW(arena, erg_move *, count);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    parts[i] = erg_build_move(builder, lua_gettop(L));
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  return erg_scan_move(arena, parts, count, erg_flag_field(L, plan, "random"));
}

erg_move *erg_build_move(erg_move_builder *builder, int plan) {
  static const struct {
    const char *kind;
    erg_move *(*build)(erg_move_builder *builder, int plan);
  } moves[] = {{"gibbs", build_scan},
               {"function", erg_build_function_move},
               {"proposal", erg_build_proposal_move},
               {"opaque", erg_build_opaque_move}};
  lua_State *L = builder->L;
  luaL_checkstack(L, LUA_MINSTACK, nullptr);
  lua_getfield(L, plan, "kind");
  const char *kind = luaL_checkstring(L, -1);
  lua_pop(L, 1); /* the plan keeps it */
  for (size_t i = 0; i < sizeof moves / sizeof *moves; i++)
    if (strcmp(kind, moves[i].kind) == 0)
      return moves[i].build(builder, plan);
  return erg_build_kernel_move(builder, plan, kind);
}
