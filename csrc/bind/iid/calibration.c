/* Simulation-based calibration: one replicate's contrasts, and the evidence over many. */
#include "stats/calibration.h"

#include <math.h>

#include "base/sort.h"
#include "bind/arrays.h"
#include "bind/context.h"
#include "bind/iid/parts.h"
#include "bind/memory.h"
#include "stats/mean_test.h"

#define CONTRAST "ergodic.contrast"

/* An absent statistic is NaN. It ranks above every number, so a wrong rate of absence shows. */
static double ranked(double value) {
  return isnan(value) ? INFINITY : value;
}

/* The array at `index` has a row of statistics for each draw. */
static erg_fitted read_column(lua_State *L, int index, lua_Integer column, double *values,
                              uint64_t *scratch) {
  size_t count = lua_rawlen(L, index);
  for (size_t i = 0; i < count; i++) {
    luaL_argcheck(L, lua_rawgeti(L, index, (lua_Integer)i + 1) == LUA_TTABLE, index, "not rows");
    lua_rawgeti(L, -1, column);
    values[i] = ranked(lua_tonumber(L, -1));
    lua_pop(L, 2);
  }
  erg_sort(values, count, scratch);
  return (erg_fitted){values, count};
}

static size_t check_row_count(lua_State *L, int index) {
  luaL_checktype(L, index, LUA_TTABLE);
  size_t count = lua_rawlen(L, index);
  luaL_argcheck(L, count >= 1 && count <= UINT32_MAX / 2, index, "no usable length");
  return count;
}

/* calibration_contrasts(truth, first rows, second rows) returns each statistic's contrasts in
 * turn, in one array. */
static int calibration_contrasts(lua_State *L) {
  size_t first_count = check_row_count(L, 2);
  size_t draws = first_count + check_row_count(L, 3);
  erg_lua_arena memory = erg_push_arena(L);
  size_t statistics = 0;
  const double *truth = erg_check_numbers(L, 1, "truth", &memory.arena, &statistics);
  double *values = ERG_NEW(&memory.arena, double, draws);
  uint64_t *scratch = ERG_NEW(&memory.arena, uint64_t, erg_sort_scratch(draws));
  double *contrasts = ERG_NEW(&memory.arena, double, statistics *ERG_CONTRASTS);
  for (size_t i = 0; i < statistics; i++) {
    erg_fitted first = read_column(L, 2, (lua_Integer)i + 1, values, scratch);
    erg_fitted second = read_column(L, 3, (lua_Integer)i + 1, values + first_count, scratch);
    erg_calibration_contrasts(ranked(truth[i]), first, second, contrasts + i * ERG_CONTRASTS);
  }
  erg_push_numbers(L, contrasts, statistics * ERG_CONTRASTS);
  return 1;
}

/* contrast() gathers values from -1 to 1 whose mean should be 0. */
static int new_contrast(lua_State *L) {
  *(erg_tally *)lua_newuserdatauv(L, sizeof(erg_tally), 0) = (erg_tally){};
  luaL_setmetatable(L, CONTRAST);
  return 1;
}

static int add(lua_State *L) {
  double value = luaL_checknumber(L, 2);
  erg_tally_add(luaL_checkudata(L, 1, CONTRAST), &value, 1);
  return 0;
}

/* contrast:evidence() returns the p-value, the suspicion, the mean and its standard error. */
static int evidence(lua_State *L) {
  const erg_tally *tally = luaL_checkudata(L, 1, CONTRAST);
  lua_pushnumber(L, erg_tally_p_value(tally, 1, 1));
  lua_pushnumber(L, erg_tally_suspicion(tally));
  lua_pushnumber(L, tally->sum / tally->count);
  lua_pushnumber(L, erg_tally_standard_error(tally));
  return 4;
}

static int has_count_hook(lua_State *L) {
  lua_pushboolean(L, lua_gethookmask(L) & LUA_MASKCOUNT);
  return 1;
}

void erg_open_calibration(lua_State *L) {
  static const luaL_Reg methods[] = {{"add", add}, {"evidence", evidence}, {nullptr, nullptr}};
  static const luaL_Reg functions[] = {{"calibration_contrasts", calibration_contrasts},
                                       {"contrast", new_contrast},
                                       {"has_count_hook", has_count_hook},
                                       {nullptr, nullptr}};
  erg_define_class(L, CONTRAST, methods, nullptr);
  erg_set_functions(L, functions);
}
