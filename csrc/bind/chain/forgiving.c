#include "bind/chain/forgiving.h"

#include <math.h>

enum { MOST_ERRORS = 4096, MOST_INSTRUCTIONS = 20000000, INSTRUCTIONS_PER_POLL = 200 };

typedef struct {
  erg_target *target;
  const double *x;
  double *gradient;
  double value;
} evaluation;

static int evaluate(lua_State *L) {
  evaluation *call = lua_touserdata(L, 1);
  call->value = call->target->eval(call->target, call->x, call->gradient);
  return 0;
}

/* The error is the thread itself, which no model raises. */
static void lose_patience(lua_State *L, lua_Debug *) {
  lua_pushthread(L);
  lua_error(L);
}

/* Returns false with the error on the stack. */
static bool attempt(erg_forgiving *self, evaluation *call) {
  lua_State *L = self->L;
  if (self->impatient && !lua_gethook(L))
    lua_sethook(L, lose_patience, LUA_MASKCOUNT, MOST_INSTRUCTIONS);
  lua_pushcfunction(L, evaluate);
  lua_pushlightuserdata(L, call);
  int status = lua_pcall(L, 1, 0, 0);
  if (lua_gethook(L) == lose_patience)
    lua_sethook(L, nullptr, 0, 0);
  self->context->proposing = false;
  if (status == LUA_ERRMEM)
    lua_error(L);
  return status == LUA_OK;
}

/* A hook that keeps raising looks like the model's own error, until it fires outside the model. */
static void let_hook_fire(lua_State *L) {
  for (int left = lua_gethookcount(L); lua_gethook(L) && left >= 0; left -= INSTRUCTIONS_PER_POLL)
    erg_poll(L);
}

/* Takes the error off the stack, or raises it. */
static void forgive(erg_forgiving *self, evaluation *call) {
  lua_State *L = self->L;
  int first = lua_gettop(L);
  if (lua_tothread(L, first) == L) {
    self->errors += MOST_ERRORS / 4;
  } else if (attempt(self, call) || (lua_isstring(L, first) && !lua_rawequal(L, first, -1))) {
    lua_settop(L, first);
    lua_error(L);
  }
  lua_settop(L, first - 1);
  self->errors++;
  if ((self->errors & (self->errors - 1)) == 0)
    let_hook_fire(L);
}

static double eval(erg_target *target, const double *x, double *gradient) {
  erg_forgiving *self = (erg_forgiving *)target;
  if (self->inner->thread_safe)
    return self->inner->eval(self->inner, x, gradient);
  evaluation call = {self->inner, x, gradient, NAN};
  if (self->errors < MOST_ERRORS && !attempt(self, &call))
    forgive(self, &call);
  return call.value;
}

erg_forgiving erg_forgiving_of(lua_State *L, erg_target *inner, bool impatient) {
  return (erg_forgiving){.target = {eval, inner->dim, inner->has_gradient, false},
                         .inner = inner,
                         .L = L,
                         .context = erg_context_of(L),
                         .impatient = impatient};
}
