#include "bind/chain/engine.h"

#include "bind/arrays.h"
#include "bind/chain/description.h"
#include "bind/chain/moves.h"
#include "bind/chain/parts.h"
#include "bind/draws.h"
#include "bind/target.h"
#include "kernel/nuts.h"

enum { MEMORY = 1, DESCRIPTION };

erg_engine *erg_check_engine(lua_State *L, int index) {
  erg_engine *engine = luaL_checkudata(L, index, ERG_ENGINE);
  erg_chain_recover(&engine->chain);
  return engine;
}

static void remember_streams(erg_chain *chain) {
  erg_engine *engine = (erg_engine *)chain;
  engine->streams = erg_current_streams(engine->context);
}

static void build_move(lua_State *L, erg_engine *engine, erg_lua_arena *memory) {
  erg_chain *chain = &engine->chain;
  erg_target *density = chain->position.density;
  lua_getfield(L, 1, "data_box");
  erg_move_builder builder = {.L = L,
                              .context = engine->context,
                              .memory = memory,
                              .data_box = lua_gettop(L),
                              .shape = engine->shape,
                              .density = density,
                              .prior = erg_object_field(L, 1, "prior", ERG_DRAWS),
                              .warmup = chain->warmup};
  lua_getfield(L, 1, "move");
  chain->move = erg_build_move(&builder, lua_gettop(L));
  if (chain->sampler_columns == ERG_NUTS_COLUMNS) {
    engine->nuts = builder.nuts;
    engine->nuts_dim = erg_count_field(L, -1, "dim");
  }
  lua_pop(L, 2);
  engine->thread_safe = !builder.calls_lua && density && density->thread_safe;
  chain->on_commit = engine->thread_safe ? nullptr : remember_streams;
}

static void seed_streams(erg_engine *engine, uint64_t seed, uint64_t id) {
  engine->chain.position.stream = erg_stream_derive(seed, "chain", id);
  engine->streams = erg_streams_derive(seed, "closures", id);
  engine->derived_streams = erg_streams_derive(seed, "derived", id);
}

/* engine{ move, data_box, seed, id, warmup, thin, sampler_columns, shape?, density?, prior?,
 * audited?, draws?, proposals? }. The engine keeps the table, which must not change. */
static int new_engine(lua_State *L) {
  lua_settop(L, 1);
  erg_engine *engine = lua_newuserdatauv(L, sizeof *engine, 2);
  *engine = (erg_engine){.context = erg_context_of(L),
                         .shape = erg_object_field(L, 1, "shape", ERG_SHAPE)};
  erg_lua_arena memory = erg_push_arena(L);
  erg_chain *chain = &engine->chain;
  size_t size = engine->shape ? engine->shape->size : 0;
  size_t id = erg_count_field(L, 1, "id");
  erg_chain_init(chain, &memory.arena, erg_object_field(L, 1, "density", ERG_TARGET), size);
  chain->warmup = erg_count_field(L, 1, "warmup");
  chain->thin = erg_count_field(L, 1, "thin");
  chain->sampler_columns = erg_count_field(L, 1, "sampler_columns");
  chain->draws = erg_object_field(L, 1, "draws", ERG_DRAWS);
  chain->proposals = erg_object_field(L, 1, "proposals", ERG_DRAWS);
  if (chain->proposals)
    chain->position.proposal = ERG_NEW(&memory.arena, double, size);
  if (erg_flag_field(L, 1, "audited"))
    chain->audit = erg_audit_new(&memory.arena, size, id);
  seed_streams(engine, erg_count_field(L, 1, "seed"), id);
  build_move(L, engine, &memory);
  erg_chain_commit(chain);

  lua_setiuservalue(L, 2, MEMORY);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, 2, DESCRIPTION);
  luaL_setmetatable(L, ERG_ENGINE);
  return 1;
}

/* These two only read what is committed, so a closure may call them in the middle of a step. */

static int steps(lua_State *L) {
  const erg_engine *engine = luaL_checkudata(L, 1, ERG_ENGINE);
  lua_pushinteger(L, (lua_Integer)engine->chain.steps);
  return 1;
}

static int values(lua_State *L) {
  const erg_engine *engine = luaL_checkudata(L, 1, ERG_ENGINE);
  erg_push_numbers(L, engine->chain.committed.values, engine->chain.position.size);
  return 1;
}

/* engine:place(values) also says that the density may have changed. */
static int place(lua_State *L) {
  erg_chain *chain = &erg_check_engine(L, 1)->chain;
  erg_position_touch(&chain->position);
  erg_read_numbers(L, 2, "values", chain->position.values, chain->position.size);
  erg_chain_commit(chain);
  return 0;
}

static int thread_safe(lua_State *L) {
  lua_pushboolean(L, erg_check_engine(L, 1)->thread_safe);
  return 1;
}

static void set_nuts_tuning(lua_State *L, const erg_engine *engine) {
  erg_set_number_field(L, "step_size", erg_nuts_step_size(engine->nuts));
  erg_set_count_field(L, "metric", erg_nuts_metric_kind(engine->nuts));
  double *diagonal = lua_newuserdatauv(L, engine->nuts_dim * sizeof *diagonal, 0);
  erg_nuts_inverse_metric(engine->nuts, diagonal);
  erg_push_numbers(L, diagonal, engine->nuts_dim);
  lua_setfield(L, -3, "inverse_metric");
  lua_pop(L, 1);
}

/* engine:report() returns counts of the steps after warm-up, times, and NUTS's tuning. */
static int report(lua_State *L) {
  const erg_engine *engine = erg_check_engine(L, 1);
  const erg_chain *chain = &engine->chain;
  lua_newtable(L);
  erg_set_count_field(L, "decisions", chain->tally.decisions);
  erg_set_number_field(L, "acceptance", chain->tally.acceptance);
  erg_set_count_field(L, "divergences", chain->tally.divergences);
  erg_set_count_field(L, "latest_divergences",
                      chain->position.tally.divergences); /* in warm-up too */
  erg_set_count_field(L, "invalid", chain->tally.invalid);
  erg_set_count_field(L, "evaluations", chain->tally.evaluations);
  erg_set_number_field(L, "warmup_seconds", chain->warmup_seconds);
  erg_set_number_field(L, "sampling_seconds", chain->sampling_seconds);
  if (engine->nuts)
    set_nuts_tuning(L, engine);
  return 1;
}

/* engine:take_audit(flush) returns the states that are due to be checked, and forgets them. */
static int take_audit(lua_State *L) {
  erg_audit *audit = erg_check_engine(L, 1)->chain.audit;
  bool flush = lua_toboolean(L, 2);
  lua_newtable(L);
  if (!audit)
    return 1;
  if (flush && audit->count < ERG_AUDIT_CAPACITY)
    erg_audit_close(audit);
  for (size_t i = 0; i < audit->count; i++) {
    erg_push_numbers(L, audit->states + i * audit->size, audit->size);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  erg_audit_clear(audit);
  return 1;
}

void erg_open_engine(lua_State *L) {
  static const luaL_Reg methods[] = {{"steps", steps},   {"values", values},
                                     {"place", place},   {"thread_safe", thread_safe},
                                     {"report", report}, {"take_audit", take_audit},
                                     {nullptr, nullptr}};
  static const luaL_Reg functions[] = {{"engine", new_engine}, {nullptr, nullptr}};
  erg_define_class(L, ERG_ENGINE, methods, nullptr);
  erg_set_functions(L, functions);
}
