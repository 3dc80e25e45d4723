/* Making engines take steps. */
#include <math.h>

#include "bind/chain/engine.h"
#include "bind/chain/parts.h"
#include "bind/memory.h"
#include "chain/crew.h"

typedef struct {
  lua_State *L;
  bool raised; /* the error is on top of the stack */
} poller;

static int poll_now(lua_State *L) {
  erg_poll(L);
  return 0;
}

/* An error must wait until the threads have ended. */
static bool poll_protected(void *context) {
  poller *self = context;
  lua_pushcfunction(self->L, poll_now);
  self->raised = lua_pcall(self->L, 0, 0, 0) != LUA_OK;
  return !self->raised;
}

static void run_shift(lua_State *L, erg_shift shift) {
  poller host = {.L = L};
  shift.poll = poll_protected;
  shift.context = &host;
  erg_run_shift(&shift);
  if (host.raised)
    lua_error(L);
  for (size_t i = 0; i < shift.count; i++)
    if (shift.chains[i]->failed)
      luaL_error(L,
                 "a function of the kernel returned a state where the log density is %s, so it "
                 "disagrees with logprior and loglik",
                 isnan(shift.chains[i]->position.log_density) ? "NaN" : "infinite");
}

static size_t at_most_capacity(size_t rows, const erg_draws *draws) {
  return draws && draws->capacity < rows ? draws->capacity : rows;
}

/* run_engines(engines, until, seconds, threads [, rows]), inside with_streams. Several engines must
 * all be thread-safe. An engine pauses when its draws have `rows` rows, or no more room. */
static int run_engines(lua_State *L) {
  erg_shift shift = {.count = lua_rawlen(L, 1),
                     .until = (size_t)luaL_checkinteger(L, 2),
                     .seconds = luaL_checknumber(L, 3),
                     .threads = (size_t)luaL_checkinteger(L, 4)};
  size_t rows = (size_t)luaL_optinteger(L, 5, LUA_MAXINTEGER);
  luaL_argcheck(L, shift.threads <= ERG_MOST_THREADS, 4, "too many threads");
  shift.chains = lua_newuserdatauv(L, shift.count * sizeof(erg_chain *), 0);
  for (size_t i = 0; i < shift.count; i++) {
    lua_rawgeti(L, 1, (lua_Integer)i + 1);
    erg_engine *engine = erg_check_engine(L, -1);
    lua_pop(L, 1);
    luaL_argcheck(L, engine->thread_safe || shift.count == 1, 1, "not thread-safe");
    engine->chain.most_rows =
        at_most_capacity(at_most_capacity(rows, engine->chain.draws), engine->chain.proposals);
    erg_set_current_streams(engine->context, &engine->streams);
    shift.chains[i] = &engine->chain;
  }
  run_shift(L, shift);
  return 0;
}

/* derive(engine, shape, f, data), inside with_streams, completes the engine's new draws. */
static int derive(lua_State *L) {
  erg_engine *engine = erg_check_engine(L, 1);
  const erg_shape *shape = luaL_checkudata(L, 2, ERG_SHAPE);
  const erg_draws *draws = engine->chain.draws;
  lua_settop(L, 4);
  erg_set_current_streams(engine->context, &engine->derived_streams);
  for (; engine->derived_rows < draws->rows; engine->derived_rows++) {
    double *values = erg_draws_row(draws, engine->derived_rows) + engine->chain.sampler_columns;
    lua_pushvalue(L, 3);
    erg_push_state(L, engine->shape, values);
    lua_pushvalue(L, 4);
    lua_call(L, 2, 1);
    erg_read_state(L, -1, shape, "the result of derived", values + engine->shape->size);
    lua_pop(L, 1);
    engine->derived_streams = erg_current_streams(engine->context);
  }
  return 0;
}

/* walk(engine, state, steps), inside with_streams, returns the state after steps that draw from the
 * current streams, or nothing if the density at `state` is not finite. */
static int walk(lua_State *L) {
  erg_engine *engine = erg_check_engine(L, 1);
  erg_chain *chain = &engine->chain;
  erg_position *position = &chain->position;
  erg_position_touch(position);
  erg_read_valid_state(L, 2, engine->shape, "the state", position->values);
  if (position->density && !erg_position_evaluate(position)) {
    /* A simulator may round onto a bound, where a right density is infinite. */
    if (!erg_broken_field(engine->shape, position->values, true))
      return 0;
    erg_push_state(L, engine->shape, position->values);
    return 1;
  }
  position->stream = erg_stream_derive(erg_stream_bits(&engine->context->stream), "", 0);
  size_t until = chain->steps + (size_t)luaL_checkinteger(L, 3);
  run_shift(L, (erg_shift){.chains = &chain, .count = 1, .until = until, .seconds = INFINITY});
  erg_push_state(L, engine->shape, position->values);
  return 1;
}

static void set_busy(lua_State *L, bool busy) {
  lua_pushboolean(L, busy);
  lua_setfield(L, 1, "busy");
}

/* while_busy(owner, f, ...) calls f with owner.busy set. In Lua, a hook could raise an error just
 * before the flag is cleared. */
static int while_busy(lua_State *L) {
  luaL_checkany(L, 2);
  set_busy(L, true);
  int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
  luaL_checkstack(L, 2, nullptr);
  set_busy(L, false);
  return status == LUA_OK ? lua_gettop(L) - 1 : lua_error(L);
}

void erg_open_running(lua_State *L) {
  static const luaL_Reg functions[] = {{"run_engines", run_engines},
                                       {"derive", derive},
                                       {"walk", walk},
                                       {"while_busy", while_busy},
                                       {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
