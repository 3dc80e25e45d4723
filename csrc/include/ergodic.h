/* ergodic's interface for C and C++: loading it from libergodic.a, and handing it a log density.
 *
 * In C++, include <lua.hpp> first. */
#ifndef ERGODIC_H
#define ERGODIC_H

#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In libergodic.a. Makes `require "ergodic"` work without any file. It may raise a Lua error when
 * memory runs out. */
__attribute__((visibility("default"))) void ergodic_preload(lua_State *L);

/* In libergodic.a, for a state that has no `require`:
 *
 *     luaL_requiref(L, "ergodic", luaopen_ergodic, 0);
 */
__attribute__((visibility("default"))) int luaopen_ergodic(lua_State *L);

typedef struct {
  /* How many numbers are in a state. */
  size_t dim;
  /* Returns the log density at x: -INFINITY outside the support, NaN for a point that is to be
   * rejected and counted. x holds constrained values, in the order of `fit.names`. Unless
   * `gradient` is NULL, it holds `dim` zeros, to which the derivatives are to be added. The
   * function must return, and must not use the Lua state. */
  double (*log_density)(void *memory, const double *x, double *gradient);
  /* If false, `gradient` is always NULL. */
  bool has_gradient;
  /* If true, separate densities may be evaluated at once, on threads of ergodic's. One density is
   * never evaluated twice at once, so its memory may hold scratch space. */
  bool thread_safe;
  /* Optional. Called exactly once, on the thread that runs Lua, when the density is collected or
   * the state is closed. The memory may still be zero if an error came before it was filled. */
  void (*release)(void *memory);
} ergodic_density;

/* Where the loaded module keeps its side of ergodic_new_density. The number changes with the
 * struct above. */
#define ERGODIC_DENSITY_KEY "ergodic.new_density.1"

/* Pushes a new density, for a model's `target` to return, and returns its memory: `size` zeroed
 * bytes, aligned to 64, which Lua owns and never moves. The description is copied. The density's
 * user value 1 is free, to keep alive any Lua value that the memory points into.
 *
 * It needs no linking, only that ergodic has been loaded in this state. It may raise a Lua error,
 * so acquire what `release` gives back only after it has returned. */
static inline void *ergodic_new_density(lua_State *L, const ergodic_density *density, size_t size) {
  luaL_checkstack(L, 3, NULL);
  if (lua_getfield(L, LUA_REGISTRYINDEX, ERGODIC_DENSITY_KEY) != LUA_TFUNCTION)
    luaL_error(L, "ergodic is not loaded, or is not the version of this program's ergodic.h");
  lua_pushlightuserdata(L, (void *)density);
  lua_pushinteger(L, (lua_Integer)size);
  lua_call(L, 2, 2);
  void *memory = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return memory;
}

#ifdef __cplusplus
}
#endif

#endif
