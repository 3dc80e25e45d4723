/* Goodness of fit: a sample against a cdf, or against the probabilities of cells. */
#include <math.h>

#include "base/sort.h"
#include "bind/arrays.h"
#include "bind/context.h"
#include "bind/iid/parts.h"
#include "bind/iid/sample.h"
#include "bind/memory.h"
#include "stats/cells.h"
#include "stats/kolmogorov.h"
#include "stats/ks_one.h"

enum { CDF_ARGUMENT = 2, OCTILES = 7 };

static double call_cdf(void *closure, double x) {
  lua_State *L = closure;
  lua_pushvalue(L, CDF_ARGUMENT);
  lua_pushnumber(L, x);
  lua_call(L, 1, 1);
  double value = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
  lua_pop(L, 1);
  return value;
}

/* ks_test(sample, cdf) sorts the sample and returns the fields of erg_ks_result, `p_value`, and
 * the sample's `octiles`. */
static int ks_test(lua_State *L) {
  static const char *const findings[] = {"measured", "impossible", "not a probability",
                                         "decreasing"};
  erg_sample *sample = erg_check_sample(L, 1);
  luaL_checkany(L, CDF_ARGUMENT);
  size_t count = sample->count;
  erg_lua_arena memory = erg_push_arena(L);
  erg_sort(sample->values, count, ERG_NEW(&memory.arena, uint64_t, erg_sort_scratch(count)));
  erg_ks_result result = erg_ks_distance(sample->values, count, (erg_cdf){call_cdf, L});

  lua_createtable(L, 0, 8);
  lua_pushstring(L, findings[result.finding]);
  lua_setfield(L, -2, "finding");
  erg_set_number_field(L, "distance", result.distance);
  erg_set_number_field(L, "x", result.x);
  erg_set_number_field(L, "expected", result.expected);
  erg_set_number_field(L, "observed", result.observed);
  erg_set_number_field(L, "p_value", erg_kolmogorov_tail(count, result.distance));
  double octiles[OCTILES];
  for (size_t i = 0; i < OCTILES; i++)
    octiles[i] = sample->values[(i + 1) * count / (OCTILES + 1)];
  erg_set_numbers_field(L, "octiles", octiles, OCTILES);
  return 1;
}

/* kolmogorov_tail(n, distance) */
static int kolmogorov_tail(lua_State *L) {
  lua_Integer count = luaL_checkinteger(L, 1);
  double distance = luaL_checknumber(L, 2);
  luaL_argcheck(L, count >= 1, 1, "must be positive");
  luaL_argcheck(L, distance >= 0 && distance <= 1, 2, "must be from 0 to 1");
  lua_pushnumber(L, erg_kolmogorov_tail((size_t)count, distance));
  return 1;
}

/* Returns the index of the first value that is in no possible cell, or the number of values. */
static size_t count_cells(const erg_sample *sample, const erg_cells *cells, double first,
                          double *counts) {
  for (size_t i = 0; i < sample->count; i++) {
    double offset = sample->values[i] - first;
    if (!(offset >= 0 && offset < (double)cells->size))
      return i;
    int64_t cell = (int64_t)offset;
    if ((double)cell + first != sample->values[i] || cells->probability[cell] == 0)
      return i;
    counts[cell]++;
  }
  return sample->count;
}

/* cells_test(sample, probabilities, first) returns the fields of erg_cells_result, with cells
 * counted from 1, and the `counts`; or nil and the position of an impossible value. */
static int cells_test(lua_State *L) {
  const erg_sample *sample = erg_check_sample(L, 1);
  double first = luaL_checknumber(L, 3);
  erg_lua_arena memory = erg_push_arena(L);
  erg_cells cells = {.total = (double)sample->count};
  cells.probability = erg_check_numbers(L, 2, "prob", &memory.arena, &cells.size);
  double *counts = ERG_NEW(&memory.arena, double, cells.size);
  cells.count = counts;
  size_t counted = count_cells(sample, &cells, first, counts);
  if (counted < sample->count) {
    lua_pushnil(L);
    lua_pushinteger(L, (lua_Integer)counted + 1);
    return 2;
  }
  erg_cells_result result = erg_test_cells(&cells, &erg_context_of(L)->stream, &memory.arena);

  lua_createtable(L, 0, 7);
  erg_set_number_field(L, "p_value", result.p_value);
  erg_set_number_field(L, "chi_square", result.chi_square);
  erg_set_number_field(L, "freedom", (double)result.freedom);
  erg_set_number_field(L, "worst", (double)result.worst + 1);
  erg_set_numbers_field(L, "counts", counts, cells.size);
  erg_set_number_field(L, "cut", (double)result.cut + 1);
  erg_set_number_field(L, "excess", result.excess);
  return 1;
}

void erg_open_goodness(lua_State *L) {
  static const luaL_Reg functions[] = {{"ks_test", ks_test},
                                       {"kolmogorov_tail", kolmogorov_tail},
                                       {"cells_test", cells_test},
                                       {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
