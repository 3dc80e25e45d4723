/* What the module knows about one Lua state. It lives in the registry, so reloading the module
 * keeps it, and every C function has it as its first upvalue. */
#ifndef ERG_BIND_CONTEXT_H
#define ERG_BIND_CONTEXT_H

#include <lauxlib.h>
#include <lua.h>

#include "base/stream.h"

typedef struct erg_recorder erg_recorder;

typedef struct {
  erg_stream stream;      /* the current stream */
  erg_stream *lua_random; /* the state of math.random, or nullptr if the host has none */
  /* The Lua thread inside the innermost erg_call_with_streams: where a target calls closures. */
  lua_State *thread;
  /* While a sampler evaluates a proposal, an invalid parameter raises no error: the function that
   * meets it sets `met_invalid` and returns NaN. */
  bool proposing;
  bool met_invalid;
  erg_recorder *recorder; /* set while a density is being recorded */
  uint64_t recordings;
} erg_context;

static inline erg_context *erg_context_of(lua_State *L) {
  return lua_touserdata(L, lua_upvalueindex(1));
}

/* Pushes the state's context, making it on first use. */
erg_context *erg_push_context(lua_State *L);

/* Sets functions in the table on top of the stack, with the context as their upvalue. */
void erg_set_functions(lua_State *L, const luaL_Reg *functions);

/* Makes or refreshes the metatable `name`. Its methods are reached through __index, and Lua code
 * cannot get at the metatable itself. Either list may be nullptr. */
void erg_define_class(lua_State *L, const char *name, const luaL_Reg *methods,
                      const luaL_Reg *metamethods);

/* Runs a few hundred Lua instructions, so that Ctrl-C and a host's count hook can stop a C loop.
 * Call it about every 100 microseconds of work. It may not return. */
void erg_poll(lua_State *L);

#endif
