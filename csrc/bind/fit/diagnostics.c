/* Summaries and diagnostics of draws. `chains` is always an array of draws. */
#include <math.h>

#include "bind/arrays.h"
#include "bind/context.h"
#include "bind/draws.h"
#include "bind/fields.h"
#include "bind/fit/columns.h"
#include "bind/fit/parts.h"
#include "bind/memory.h"
#include "stats/autocovariance.h"
#include "stats/moments.h"
#include "stats/patterns.h"

static void push_summary(lua_State *L, erg_summary summary) {
  lua_createtable(L, 0, 9);
  erg_set_defined(L, "mean", summary.mean);
  erg_set_defined(L, "sd", summary.sd);
  erg_set_defined(L, "q05", summary.q05);
  erg_set_defined(L, "q50", summary.q50);
  erg_set_defined(L, "q95", summary.q95);
  erg_set_defined(L, "mcse_mean", summary.mcse_mean);
  erg_set_defined(L, "rhat", summary.rhat);
  erg_set_defined(L, "ess_bulk", summary.ess_bulk);
  erg_set_defined(L, "ess_tail", summary.ess_tail);
}

/* summarize_columns(chains, first, count) returns an array of summaries. */
static int summarize_columns(lua_State *L) {
  lua_settop(L, 3);
  erg_lua_arena memory = erg_push_arena(L);
  erg_columns source = erg_check_columns(L, 1, &memory.arena);
  size_t first = erg_check_position(L, 2, source.columns);
  size_t last = first + erg_check_position(L, 3, source.columns - first);
  erg_summarizer *work = erg_summarizer_new(&memory.arena, &source.chains);
  lua_newtable(L);
  for (size_t column = first; column <= last; column++) {
    erg_gather_column(L, &source, column);
    push_summary(L, erg_summarize(work, &source.chains));
    lua_rawseti(L, -2, (lua_Integer)(column - first) + 1);
  }
  return 1;
}

static void set_if_any(lua_State *L, const char *field, size_t count) {
  if (count > 0)
    erg_set_count_field(L, field, count);
}

/* column_patterns(chains, first) returns, for that column and each after it, a table with
 * `least`, `greatest`, and whichever of `not_finite`, `still_chains`, `period`, `twin` and
 * `other_twin` it shows. */
static int column_patterns(lua_State *L) {
  lua_settop(L, 2);
  erg_lua_arena memory = erg_push_arena(L);
  erg_columns source = erg_check_columns(L, 1, &memory.arena);
  size_t first = erg_check_position(L, 2, source.columns);
  uint32_t *scratch = ERG_NEW(&memory.arena, uint32_t, source.chains.count);
  lua_newtable(L);
  for (size_t column = first; column < source.columns; column++) {
    erg_gather_column(L, &source, column);
    erg_patterns found = erg_find_patterns(&source.chains, scratch);
    lua_newtable(L);
    erg_set_number_field(L, "least", found.least);
    erg_set_number_field(L, "greatest", found.greatest);
    set_if_any(L, "not_finite", found.not_finite);
    set_if_any(L, "still_chains", found.still_chains);
    set_if_any(L, "period", found.period);
    set_if_any(L, "twin", found.twins[0]);
    set_if_any(L, "other_twin", found.twins[1]);
    lua_rawseti(L, -2, (lua_Integer)(column - first) + 1);
  }
  return 1;
}

/* autocorrelation(chains, column, lags), for one chain, returns lags from 1 on; none if the column
 * is constant or not finite. */
static int autocorrelation(lua_State *L) {
  lua_settop(L, 3);
  erg_lua_arena memory = erg_push_arena(L);
  erg_columns source = erg_check_columns(L, 1, &memory.arena);
  erg_gather_column(L, &source, erg_check_position(L, 2, source.columns));
  erg_series series = {source.chains.values, 1, source.chains.count};
  size_t lags = erg_check_position(L, 3, series.length - 1) + 1;
  double *sums = ERG_NEW(&memory.arena, double, lags + 1);
  erg_lag_scratch scratch = {.arena = &memory.arena};
  erg_units units;
  if (erg_standardize(series.values, series.length, &units))
    erg_lagged_products(series, 0, lags + 1, sums, &scratch);
  for (size_t lag = 1; lag <= lags; lag++)
    sums[lag] /= sums[0];
  erg_push_numbers(L, sums + 1, sums[0] > 0 ? lags : 0);
  return 1;
}

/* column_total(draws, column [, least]) returns the column's sum; or, with `least`, how many of its
 * values reach that. */
static int column_total(lua_State *L) {
  const erg_draws *draws = erg_check_draws(L, 1);
  size_t column = erg_check_position(L, 2, draws->columns);
  double least = luaL_optnumber(L, 3, NAN), total = 0;
  for (size_t row = 0; row < draws->rows; row++) {
    double value = erg_draws_row(draws, row)[column];
    total += isnan(least) ? value : value >= least;
  }
  lua_pushnumber(L, total);
  return 1;
}

void erg_open_diagnostics(lua_State *L) {
  static const luaL_Reg functions[] = {{"summarize_columns", summarize_columns},
                                       {"column_patterns", column_patterns},
                                       {"autocorrelation", autocorrelation},
                                       {"column_total", column_total},
                                       {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
