/* Making targets from Lua, and evaluating them. Whatever evaluates one must run in with_streams. */
#include <math.h>

#include "bind/arrays.h"
#include "bind/chain/description.h"
#include "bind/chain/parts.h"
#include "bind/chain/shape.h"
#include "bind/context.h"
#include "bind/memory.h"
#include "bind/target.h"

enum { SHAPE = 1, DATA_BOX, LOGPRIOR, LOGLIK };

typedef struct {
  erg_target target;
  erg_context *context;
  const erg_shape *shape;
  erg_shelf shelf;
  bool has_term[2];
} closure_target;

/* Each term gets a state of its own, since it may change the one it is handed. */
static double call_term(closure_target *self, lua_State *L, int slot, const double *x) {
  erg_push_shelved(L, self->shelf, slot);
  erg_push_state(L, self->shape, x);
  erg_push_shelved_item(L, self->shelf, DATA_BOX, 1);
  lua_call(L, 2, 1);
  if (lua_type(L, -1) != LUA_TNUMBER)
    luaL_error(L, "%s must return a number, got %s", slot == LOGLIK ? "loglik" : "logprior",
               luaL_typename(L, -1));
  double term = lua_tonumber(L, -1);
  lua_pop(L, 1);
  return term;
}

static double eval_closures(erg_target *target, const double *x, double *) {
  closure_target *self = (closure_target *)target;
  erg_context *context = self->context;
  context->proposing = true;
  context->met_invalid = false;
  double total = 0;
  for (int i = 0; i < 2 && total > -INFINITY && !context->met_invalid; i++)
    if (self->has_term[i])
      total += call_term(self, context->thread, LOGPRIOR + i, x);
  context->proposing = false;
  return context->met_invalid ? NAN : total;
}

/* closure_target(shape, { data }, logprior, loglik) */
static int new_closure_target(lua_State *L) {
  const erg_shape *shape = luaL_checkudata(L, SHAPE, ERG_SHAPE);
  luaL_checktype(L, DATA_BOX, LUA_TTABLE);
  lua_settop(L, LOGLIK);
  closure_target made = {.target = {.eval = eval_closures, .dim = shape->size},
                         .context = erg_context_of(L),
                         .shape = shape,
                         .has_term = {!lua_isnil(L, LOGPRIOR), !lua_isnil(L, LOGLIK)}};
  made.shelf = erg_shelve(L, LOGLIK);
  *(closure_target *)lua_newuserdatauv(L, sizeof made, 1) = made;
  lua_insert(L, 1);
  lua_setiuservalue(L, 1, 1);
  luaL_setmetatable(L, ERG_TARGET);
  return 1;
}

/* unconstrained_target(density, blocks, values, with_jacobian) */
static int new_unconstrained_target(lua_State *L) {
  erg_target *density = erg_check_target(L, 1);
  lua_settop(L, 4);
  erg_unconstrained *view = lua_newuserdatauv(L, sizeof *view, 1);
  erg_lua_arena memory = erg_push_arena(L);
  erg_blocks blocks = erg_check_blocks(L, 2, density->dim, &memory.arena);
  *view = erg_unconstrained_of(&memory.arena, density, blocks);
  view->jacobian = lua_toboolean(L, 4);
  erg_read_numbers(L, 3, "values", view->values, density->dim);
  lua_pushvalue(L, 1);
  lua_setfield(L, memory.blocks, "density");
  lua_setiuservalue(L, -2, 1);
  luaL_setmetatable(L, ERG_TARGET);
  return 1;
}

/* target_traits(value) returns the dimension, whether it has a gradient and whether threads may
 * evaluate it; or nothing if the value is no target. */
static int target_traits(lua_State *L) {
  const erg_target *target = luaL_testudata(L, 1, ERG_TARGET);
  if (!target)
    return 0;
  lua_pushinteger(L, (lua_Integer)target->dim);
  lua_pushboolean(L, target->has_gradient);
  lua_pushboolean(L, target->thread_safe);
  return 3;
}

/* log_density(target, x, with_gradient) */
static int log_density(lua_State *L) {
  erg_target *target = erg_check_target(L, 1);
  bool with_gradient = lua_toboolean(L, 3);
  erg_lua_arena memory = erg_push_arena(L);
  double *x = ERG_NEW(&memory.arena, double, 2 * target->dim);
  double *gradient = with_gradient ? x + target->dim : nullptr;
  erg_read_numbers(L, 2, "x", x, target->dim);
  lua_pushnumber(L, target->eval(target, x, gradient));
  if (gradient)
    erg_push_numbers(L, gradient, target->dim);
  return gradient ? 2 : 1;
}

/* The arguments (blocks, values) that the next two functions share. */
typedef struct {
  erg_blocks blocks;
  double *values;
  size_t size;
  double *x;
  size_t dim;
} conversion;

static conversion check_conversion(lua_State *L) {
  erg_lua_arena memory = erg_push_arena(L);
  conversion made = {};
  made.values = erg_check_numbers(L, 2, "values", &memory.arena, &made.size);
  made.blocks = erg_check_blocks(L, 1, made.size, &memory.arena);
  made.dim = erg_blocks_dim(made.blocks);
  made.x = ERG_NEW(&memory.arena, double, made.dim);
  return made;
}

/* constrain(blocks, values, x) returns a copy of the values with the blocks moved to x. */
static int constrain(lua_State *L) {
  conversion both = check_conversion(L);
  erg_read_numbers(L, 3, "x", both.x, both.dim);
  erg_constrain_blocks(both.blocks, both.x, both.values);
  erg_push_numbers(L, both.values, both.size);
  return 1;
}

/* unconstrain(blocks, values) */
static int unconstrain(lua_State *L) {
  conversion both = check_conversion(L);
  erg_unconstrain_blocks(both.blocks, both.values, both.x);
  erg_push_numbers(L, both.x, both.dim);
  return 1;
}

void erg_open_targets(lua_State *L) {
  static const luaL_Reg functions[] = {{"closure_target", new_closure_target},
                                       {"unconstrained_target", new_unconstrained_target},
                                       {"target_traits", target_traits},
                                       {"log_density", log_density},
                                       {"constrain", constrain},
                                       {"unconstrain", unconstrain},
                                       {nullptr, nullptr}};
  erg_define_class(L, ERG_TARGET, nullptr, nullptr);
  erg_set_functions(L, functions);
}
