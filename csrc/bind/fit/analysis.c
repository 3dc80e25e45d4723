/* What an analyst asks of draws. `chains` is always an array of draws. */
#include <math.h>

#include "base/sort.h"
#include "bind/arrays.h"
#include "bind/context.h"
#include "bind/draws.h"
#include "bind/fields.h"
#include "bind/fit/columns.h"
#include "bind/fit/parts.h"
#include "bind/memory.h"
#include "stats/moments.h"
#include "stats/quantiles.h"
#include "stats/weighted.h"

/* The column that arguments 1 and 2 name. It has no values if one of them is NaN. */
static erg_chains check_column(lua_State *L, erg_arena *arena) {
  erg_columns source = erg_check_columns(L, 1, arena);
  erg_gather_column(L, &source, erg_check_position(L, 2, source.columns));
  for (size_t i = 0; i < source.chains.count; i++)
    if (isnan(source.chains.values[i]))
      return (erg_chains){};
  return source.chains;
}

/* Unlike an arena's blocks it is not zeroed, so the part that a sort leaves alone costs nothing. */
static uint64_t *push_sort_scratch(lua_State *L, size_t count) {
  return lua_newuserdatauv(L, erg_sort_scratch(count) * sizeof(uint64_t), 0);
}

static double *check_probabilities(lua_State *L, int index, erg_arena *arena, size_t *count) {
  double *probabilities = erg_check_numbers(L, index, "probabilities", arena, count);
  for (size_t i = 0; i < *count; i++)
    luaL_argcheck(L, probabilities[i] >= 0 && probabilities[i] <= 1, index, "not a probability");
  return probabilities;
}

/* column_quantiles(chains, column, probabilities) returns an array, empty if a draw is NaN. */
static int column_quantiles(lua_State *L) {
  lua_settop(L, 3);
  erg_lua_arena memory = erg_push_arena(L);
  size_t count;
  double *values = check_probabilities(L, 3, &memory.arena, &count);
  erg_chains all = check_column(L, &memory.arena);
  if (all.count == 0)
    count = 0;
  else
    erg_sort_for_quantiles(all.values, all.count, values, count, push_sort_scratch(L, all.count));
  for (size_t i = 0; i < count; i++)
    values[i] = erg_sorted_quantile(all.values, all.count, values[i]);
  erg_push_numbers(L, values, count);
  return 1;
}

/* narrowest_interval(chains, column, draws) returns the ends of the narrowest interval that holds
 * that many draws; nothing if a draw is NaN. */
static int narrowest_interval(lua_State *L) {
  lua_settop(L, 3);
  erg_lua_arena memory = erg_push_arena(L);
  erg_chains sorted = check_column(L, &memory.arena);
  if (sorted.count == 0)
    return 0;
  erg_sort(sorted.values, sorted.count, push_sort_scratch(L, sorted.count));
  size_t span = erg_check_position(L, 3, sorted.count) + 1;
  size_t start = erg_narrowest_run(sorted.values, sorted.count, span);
  lua_pushnumber(L, sorted.values[start]);
  lua_pushnumber(L, sorted.values[start + span - 1]);
  return 2;
}

/* Gathers the column whose number is item `item` of argument 2. */
static void gather_listed(lua_State *L, erg_columns *source, size_t item) {
  lua_rawgeti(L, 2, (lua_Integer)item + 1);
  erg_gather_column(L, source, erg_check_position(L, -1, source->columns));
  lua_pop(L, 1);
}

static size_t check_list_length(lua_State *L) {
  luaL_checktype(L, 2, LUA_TTABLE);
  return lua_rawlen(L, 2);
}

/* column_correlations(chains, columns, as_covariance) returns an array of rows. */
static int column_correlations(lua_State *L) {
  lua_settop(L, 3);
  erg_lua_arena memory = erg_push_arena(L);
  erg_columns source = erg_check_columns(L, 1, &memory.arena);
  size_t size = check_list_length(L), count = source.chains.count;
  erg_correlation job = {ERG_NEW(&memory.arena, double, (size * count)), size, count,
                         ERG_NEW(&memory.arena, double, size)};
  for (size_t i = 0; i < size; i++) {
    source.chains.values = job.columns + i * count;
    gather_listed(L, &source, i);
  }
  erg_prepare_correlation(&job);
  double *matrix = ERG_NEW(&memory.arena, double, (size * size));
  for (size_t row = 0; row < size; row += ERG_BAND_ROWS) {
    erg_correlation_band(&job, row, lua_toboolean(L, 3), matrix);
    erg_poll(L);
  }
  lua_newtable(L);
  for (size_t row = 0; row < size; row++) {
    erg_push_numbers(L, matrix + row * size, size);
    lua_rawseti(L, -2, (lua_Integer)row + 1);
  }
  return 1;
}

/* weighted_columns(chains, columns, weights, probabilities) returns for each column a table of its
 * quantiles, with `mean`, `sd` and `mcse_mean`. */
static int weighted_columns(lua_State *L) {
  lua_settop(L, 4);
  erg_lua_arena memory = erg_push_arena(L);
  erg_columns source = erg_check_columns(L, 1, &memory.arena);
  size_t size = check_list_length(L), count;
  double *weights = ERG_NEW(&memory.arena, double, source.chains.count);
  erg_read_numbers(L, 3, "weights", weights, source.chains.count);
  const double *probabilities = check_probabilities(L, 4, &memory.arena, &count);
  double *quantiles = ERG_NEW(&memory.arena, double, count);
  erg_weigher *work = erg_weigher_new(&memory.arena, &source.chains, weights);
  lua_newtable(L);
  for (size_t i = 0; i < size; i++) {
    gather_listed(L, &source, i);
    erg_weighted_quantiles(work, &source.chains, probabilities, quantiles, count);
    erg_summary summary = erg_weighted_moments(work, &source.chains);
    erg_push_numbers(L, quantiles, isnan(summary.mean) ? 0 : count);
    erg_set_defined(L, "mean", summary.mean);
    erg_set_defined(L, "sd", summary.sd);
    erg_set_defined(L, "mcse_mean", summary.mcse_mean);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

void erg_open_analysis(lua_State *L) {
  static const luaL_Reg functions[] = {{"column_quantiles", column_quantiles},
                                       {"narrowest_interval", narrowest_interval},
                                       {"column_correlations", column_correlations},
                                       {"weighted_columns", weighted_columns},
                                       {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
