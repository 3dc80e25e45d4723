/* The built-in kernels, each made with its adapter from what its Lua module's `plan` wrote. */
#include <string.h>

#include "adapt/nuts_warmup.h"
#include "adapt/spread_warmup.h"
#include "base/linalg.h"
#include "bind/arrays.h"
#include "bind/chain/description.h"
#include "bind/chain/moves.h"
#include "bind/chain/parts.h"
#include "bind/poller.h"
#include "kernel/metropolis.h"
#include "kernel/nuts.h"
#include "kernel/slice.h"

/* What a kernel is built from, and what comes of it. */
typedef struct {
  erg_arena *arena;
  size_t dim;
  erg_warmup_plan warmup;
  erg_kernel *kernel;
  erg_adapter *adapter;
} kernel_parts;

static void build_metropolis(erg_move_builder *builder, int plan, kernel_parts *parts) {
  lua_State *L = builder->L;
  erg_spread *spread = erg_spread_new(parts->arena, parts->dim, erg_flag_field(L, plan, "dense"));
  lua_getfield(L, plan, "factor");
  erg_read_numbers(L, -1, "factor", spread->factor, erg_spread_size(spread));
  lua_pop(L, 1);
  parts->kernel = erg_metropolis_new(parts->arena, spread);
}

static erg_spread *spread_to_learn(const kernel_parts *parts) {
  return erg_spread_new(parts->arena, parts->dim, parts->dim <= ERG_SPREAD_MOST_DENSE);
}

static void build_adaptive_metropolis(erg_move_builder *, int, kernel_parts *parts) {
  erg_spread *spread = spread_to_learn(parts);
  parts->kernel = erg_metropolis_new(parts->arena, spread);
  parts->adapter = erg_metropolis_warmup_new(parts->arena, spread, &parts->warmup);
}

static void build_slice(erg_move_builder *, int, kernel_parts *parts) {
  erg_spread *spread = spread_to_learn(parts);
  parts->kernel = erg_slice_new(parts->arena, spread);
  parts->adapter = erg_slice_warmup_new(parts->arena, spread, &parts->warmup);
}

static void build_nuts(erg_move_builder *builder, int plan, kernel_parts *parts) {
  static const char *const metrics[] = {[ERG_METRIC_DIAGONAL] = "diagonal",
                                        [ERG_METRIC_LOW_RANK] = "low_rank",
                                        [ERG_METRIC_DENSE] = "dense",
                                        [ERG_METRIC_AUTO] = "auto",
                                        nullptr};
  lua_State *L = builder->L;
  erg_nuts_options options = {.metric = erg_option_field(L, plan, "metric", metrics),
                              .max_depth = (int)erg_count_field(L, plan, "max_depth"),
                              .step_size = erg_number_field(L, plan, "step_size", 0),
                              .acceptance = erg_number_field(L, plan, "acceptance", 0)};
  if (options.metric == ERG_METRIC_DENSE && parts->dim > ERG_METRIC_MOST_DENSE)
    luaL_error(L, "mc.nuts: a dense metric takes at most %d dimensions", ERG_METRIC_MOST_DENSE);
  parts->kernel = erg_nuts_new(parts->arena, parts->dim, &options);
  parts->adapter = erg_nuts_warmup_new(parts->arena, parts->kernel, &parts->warmup);
  builder->nuts = parts->kernel;
}

typedef void kernel_maker(erg_move_builder *builder, int plan, kernel_parts *parts);

static kernel_maker *find_maker(const char *name) {
  static const struct {
    const char *name; /* that of its module in lua/ergodic/kernels */
    kernel_maker *make;
  } kernels[] = {{"metropolis", build_metropolis},
                 {"adaptive_metropolis", build_adaptive_metropolis},
                 {"slice", build_slice},
                 {"nuts", build_nuts}};
  for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
    if (strcmp(name, kernels[i].name) == 0)
      return kernels[i].make;
  return nullptr;
}

erg_move *erg_build_kernel_move(erg_move_builder *builder, int plan, const char *name) {
  lua_State *L = builder->L;
  kernel_maker *make = find_maker(name);
  if (!make) {
    luaL_error(L, "the core has no kernel named %s", name);
    return nullptr;
  }
  erg_arena *arena = &builder->memory->arena;
  lua_getfield(L, plan, "blocks");
  erg_blocks blocks = erg_check_blocks(L, -1, builder->density->dim, arena);
  lua_pop(L, 1);

  size_t dim = erg_blocks_dim(blocks);
  size_t count = builder->prior ? builder->prior->rows : 0;
  double *prior = ERG_NEW(arena, double, (count * dim));
  for (size_t i = 0; i < count; i++)
    erg_unconstrain_blocks(blocks, erg_draws_row(builder->prior, i), prior + i * dim);
  kernel_parts parts = {.arena = arena, .dim = dim, .warmup = {builder->warmup, prior, count}};
  make(builder, plan, &parts);
  arena->release(arena, prior);
  return erg_kernel_move(arena, builder->density, blocks, parts.kernel, parts.adapter,
                         builder->warmup);
}

/* nuts_warmup(dim) is its default length. */
static int nuts_warmup(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)erg_nuts_default_warmup((size_t)luaL_checkinteger(L, 1)));
  return 1;
}

/* covariance_factor(entries, dim) returns the lower Cholesky factor's, or nothing. */
static int covariance_factor(lua_State *L) {
  size_t dim = (size_t)luaL_checkinteger(L, 2);
  erg_lua_arena memory = erg_push_arena(L);
  double *matrix = ERG_NEW(&memory.arena, double, (dim * dim));
  erg_read_numbers(L, 1, "cov", matrix, dim * dim);
  if (!erg_cholesky_polling(dim, matrix, erg_poller_of(L)))
    return 0;
  erg_push_numbers(L, matrix, dim * dim);
  return 1;
}

void erg_open_kernels(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"nuts_warmup", nuts_warmup}, {"covariance_factor", covariance_factor}, {nullptr, nullptr}};
  erg_set_functions(L, functions);
  lua_pushinteger(L, ERG_SPREAD_MOST_DENSE);
  lua_setfield(L, -2, "most_dense_spread");
}
