/* Compiled paths as targets for the kernels. */
#include <math.h>
#include <string.h>

#include "bind/arrays.h"
#include "bind/memory.h"
#include "bind/record/path.h"
#include "bind/target.h"

#define GUARDED_KEY "ergodic.guarded_targets"

/* A target's user values. */
enum { BLOCKS = 1, PATH, FIND };

typedef struct {
  erg_target target;
  erg_machine machine;  /* without guards */
  const erg_path *path; /* with guards: the one that held last */
  erg_context *context;
  size_t rejections; /* evaluations that were not finite */
} compiled_target;

static double counted(compiled_target *self, double value) {
  self->rejections += !isfinite(value);
  return value;
}

static double eval_unguarded(erg_target *target, const double *x, double *gradient) {
  compiled_target *self = (compiled_target *)target;
  return counted(self, self->machine.run(&self->machine, x, gradient));
}

/* Asks Lua for the path that holds at x. It may answer with the density itself. */
static bool switch_path(compiled_target *self, const double *x, double *value) {
  lua_State *L = self->context->thread;
  luaL_checkstack(L, 6, nullptr);
  int top = lua_gettop(L);
  lua_getfield(L, LUA_REGISTRYINDEX, GUARDED_KEY);
  lua_rawgetp(L, -1, self);
  lua_getiuservalue(L, -1, FIND);
  erg_push_numbers(L, x, self->target.dim);
  lua_call(L, 1, 1);
  *value = lua_tonumber(L, -1);
  const erg_path *path = luaL_testudata(L, -1, ERG_PATH);
  if (path) {
    self->path = path;
    lua_setiuservalue(L, -2, PATH);
  }
  lua_settop(L, top);
  return path != nullptr;
}

static double eval_guarded(erg_target *target, const double *x, double *gradient) {
  compiled_target *self = (compiled_target *)target;
  double value = 0;
  if (erg_path_holds(self->path, x) || switch_path(self, x, &value))
    return counted(self, self->path->density.run(&self->path->density, x, gradient));
  /* Hamiltonian kernels stay exact with any force that depends on the position alone. */
  if (gradient)
    memset(gradient, 0, target->dim * sizeof *gradient);
  return counted(self, value);
}

/* Lets eval_guarded find the userdata on top of the stack, without keeping it alive. */
static void register_guarded(lua_State *L, const compiled_target *self) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, GUARDED_KEY);
  lua_pushliteral(L, "v");
  lua_setfield(L, -2, "__mode");
  lua_pushvalue(L, -1);
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -2);
  lua_rawsetp(L, -2, self);
  lua_pop(L, 1);
}

/* path:target(find), where find(x) returns another path or a log density. */
int erg_path_target(lua_State *L) {
  const erg_path *path = luaL_checkudata(L, 1, ERG_PATH);
  luaL_checktype(L, 2, LUA_TFUNCTION);
  const erg_program *program = path->density.program;
  bool guarded = path->guards.program != nullptr;
  compiled_target *self = lua_newuserdatauv(L, sizeof *self, FIND);
  erg_lua_arena memory = erg_push_arena(L);
  *self = (compiled_target){
      .target = {.eval = guarded ? eval_guarded : eval_unguarded,
                 .dim = program->dim,
                 .has_gradient = true,
                 .thread_safe = !guarded},
      .path = path,
      .context = erg_context_of(L),

  };
  if (!guarded)
    self->machine = erg_machine_for(program, ERG_PADDING, &memory.arena);
  lua_setiuservalue(L, -2, BLOCKS);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, PATH);
  lua_pushvalue(L, 2);
  lua_setiuservalue(L, -2, FIND);
  if (guarded)
    register_guarded(L, self);
  luaL_setmetatable(L, ERG_TARGET);
  return 1;
}

int erg_target_rejections(lua_State *L) {
  const erg_target *target = erg_check_target(L, 1);
  luaL_argcheck(L, target->eval == eval_guarded || target->eval == eval_unguarded, 1,
                "not a compiled target");
  lua_pushinteger(L, (lua_Integer)((const compiled_target *)target)->rejections);
  return 1;
}
