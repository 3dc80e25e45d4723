/* What lua/ergodic/compile/ calls. */
#include <math.h>

#include "bind/fields.h"
#include "bind/module.h"
#include "bind/record/path.h"

/* Half a minute of Lua; few densities that long could be sampled at all. */
enum { MOST_INSTRUCTIONS = 500000000 };

static erg_recorder *record(lua_State *L, erg_trial trial) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  luaL_checktype(L, 2, LUA_TTABLE);
  luaL_checktype(L, 3, LUA_TTABLE);
  luaL_argcheck(L, lua_rawlen(L, 2) < ERG_GRAPH_LIMIT, 2, "too many parameters");
  return erg_record(L, 1, 2, 3, trial);
}

/* Returns nil and the two values on top of the stack. */
static int fail(lua_State *L) {
  luaL_pushfail(L);
  lua_insert(L, -3);
  return 3;
}

/* record_path(f, x, discrete) returns a table about the path through x, or nil, a reason, and
 * whether the reason is an error that the density raised. */
static int record_path(lua_State *L) {
  erg_recorder *recorder = record(L, (erg_trial){.most_instructions = MOST_INSTRUCTIONS});
  if (!recorder)
    return fail(L);
  lua_createtable(L, 0, 6);
  if (!erg_push_path(L, recorder)) {
    lua_pushliteral(L, "the density is too large to compile");
    lua_pushboolean(L, false);
    return fail(L);
  }
  lua_setfield(L, -2, "path");
  erg_set_count_field(L, "guards", recorder->guards.count);
  erg_set_count_field(L, "comparisons", recorder->comparisons);
  erg_set_count_field(L, "branches", recorder->branches.count);
  erg_set_count_field(L, "roundings", recorder->roundings);
  erg_set_count_field(L, "instructions", recorder->instructions);
  lua_pushboolean(L, recorder->builder.has_walls);
  lua_setfield(L, -2, "has_walls");
  lua_pushstring(L, recorder->guard_position);
  lua_setfield(L, -2, "guard_position");
  return 1;
}

/* record_flipped(f, x, discrete, comparison, most_instructions) returns the density when that
 * comparison is turned round, or nothing. */
static int record_flipped(lua_State *L) {
  erg_trial trial = {(size_t)luaL_checkinteger(L, 4), (size_t)luaL_checkinteger(L, 5)};
  erg_recorder *recorder = record(L, trial);
  if (!recorder)
    return 0;
  lua_pushnumber(L, recorder->result.number);
  return 1;
}

/* call_density(f, x) calls a density as a sampler would: an invalid parameter gives NaN. */
static int call_density(lua_State *L) {
  erg_context *context = erg_context_of(L);
  erg_context outer = *context;
  context->proposing = true;
  context->met_invalid = false;
  lua_settop(L, 2);
  int status = lua_pcall(L, 1, 1, 0);
  bool met_invalid = context->met_invalid;
  context->proposing = outer.proposing;
  context->met_invalid = outer.met_invalid;
  if (status != LUA_OK)
    return lua_error(L);
  if (met_invalid)
    lua_pushnumber(L, NAN);
  return 1;
}

void erg_open_record(lua_State *L) {
  static const luaL_Reg functions[] = {{"record_path", record_path},
                                       {"record_flipped", record_flipped},
                                       {"call_density", call_density},
                                       {"rejections", erg_target_rejections},

                                       {nullptr, nullptr}};
  erg_define_stand_ins(L);
  erg_define_paths(L);
  erg_set_functions(L, functions);
}
