/* A host's log density as a target: the other side of ergodic_new_density. */
#include <math.h>
#include <string.h>

#include "bind/arrays.h"
#include "bind/context.h"
#include "bind/memory.h"
#include "bind/module.h"
#include "bind/polled.h"
#include "bind/target.h"
#include "include/ergodic.h"
#include "target/slope.h"

#define OWNER "ergodic.density_owner"

enum { MOST_DIM = 1000000 };
enum { HOSTS_VALUE = 1, OWNER_VALUE };

/* Apart from the target, whose class has no finaliser. Its user value is its arena. */
typedef struct {
  ergodic_density density;
  void *memory;
  bool released;
} owner;

typedef struct {
  erg_target target;
  const owner *owner;
} host_target;

static double eval(erg_target *target, const double *x, double *gradient) {
  const owner *self = ((host_target *)target)->owner;
  /* Another finaliser can still reach a density after its own has run. */
  if (self->released)
    return NAN;
  if (gradient)
    memset(gradient, 0, target->dim * sizeof *gradient);
  return self->density.log_density(self->memory, x, target->has_gradient ? gradient : nullptr);
}

static int release(lua_State *L) {
  owner *self = luaL_checkudata(L, 1, OWNER);
  if (!self->released && self->density.release)
    self->density.release(self->memory);
  self->released = true;
  return 0;
}

static owner *push_owner(lua_State *L, const ergodic_density *density, size_t size) {
  owner *self = lua_newuserdatauv(L, sizeof *self, 1);
  erg_lua_arena memory = erg_push_arena(L);
  *self = (owner){.density = *density, .memory = ERG_NEW(&memory.arena, char, size)};
  lua_setiuservalue(L, -2, 1);
  luaL_setmetatable(L, OWNER);
  return self;
}

/* (description, size) returns the target and its memory. */
static int new_density(lua_State *L) {
  luaL_checktype(L, 1, LUA_TLIGHTUSERDATA);
  const ergodic_density *density = lua_touserdata(L, 1);
  size_t size = (size_t)luaL_checkinteger(L, 2);
  if (!density || !density->log_density)
    return luaL_error(L, "ergodic_new_density: log_density is NULL");
  if (density->dim < 1 || density->dim > MOST_DIM)
    return luaL_error(L, "ergodic_new_density: dim must be from 1 to %d, got %I", MOST_DIM,
                      (lua_Integer)density->dim);

  host_target *self = lua_newuserdatauv(L, sizeof *self, OWNER_VALUE);
  self->target = (erg_target){eval, density->dim, density->has_gradient, density->thread_safe};
  self->owner = push_owner(L, density, size);
  lua_setiuservalue(L, -2, OWNER_VALUE);
  luaL_setmetatable(L, ERG_TARGET);
  lua_pushlightuserdata(L, self->owner->memory);
  return 2;
}

/* wrong_slope(target, x, first, stride) checks the gradient at x in the coordinates first, first +
 * stride, and so on. It returns the first that is wrong, with the slope that the gradient gives
 * and the one that the density has; or nothing. */
static int wrong_slope(lua_State *L) {
  erg_polled polled = erg_polled_of(L, erg_check_target(L, 1));
  erg_target *target = &polled.target;
  size_t first = (size_t)luaL_checkinteger(L, 3) - 1;
  size_t stride = (size_t)luaL_checkinteger(L, 4);
  erg_lua_arena memory = erg_push_arena(L);
  double *x = ERG_NEW(&memory.arena, double, 2 * target->dim);
  erg_read_numbers(L, 2, "x", x, target->dim);
  double *gradient = x + target->dim;
  double log_density = target->eval(target, x, gradient);
  for (size_t i = first; i < target->dim && isfinite(log_density); i += stride) {
    double slope = 0;
    if (erg_refutes_slope(target, x, log_density, i, gradient[i], &slope)) {
      lua_pushinteger(L, (lua_Integer)i + 1);
      lua_pushnumber(L, gradient[i]);
      lua_pushnumber(L, slope);
      return 3;
    }
  }
  return 0;
}

void erg_open_embed(lua_State *L) {
  static const luaL_Reg functions[] = {{"wrong_slope", wrong_slope}, {nullptr, nullptr}};
  static const luaL_Reg metamethods[] = {{"__gc", release}, {nullptr, nullptr}};
  erg_define_class(L, OWNER, nullptr, metamethods);
  lua_pushcfunction(L, new_density);
  lua_setfield(L, LUA_REGISTRYINDEX, ERGODIC_DENSITY_KEY);
  erg_set_functions(L, functions);
}
