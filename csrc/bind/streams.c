#include "bind/streams.h"

#include "bind/module.h"

erg_streams erg_streams_derive(uint64_t seed, const char *purpose, uint64_t number) {
  erg_streams streams = {.own = erg_stream_derive(seed, purpose, number)};
  uint64_t lua_seed = erg_stream_bits(&streams.own);
  streams.lua_random = erg_stream_derive(lua_seed, "", erg_stream_bits(&streams.own));
  return streams;
}

erg_streams erg_current_streams(const erg_context *context) {
  erg_streams streams = {.own = context->stream};
  if (context->lua_random)
    streams.lua_random = *context->lua_random;
  return streams;
}

void erg_set_current_streams(erg_context *context, const erg_streams *streams) {
  context->stream = streams->own;
  if (context->lua_random)
    *context->lua_random = streams->lua_random;
}

void erg_call_with_streams(lua_State *L, erg_context *context, erg_streams *streams, int arguments,
                           int results) {
  erg_context outer = *context;
  erg_streams outer_streams = erg_current_streams(context);
  erg_set_current_streams(context, streams);
  context->thread = L;
  context->proposing = false;
  context->recorder = nullptr;

  int status = lua_pcall(L, arguments, results, 0);

  *streams = erg_current_streams(context);
  outer.recordings = context->recordings;
  *context = outer;
  erg_set_current_streams(context, &outer_streams);
  if (status != LUA_OK)
    lua_error(L);
}

static erg_streams derive_from_arguments(lua_State *L) {
  uint64_t seed = (uint64_t)luaL_checkinteger(L, 1);
  const char *purpose = luaL_checkstring(L, 2);
  return erg_streams_derive(seed, purpose, (uint64_t)luaL_optinteger(L, 3, 0));
}

/* streams(seed, purpose [, number]) */
static int new_streams(lua_State *L) {
  erg_streams derived = derive_from_arguments(L);
  erg_streams *streams = lua_newuserdatauv(L, sizeof *streams, 0);
  *streams = derived;
  luaL_setmetatable(L, ERG_STREAMS);
  return 1;
}

/* with_streams(streams, f, ...) returns what f does. */
static int with_streams(lua_State *L) {
  erg_streams *streams = luaL_checkudata(L, 1, ERG_STREAMS);
  luaL_checkany(L, 2);
  erg_call_with_streams(L, erg_context_of(L), streams, lua_gettop(L) - 2, LUA_MULTRET);
  return lua_gettop(L) - 1;
}

/* with_current_streams(f, ...) is with_streams on the streams that are current already. */
static int with_current_streams(lua_State *L) {
  erg_context *context = erg_context_of(L);
  erg_streams streams = erg_current_streams(context);
  luaL_checkany(L, 1);
  erg_call_with_streams(L, context, &streams, lua_gettop(L) - 1, LUA_MULTRET);
  erg_set_current_streams(context, &streams);
  return lua_gettop(L);
}

/* switch_streams(seed, purpose [, number]), for use inside with_streams. */
static int switch_streams(lua_State *L) {
  erg_streams streams = derive_from_arguments(L);
  erg_set_current_streams(erg_context_of(L), &streams);
  return 0;
}

/* A seed from the current stream. It has 53 bits, so it survives being held as a float. */
static int fresh_seed(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)(erg_stream_bits(&erg_context_of(L)->stream) >> 11));
  return 1;
}

static int seed(lua_State *L) {
  int is_whole = 0;
  lua_Integer number = lua_tointegerx(L, 1, &is_whole);
  if (!is_whole)
    return luaL_error(L, "mc.seed: the seed must be a whole number of 64 bits, got %s",
                      lua_isnumber(L, 1) ? lua_tostring(L, 1) : luaL_typename(L, 1));
  erg_context_of(L)->stream = erg_stream_derive((uint64_t)number, "seed", 0);
  return 0;
}

void erg_open_streams(lua_State *L) {
  static const luaL_Reg functions[] = {{"streams", new_streams},
                                       {"with_streams", with_streams},
                                       {"with_current_streams", with_current_streams},
                                       {"fresh_seed", fresh_seed},
                                       {"switch_streams", switch_streams},
                                       {"seed", seed},
                                       {nullptr, nullptr}};
  erg_define_class(L, ERG_STREAMS, nullptr, nullptr);
  erg_set_functions(L, functions);
}
