/* What lua/ergodic/compile/ calls. */
#include <math.h>

#include "bind/module.h"
#include "bind/record/path.h"

/* Ten thousand million instructions: only a loop that stand-ins keep from ending gets there. */
enum { MOST_TICKS = 10000000 };

static lua_Integer integer_field(lua_State *L, int index, const char *name) {
  lua_getfield(L, index, name);
  lua_Integer value = lua_isboolean(L, -1) ? lua_toboolean(L, -1) : lua_tointeger(L, -1);
  lua_pop(L, 1);
  return value;
}

static void set_count(lua_State *L, const char *name, size_t count) {
  lua_pushinteger(L, (lua_Integer)count);
  lua_setfield(L, -2, name);
}

static erg_recorder *record(lua_State *L, erg_trial trial) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  luaL_checktype(L, 2, LUA_TTABLE);
  luaL_checktype(L, 3, LUA_TTABLE);
  luaL_argcheck(L, lua_rawlen(L, 2) < ERG_GRAPH_LIMIT, 2, "too many parameters");
  return erg_record(L, 1, 2, 3, trial);
}

static int fail(lua_State *L) {
  luaL_pushfail(L);
  lua_insert(L, -2);
  return 2;
}

/* record_path(f, x, discrete) returns a table about the path through x, or nil and a reason. */
static int record_path(lua_State *L) {
  erg_recorder *recorder = record(L, (erg_trial){.most_ticks = MOST_TICKS});
  if (!recorder)
    return fail(L);
  lua_createtable(L, 0, 6);
  if (!erg_push_path(L, recorder)) {
    lua_pushliteral(L, "the density is too large to compile");
    return fail(L);
  }
  lua_setfield(L, -2, "path");
  set_count(L, "guards", recorder->guards.count);
  set_count(L, "comparisons", recorder->comparisons);
  set_count(L, "branches", recorder->branches.count);
  set_count(L, "clamp_trials", (size_t)recorder->clamp_trials);
  set_count(L, "ticks", recorder->ticks);
  if (recorder->comparison_position[0]) {
    lua_pushstring(L, recorder->comparison_position);
    lua_setfield(L, -2, "guard_position");
  }
  lua_pushstring(L, recorder->choice_position);
  lua_setfield(L, -2, "clamp_position");
  return 1;
}

/* record_trial(f, x, discrete, trial) returns the density of the bent run, or nil. */
static int record_trial(lua_State *L) {
  luaL_checktype(L, 4, LUA_TTABLE);
  erg_trial trial = {.clamps = (int)integer_field(L, 4, "clamps"),
                     .hide_constants = integer_field(L, 4, "hide_constants"),
                     .flipped_guard = (size_t)integer_field(L, 4, "flipped_guard"),
                     .most_ticks = (size_t)integer_field(L, 4, "most_ticks")};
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
                                       {"record_trial", record_trial},
                                       {"call_density", call_density},
                                       {"rejected_point", erg_rejected_point},
                                       {NULL, NULL}};
  erg_define_stand_ins(L);
  erg_define_paths(L);
  erg_set_functions(L, functions);
}
