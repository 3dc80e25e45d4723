/* Moves that call a user's function. */
#include <math.h>
#include <string.h>

#include "bind/chain/description.h"
#include "bind/chain/moves.h"
#include "kernel/metropolis.h"

enum { FUNCTION = 1, DATA_BOX, WHAT, HELD };

typedef struct {
  erg_move move;
  erg_context *context;
  const erg_shape *shape;
  erg_shelf shelf;
  const char *what; /* the function's result, as messages call it */
  size_t held_count;
  size_t *held; /* the values that it may not change */
  double *result;
} user_move;

static lua_State *call_with_state(user_move *self, const erg_position *position, int results) {
  lua_State *L = self->context->thread;
  erg_push_shelved(L, self->shelf, FUNCTION);
  erg_push_state(L, self->shape, position->values);
  erg_push_shelved_item(L, self->shelf, DATA_BOX, 1);
  lua_call(L, 2, results);
  return L;
}

/* Putting a held value back would not do: the rest may have been drawn given the changed one. */
static void check_held(user_move *self, lua_State *L, const erg_position *position) {
  for (size_t i = 0; i < self->held_count; i++) {
    if (self->result[self->held[i]] == position->values[self->held[i]])
      continue;
    erg_push_shelved_item(L, self->shelf, HELD, (lua_Integer)i + 1);
    lua_getfield(L, -1, "name");
    luaL_error(L, "%s changes %s, which `on` or `fixed` holds still", self->what,
               lua_tostring(L, -1));
  }
}

static bool step_function(erg_move *move, erg_position *position) {
  user_move *self = (user_move *)move;
  lua_State *L = call_with_state(self, position, 1);
  erg_read_valid_state(L, -1, self->shape, self->what, self->result);
  lua_pop(L, 1);
  check_held(self, L, position);
  size_t bytes = position->size * sizeof *self->result;
  if (memcmp(position->values, self->result, bytes) != 0) {
    memcpy(position->values, self->result, bytes);
    erg_position_touch(position);
  }
  return true;
}

static bool step_proposal(erg_move *move, erg_position *position) {
  user_move *self = (user_move *)move;
  if (!erg_position_evaluate(position))
    return false;
  lua_State *L = call_with_state(self, position, 2);
  erg_read_state(L, -2, self->shape, self->what, self->result);
  if (!lua_isnil(L, -1) && lua_type(L, -1) != LUA_TNUMBER)
    luaL_error(L, "propose must return a state and the log Hastings ratio, got %s for the ratio",
               luaL_typename(L, -1));
  double log_hastings = lua_tonumber(L, -1);
  lua_pop(L, 2);
  check_held(self, L, position);

  double log_density = -INFINITY;
  if (!erg_broken_field(self->shape, self->result, true))
    log_density = position->density->eval(position->density, self->result, nullptr);
  bool invalid = !(log_density < INFINITY) || (isfinite(log_density) && isnan(log_hastings));
  double log_ratio = invalid ? NAN : log_density - position->log_density + log_hastings;
  position->tally.evaluations++;
  position->tally.invalid += invalid;
  position->report = (erg_step_report){.evaluations = 1};
  if (erg_accept(log_ratio, &position->stream, &position->report))
    erg_position_set(position, self->result, log_density);
  erg_position_count(position, self->result);
  return true;
}

static bool step_opaque(erg_move *move, erg_position *position) {
  user_move *self = (user_move *)move;
  lua_State *L = self->context->thread;
  erg_push_shelved(L, self->shelf, FUNCTION);
  lua_pushboolean(L, position->keeping);
  lua_call(L, 1, 1);
  if (position->keeping) {
    erg_position_touch(position);
    erg_read_valid_state(L, -1, self->shape, self->what, position->values);
  }
  lua_pop(L, 1);
  return true;
}

/* The description holds `call`, `what`, and in `held` an array of { index, name }. */
static erg_move *build(erg_move_builder *builder, int plan,
                       bool (*step)(erg_move *, erg_position *)) {
  lua_State *L = builder->L;
  erg_arena *arena = &builder->memory->arena;
  user_move *self = ERG_NEW(arena, user_move, 1);
  *self = (user_move){.move = {.step = step}, .context = builder->context, .shape = builder->shape};
  self->result = ERG_NEW(arena, double, self->shape ? self->shape->size : 0);
  lua_getfield(L, plan, "call");
  lua_pushvalue(L, builder->data_box);
  lua_getfield(L, plan, "what");
  self->what = lua_tostring(L, -1);
  lua_getfield(L, plan, "held");
  self->held_count = lua_rawlen(L, -1);
  self->held = ERG_NEW(arena, size_t, self->held_count);
  for (size_t i = 0; i < self->held_count; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    self->held[i] = erg_count_field(L, -1, "index") - 1;
    lua_pop(L, 1);
  }
  self->shelf = erg_shelve(L, HELD);
  lua_rawsetp(L, builder->memory->blocks, self->shelf.thread);
  builder->calls_lua = true;
  return &self->move;
}

erg_move *erg_build_function_move(erg_move_builder *builder, int plan) {
  return build(builder, plan, step_function);
}

erg_move *erg_build_proposal_move(erg_move_builder *builder, int plan) {
  return build(builder, plan, step_proposal);
}

erg_move *erg_build_opaque_move(erg_move_builder *builder, int plan) {
  return build(builder, plan, step_opaque);
}
